package dev.windlass.job;

import dev.windlass.internal.json.Validation;
import dev.windlass.json.JsonText;

/**
 * A job in full: its queue, its payload and its options.
 *
 * @param payload a {@link JsonText}, which is kept byte for byte, or any value that Jackson can write
 */
public record NewJob(String queue, Object payload, JobOptions options) implements Job {
    /** The most bytes that a payload may have, and that are kept of a result. */
    public static final int MAX_PAYLOAD_BYTES = Validation.MAX_PAYLOAD_BYTES;

    /** The most jobs in one batch over HTTP. */
    public static final int MAX_BATCH = 10_000;

    public NewJob {
        Validation.name("queue", queue);
        if (payload instanceof JsonText json) {
            Validation.payloadSize("payload", json.bytes());
        }
    }

    public static NewJob of(String queue, Object payload) {
        return new NewJob(queue, payload, JobOptions.NONE);
    }

    /** The job on the queue that its type's {@link JobQueue} names. */
    public static NewJob of(Job job) {
        return job instanceof NewJob full ? full : of(JobKind.of(job.getClass()).queue(), job);
    }
}

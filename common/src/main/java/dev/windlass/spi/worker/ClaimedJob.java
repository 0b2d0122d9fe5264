package dev.windlass.spi.worker;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.windlass.job.JobOptions;
import dev.windlass.queue.QueueSettings;
import dev.windlass.retry.RetryPolicy;
import org.jspecify.annotations.Nullable;

/**
 * A job that Redis has handed to a worker.
 *
 * @param token proves the claim. Every write for this attempt is checked against it
 * @param record null if it is missing or damaged
 * @param failures how many attempts it has used since it was enqueued or replayed
 * @param steps how many steps earlier attempts saved
 * @param suspect whether it has lost workers often enough to be run apart from other such jobs
 * @param workflowKeys the concatenated keys of its workflow entries
 */
public record ClaimedJob(
        JobId id,
        String token,
        @Nullable JobRecord record,
        JobOptions options,
        int failures,
        long dueAt,
        int steps,
        boolean hasCheckpoint,
        boolean suspect,
        String workflowKeys) {
    /** A job that has no workflow entries. */
    public ClaimedJob(
            JobId id,
            String token,
            @Nullable JobRecord record,
            JobOptions options,
            int failures,
            long dueAt,
            int steps,
            boolean hasCheckpoint,
            boolean suspect) {
        this(id, token, record, options, failures, dueAt, steps, hasCheckpoint, suspect, "");
    }

    /** The job's own retry settings, where it has them, over its queue's. */
    public RetryPolicy retryPolicy(QueueSettings queue) {
        return new RetryPolicy(
                requireNonNullElse(options.maxAttempts(), queue.maxAttempts()),
                requireNonNullElse(options.backoff(), queue.backoff()));
    }

    /** The key that the handler gets: the one in its options, or else the job id. */
    public String idempotencyKey() {
        return requireNonNullElseGet(options.idempotencyKey(), id::toString);
    }

    public boolean hasSavedWork() {
        return steps > 0 || hasCheckpoint;
    }
}

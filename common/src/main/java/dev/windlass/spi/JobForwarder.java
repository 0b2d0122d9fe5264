package dev.windlass.spi;

import dev.windlass.error.WindlassException;
import dev.windlass.job.NewJob;
import dev.windlass.json.JsonText;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Moves jobs into Redis from another store, such as an outbox. Redis keeps a marker for each job, so a job is added once
 * however often and however late it is resent.
 */
public interface JobForwarder {
    /** A validated and encoded job. Only {@link #prepare} creates one. */
    interface ForwardedJob {
        String queue();

        int sizeInBytes();
    }

    /**
     * The outcome of one call.
     *
     * @param acceptedCount how many jobs, from the first, the queue now has
     * @param rejection why the next job was not stored
     */
    record Result(int acceptedCount, @Nullable WindlassException rejection) {}

    /** Validates the job as an enqueue would, and returns a new job id to store with it. */
    String assignJobId(NewJob job);

    /**
     * The idempotency digest that the format 1 release stored for this job, if it differs from that of {@code encodedPayload}. It
     * depends on the payload's Java type, so it must be stored with the job and passed to {@link #prepare}.
     */
    @Nullable
    String findFormat1Digest(NewJob job, JsonText encodedPayload);

    /** Encodes a job. {@code age} is the time since {@link #assignJobId}, and is subtracted from the job's delay and expiry */
    ForwardedJob prepare(NewJob job, String jobId, Duration age, @Nullable String format1Digest);

    /** Sends at most 500 jobs of one queue, in one Redis call. */
    CompletableFuture<Result> send(String queue, List<ForwardedJob> jobs);

    /** Lets the jobs' markers expire. Call it once the other store no longer has the jobs. */
    CompletableFuture<?> expireMarkers(String queue, List<ForwardedJob> jobs);
}

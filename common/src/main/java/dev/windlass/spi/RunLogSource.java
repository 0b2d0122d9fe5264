package dev.windlass.spi;

import dev.windlass.job.JobState;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The finished jobs that Redis keeps for one writer of the run log, until it acknowledges them. It is not thread-safe. */
public interface RunLogSource {
    /** One change to the run log. Applying a batch of them again has no further effect. */
    sealed interface Entry {}

    /** A job as it ended. The payload, result and error are as Redis has them: encrypted ones are in Base64. */
    record FinishedJob(
            String id,
            JobState state,
            @Nullable String reason,
            @Nullable String group,
            @Nullable String schedule,
            List<String> tags,
            int attempts,
            @Nullable String worker,
            @Nullable Instant createdAt,
            @Nullable Instant startedAt,
            Instant finishedAt,
            @Nullable String payload,
            @Nullable String result,
            @Nullable String error)
            implements Entry {}

    /** Every earlier job of the queue that has this tag has been erased. */
    record ErasedTag(String tag) implements Entry {}

    /**
     * The oldest entries of one queue, in order.
     *
     * @param large whether the batch is so large that more entries may be waiting
     */
    record Batch(String queue, List<Entry> entries, long lastSequence, boolean large) {}

    /** Lists the queues that have entries, with the longest waiting first. */
    List<String> listQueuesWithEntries();

    /** Returns the queue's oldest entries, and leaves them in Redis. */
    Optional<Batch> peek(String queue);

    /** Removes the batch's entries from Redis. */
    void acknowledge(Batch batch);
}

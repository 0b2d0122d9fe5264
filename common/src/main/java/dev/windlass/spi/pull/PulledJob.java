package dev.windlass.spi.pull;

import static java.util.Objects.requireNonNull;

import dev.windlass.json.JsonText;
import dev.windlass.spi.worker.AttemptStateStore;
import dev.windlass.spi.worker.ClaimedJob;
import java.time.Duration;
import java.time.Instant;

/**
 * A job that is leased to a pull worker.
 *
 * @param token authorizes reports on this attempt of this job. It consists of letters, digits and {@code ._-}
 * @param timeout how long the attempt may take from its claim, or zero for no limit
 * @param prefetchable whether a worker may hold jobs like this one unstarted, since that uses up no limit and risks no only attempt
 * @param saved the steps and the checkpoint of earlier attempts
 */
public record PulledJob(
        String token,
        ClaimedJob job,
        int maxAttempts,
        Instant leaseExpiresAt,
        Duration timeout,
        boolean prefetchable,
        AttemptStateStore.Saved saved) {
    public JsonText payload() {
        return JsonText.trusted(requireNonNull(job.record()).payload());
    }

    public Instant createdAt() {
        return Instant.ofEpochMilli(requireNonNull(job.record()).createdAt());
    }

    /** The number of this attempt, from 1. */
    public int attempt() {
        return job.failures() + 1;
    }

    /** The size of the payload, the steps and the checkpoint. */
    public long countBytes() {
        return payload().bytes().length + countBytes(saved);
    }

    public static long countBytes(AttemptStateStore.Saved saved) {
        long byteCount = saved.checkpoint() == null ? 0 : saved.checkpoint().bytes().length;
        for (JsonText step : saved.steps().values()) {
            byteCount += step.bytes().length;
        }
        return byteCount;
    }
}

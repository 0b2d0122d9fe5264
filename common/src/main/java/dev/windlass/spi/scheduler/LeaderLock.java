package dev.windlass.spi.scheduler;

import java.time.Duration;
import java.util.List;

/** One scheduler's handle on the lock that selects the leader. */
public interface LeaderLock {
    /** The result of {@link #acquire}. */
    sealed interface Status {}

    /** Another scheduler holds the lock, which expires after {@code expiresIn} unless it is renewed. */
    record Standby(Duration expiresIn) implements Status {}

    /**
     * This scheduler holds the lock.
     *
     * @param renewed false if another scheduler has held the lock since the previous call
     * @param downtimeEndedAt ticks before this time are missed
     * @param changedQueues the queues whose schedules changed since the previous call; if not renewed, all that have schedules
     * @param abandonedChangeIds the schedules whose pending change has timed out
     */
    record Leader(
            long expiresAt,
            boolean renewed,
            long downtimeEndedAt,
            List<String> changedQueues,
            List<String> abandonedChangeIds)
            implements Status {}

    /**
     * Acquires or renews the lock.
     *
     * @param maxGap the longest time without a leader that does not count as downtime
     * @param listAllQueues whether {@code changedQueues} must be complete even on a renewal
     */
    Status acquire(Duration timeToLive, Duration maxGap, boolean listAllQueues);

    void release();
}

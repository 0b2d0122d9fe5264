package dev.windlass.spi.scheduler;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One scheduler's handle on the lock for sending to an alert channel, and on that channel's notification state. */
public interface ChannelLock {
    /** A scheduler's role for a channel. */
    enum Role {
        OWNER,
        /** The one standby that also reports a Redis outage, in case the owner failed with Redis. */
        BACKUP,
        STANDBY
    }

    /** The result of {@link #acquire}. An owner gets the {@code state} if another scheduler saved it last. */
    @SuppressWarnings("ArrayRecordComponent")
    record Status(Role role, byte @Nullable [] state) {}

    /** Acquires or renews the lock if it can. */
    Status acquire(Duration timeToLive);

    /** Stores the state and renews the lock. Returns false, and stores nothing, if another scheduler owns the lock. */
    boolean saveState(byte[] state, Duration timeToLive);

    CompletableFuture<?> release();
}

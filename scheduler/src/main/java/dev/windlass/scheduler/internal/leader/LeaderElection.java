package dev.windlass.scheduler.internal.leader;

import dev.windlass.error.StorageException;
import dev.windlass.health.Health;
import dev.windlass.scheduler.internal.tick.TickDispatcher;
import dev.windlass.spi.scheduler.LeaderLock;
import dev.windlass.spi.scheduler.SchedulerStore;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Acquires the leader lock, and renews it only while the tick dispatcher makes progress. The lock only saves work: each
 * schedule's cursor is what keeps a tick from firing twice.
 */
public final class LeaderElection {
    /** With a renewal every second, a dead leader is replaced within this time, and a live one may renew 2 s late. */
    public static final Duration LOCK_TIME_TO_LIVE = Duration.ofSeconds(3);

    private static final Logger LOG = LoggerFactory.getLogger(LeaderElection.class);
    private static final Duration RENEWAL_INTERVAL = Duration.ofSeconds(1);
    private static final Duration MAX_TAKEOVER_GAP = Duration.ofSeconds(15);
    private static final Duration STALL_TIMEOUT = Duration.ofMillis(2500);

    private final SchedulerStore store;
    private final String schedulerId;
    private final LeaderLock lock;
    private final TickDispatcher dispatcher;
    private final Runnable onTakeover;
    private final Consumer<LeaderLock.Leader> onLockAcquired;
    private boolean wasStandby;
    private volatile long lockExpiresAt;
    private volatile boolean redisUnavailable;

    /** {@code onLockAcquired} is called for each renewal too. */
    public LeaderElection(
            SchedulerStore store,
            String schedulerId,
            TickDispatcher dispatcher,
            Runnable onTakeover,
            Consumer<LeaderLock.Leader> onLockAcquired) {
        this.store = store;
        this.schedulerId = schedulerId;
        this.lock = store.createLeaderLock(schedulerId);
        this.dispatcher = dispatcher;
        this.onTakeover = onTakeover;
        this.onLockAcquired = onLockAcquired;
    }

    public boolean isLeader() {
        return store.nowMillis() < lockExpiresAt;
    }

    public Health getHealth() {
        return isDispatcherStalled() ? Health.notReady("the firing loop makes no progress") : Health.GOOD;
    }

    public Duration runIteration() {
        if (isDispatcherStalled()) {
            if (stepDown("its firing loop makes no progress")) {
                lock.release();
            }
            return RENEWAL_INTERVAL.dividedBy(4);
        }
        boolean wasLeader = isLeader();
        return switch (acquireLock(wasLeader)) {
            case LeaderLock.Standby(Duration expiresIn) -> {
                stepDown("another scheduler has taken over");
                yield Collections.min(List.of(expiresIn, RENEWAL_INTERVAL));
            }
            case LeaderLock.Leader leader -> {
                dispatcher.startFiring(leader);
                lockExpiresAt = leader.expiresAt();
                if (!wasLeader) {
                    LOG.info("Scheduler {} leads", schedulerId);
                    onTakeover.run();
                }
                onLockAcquired.accept(leader);
                yield RENEWAL_INTERVAL;
            }
        };
    }

    /** Releases the lock after the last iteration. An interrupted call may have acquired it, so a standby releases too. */
    public void close() {
        stepDown("it is stopping");
        if (!redisUnavailable) {
            lock.release();
        }
    }

    private LeaderLock.Status acquireLock(boolean wasLeader) {
        try {
            LeaderLock.Status status =
                    lock.acquire(LOCK_TIME_TO_LIVE, wasStandby ? MAX_TAKEOVER_GAP : TickDispatcher.MAX_GAP, !wasLeader);
            redisUnavailable = false;
            wasStandby = status instanceof LeaderLock.Standby;
            return status;
        } catch (StorageException e) {
            redisUnavailable = !Thread.currentThread().isInterrupted();
            wasStandby = false;
            throw e;
        }
    }

    private boolean isDispatcherStalled() {
        return dispatcher.getTimeSinceProgress().compareTo(STALL_TIMEOUT) > 0;
    }

    /** Returns whether this scheduler was the leader. */
    private boolean stepDown(String reason) {
        if (lockExpiresAt == 0) {
            return false;
        }
        LOG.info("Scheduler {} no longer leads: {}", schedulerId, reason);
        lockExpiresAt = 0;
        dispatcher.stopFiring();
        return true;
    }
}

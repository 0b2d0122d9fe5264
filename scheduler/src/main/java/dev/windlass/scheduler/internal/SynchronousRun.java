package dev.windlass.scheduler.internal;

import dev.windlass.Windlass;
import dev.windlass.error.ConflictException;
import dev.windlass.internal.util.Futures;
import dev.windlass.scheduler.internal.leader.LeaderElection;
import dev.windlass.scheduler.internal.maintenance.ScheduleChangeRecovery;
import dev.windlass.scheduler.internal.ping.PingSender;
import dev.windlass.scheduler.internal.tick.TickDispatcher;
import dev.windlass.spi.scheduler.LeaderLock;
import dev.windlass.spi.scheduler.SchedulerStore;
import dev.windlass.spi.scheduler.TickSequence;
import java.net.URI;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;

/** Does all of a leader's due work on the calling thread, with the components of a running scheduler. */
public final class SynchronousRun {
    private SynchronousRun() {}

    /** Returns when a schedule is next due. */
    public static Optional<Instant> runDueWork(Windlass windlass, SchedulerStore store, Map<String, URI> pingUrls) {
        LeaderLock lock = store.createLeaderLock(SchedulerEngine.createId());
        ScheduleChangeRecovery recovery = new ScheduleChangeRecovery(store, windlass.workers(), () -> {});
        recovery.addWork(acquireLock(lock));
        try {
            windlass.queues().names().forEach(queue -> maintainQueue(store, queue));
            recovery.runIteration();
            long nextDueAt = fireDueTicks(store, acquireLock(lock));
            if (!pingUrls.isEmpty()) {
                PingSender pings = new PingSender(store, pingUrls, () -> true, () -> {});
                pings.runIteration();
                pings.flush();
            }
            return nextDueAt < TickSequence.NEVER ? Optional.of(Instant.ofEpochMilli(nextDueAt)) : Optional.empty();
        } finally {
            lock.release();
        }
    }

    private static LeaderLock.Leader acquireLock(LeaderLock lock) {
        if (lock.acquire(LeaderElection.LOCK_TIME_TO_LIVE, TickDispatcher.MAX_GAP, true)
                instanceof LeaderLock.Leader leader) {
            return leader;
        }
        throw new ConflictException("another scheduler leads; close it before calling runOnce");
    }

    private static void maintainQueue(SchedulerStore store, String queue) {
        long nextDueAt;
        do {
            nextDueAt = Futures.join(store.maintainQueue(queue));
        } while (nextDueAt == 0);
    }

    private static long fireDueTicks(SchedulerStore store, LeaderLock.Leader lock) {
        Semaphore wakeups = new Semaphore(0);
        TickDispatcher dispatcher = new TickDispatcher(store, wakeups::release);
        dispatcher.startFiring(lock);
        do {
            wakeups.acquireUninterruptibly();
            dispatcher.runIteration();
        } while (dispatcher.hasCallInFlight());
        dispatcher.getFailure().ifPresent(error -> Futures.join(CompletableFuture.failedFuture(error)));
        return dispatcher.getNextDueAt();
    }
}

package dev.windlass.scheduler.internal.maintenance;

import dev.windlass.queue.Workers;
import dev.windlass.scheduler.internal.support.ServedQueues;
import dev.windlass.spi.scheduler.LeaderLock;
import dev.windlass.spi.scheduler.SchedulerStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** Completes what an edit of a schedule leaves to the leader: an abandoned change, and the release of an overlap barrier. */
public final class ScheduleChangeRecovery {
    private static final Duration IDLE_WAIT = Duration.ofMinutes(1);

    private final SchedulerStore store;
    private final Workers workers;
    private final Runnable waker;
    private final Set<String> abandonedIds = ConcurrentHashMap.newKeySet();
    private final Set<String> queuesToCheck = ConcurrentHashMap.newKeySet();

    public ScheduleChangeRecovery(SchedulerStore store, Workers workers, Runnable waker) {
        this.store = store;
        this.workers = workers;
        this.waker = waker;
    }

    /** Each renewal of the lock starts an iteration, so barriers are polled at that interval, and only by the leader. */
    public void addWork(LeaderLock.Leader lock) {
        abandonedIds.addAll(lock.abandonedChangeIds());
        queuesToCheck.addAll(lock.changedQueues());
        waker.run();
    }

    /** An item that fails is retried by the next iteration, and does not delay the others. */
    public Duration runIteration() {
        List<RuntimeException> failures = new ArrayList<>();
        processAll(abandonedIds, failures, id -> {
            store.completePendingChange(id);
            return false;
        });
        processAll(
                queuesToCheck,
                failures,
                queue -> store.releaseOverlapBarriers(
                        queue, name -> ServedQueues.listNames(workers).contains(name)));
        if (!failures.isEmpty()) {
            throw failures.getFirst();
        }
        return IDLE_WAIT;
    }

    /** Keeps the items for which {@code process} returns true or throws. */
    private static void processAll(Set<String> items, List<RuntimeException> failures, Predicate<String> process) {
        for (String item : List.copyOf(items)) {
            if (Thread.currentThread().isInterrupted()) {
                return;
            }
            // Removed first, so that a request that arrives during the call is not lost.
            items.remove(item);
            try {
                if (process.test(item)) {
                    items.add(item);
                }
            } catch (RuntimeException e) {
                items.add(item);
                failures.add(e);
            }
        }
    }
}

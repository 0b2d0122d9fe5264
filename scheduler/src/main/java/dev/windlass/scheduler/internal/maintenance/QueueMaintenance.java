package dev.windlass.scheduler.internal.maintenance;

import static java.util.Objects.requireNonNullElse;

import dev.windlass.Windlass;
import dev.windlass.scheduler.internal.support.IntervalTimer;
import dev.windlass.scheduler.internal.support.ServedQueues;
import dev.windlass.scheduler.internal.support.WakeupTimes;
import dev.windlass.spi.scheduler.SchedulerStore;
import dev.windlass.spi.scheduler.TickSequence;
import io.github.resilience4j.core.IntervalFunction;
import java.time.Duration;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the maintenance of queues that have no worker: due jobs, expiry, expired leases and retention. A queue is maintained
 * when it is due, and also by a slow round-robin sweep. Its maintenance calls do not block, so no queue delays another.
 */
public final class QueueMaintenance {
    private static final Logger LOG = LoggerFactory.getLogger(QueueMaintenance.class);
    private static final Duration REFRESH_INTERVAL = Duration.ofSeconds(4);
    private static final Duration SWEEP_INTERVAL = Duration.ofSeconds(1);
    private static final long MIN_WAIT_MILLIS = 50;
    private static final IntervalFunction RETRY_DELAY = IntervalFunction.ofRandomized(Duration.ofSeconds(5));

    private final Windlass windlass;
    private final SchedulerStore store;
    private final Runnable waker;
    private final WakeupTimes wakeupTimes = new WakeupTimes();
    private final Map<String, Long> dueAtByQueue = new HashMap<>();
    private final Set<String> queuesInFlight = ConcurrentHashMap.newKeySet();
    private final IntervalTimer refreshTimer = new IntervalTimer();
    private final IntervalTimer sweepTimer = new IntervalTimer();
    private final AtomicBoolean fullScanRequested = new AtomicBoolean(true);
    private TreeSet<String> unservedQueues = new TreeSet<>();
    private String lastSweptQueue = "";
    private volatile Set<String> servedQueues = Set.of();

    public QueueMaintenance(Windlass windlass, SchedulerStore store, Runnable waker) {
        this.windlass = windlass;
        this.store = store;
        this.waker = waker;
    }

    public SchedulerStore.Subscription subscribe(BooleanSupplier isLeader) {
        return store.subscribe(
                SchedulerStore.Topic.MAINTENANCE_DUE,
                (queue, dueAt) -> {
                    if (isLeader.getAsBoolean() && !servedQueues.contains(queue)) {
                        wakeupTimes.add(queue, dueAt);
                        waker.run();
                    }
                },
                this::requestFullScan);
    }

    /** Has every unserved queue maintained, because notifications may have been lost. */
    public void requestFullScan() {
        fullScanRequested.set(true);
        waker.run();
    }

    public Duration runIteration() {
        if (fullScanRequested.getAndSet(false)) {
            unservedQueues.clear();
            refreshTimer.reset();
        }
        if (refreshTimer.restartIfElapsed(REFRESH_INTERVAL)) {
            refreshQueues();
        }
        if (sweepTimer.restartIfElapsed(SWEEP_INTERVAL) && !unservedQueues.isEmpty()) {
            lastSweptQueue = requireNonNullElse(unservedQueues.higher(lastSweptQueue), unservedQueues.first());
            dueAtByQueue.put(lastSweptQueue, 0L);
        }
        wakeupTimes.drain((queue, dueAt) -> dueAtByQueue.merge(queue, dueAt, Math::min));
        dueAtByQueue.keySet().removeAll(servedQueues);
        long now = store.nowMillis();
        long nextDueAt = now + SWEEP_INTERVAL.toMillis();
        for (Iterator<Map.Entry<String, Long>> entries = dueAtByQueue.entrySet().iterator(); entries.hasNext(); ) {
            Map.Entry<String, Long> entry = entries.next();
            if (entry.getValue() <= now && queuesInFlight.add(entry.getKey())) {
                maintainQueue(entry.getKey());
                entries.remove();
            } else {
                nextDueAt = Math.min(nextDueAt, entry.getValue());
            }
        }
        return Duration.ofMillis(Math.max(MIN_WAIT_MILLIS, nextDueAt - now));
    }

    private void refreshQueues() {
        servedQueues = ServedQueues.listNames(windlass.workers());
        TreeSet<String> previous = unservedQueues;
        unservedQueues = new TreeSet<>(windlass.queues().names());
        unservedQueues.removeAll(servedQueues);
        unservedQueues.stream()
                .filter(queue -> !previous.contains(queue))
                .forEach(queue -> dueAtByQueue.put(queue, 0L));
    }

    private void maintainQueue(String queue) {
        store.maintainQueue(queue).whenComplete((nextDueAt, error) -> {
            queuesInFlight.remove(queue);
            if (error != null) {
                LOG.debug("The maintenance of queue {} failed", queue, error);
                wakeupTimes.add(queue, store.nowMillis() + RETRY_DELAY.apply(1));
            } else if (nextDueAt < TickSequence.NEVER) {
                wakeupTimes.add(queue, nextDueAt);
                waker.run();
            }
        });
    }
}

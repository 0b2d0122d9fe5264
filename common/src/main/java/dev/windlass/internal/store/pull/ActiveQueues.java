package dev.windlass.internal.store.pull;

import dev.windlass.internal.redis.MultiQueueBatcher;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.store.namespace.WorkerRegistry;
import dev.windlass.internal.util.Ids;
import dev.windlass.internal.util.Timers;
import dev.windlass.spi.worker.WorkerStore;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Gatherers;
import org.jspecify.annotations.Nullable;

/**
 * The queues whose pull workers this process serves, and the periodic work for them. The scheduler leaves a queue that has a
 * listed worker to that worker, so the process that lists pull workers also polls their queue, which runs its maintenance.
 */
final class ActiveQueues {
    private static final Duration TICK_INTERVAL = Duration.ofSeconds(1);
    private static final int TICKS_PER_HEARTBEAT = 5;
    private static final Duration HEARTBEAT_VALIDITY = Duration.ofSeconds(15);

    private record ActiveQueue(QueuePoller poller, PullWorkers workers) {}

    private final ScriptExecutor executor;
    private final WorkerStore workerStore;
    private final MultiQueueBatcher<ClaimSession.Call> batcher;
    private final String pollerId = "pull-" + Ids.next();
    private final Map<String, ActiveQueue> queueByName = new ConcurrentHashMap<>();
    /** Not null while there are active queues. */
    private @Nullable Runnable unsubscribe;

    ActiveQueues(ScriptExecutor executor, WorkerStore workerStore) {
        this.executor = executor;
        this.workerStore = workerStore;
        batcher = ClaimSession.createBatcher(executor);
    }

    /** Records a worker's call, and returns its queue's poller, which stays open for as long as the worker counts as active. */
    synchronized QueuePoller recordActivity(String queue, String workerId, int maxJobs) {
        ActiveQueue active = queueByName.computeIfAbsent(queue, this::openQueue);
        active.workers().recordActivity(workerId, maxJobs, executor.now());
        if (unsubscribe == null) {
            unsubscribe = workerStore.subscribeToWakeups(pollerId, this::wakeQueue, this::wakeAllQueues);
            scheduleTick(1);
        }
        return active.poller();
    }

    private ActiveQueue openQueue(String queue) {
        PullWorkers workers = new PullWorkers(queue);
        return new ActiveQueue(new QueuePoller(new ClaimSession(executor, batcher, queue, pollerId, workers)), workers);
    }

    private void wakeQueue(String queue) {
        ActiveQueue active = queueByName.get(queue);
        if (active != null) {
            active.poller().wake();
        }
    }

    private void wakeAllQueues() {
        queueByName.values().forEach(active -> active.poller().wake());
    }

    private void scheduleTick(long tickNumber) {
        Timers.after(TICK_INTERVAL.toNanos(), () -> runTick(tickNumber));
    }

    private synchronized void runTick(long tickNumber) {
        workerStore.flushSeries();
        // The poll precedes the heartbeats by one tick, so that they have its counts.
        if ((tickNumber + 1) % TICKS_PER_HEARTBEAT == 0) {
            queueByName.values().removeIf(active -> !refreshQueue(active));
        }
        sendHeartbeats(tickNumber % TICKS_PER_HEARTBEAT == 0);
        if (!queueByName.isEmpty()) {
            scheduleTick(tickNumber + 1);
        } else if (unsubscribe != null) {
            unsubscribe.run();
            unsubscribe = null;
        }
    }

    /** Returns whether the queue is still active. Its poll also makes up for a lost notification. */
    private boolean refreshQueue(ActiveQueue active) {
        Instant now = executor.now();
        active.poller()
                .listWaitingWorkers()
                .forEach(workerId -> active.workers().recordActivity(workerId, 0, now));
        if (active.workers().removeInactive(now) && active.poller().closeIfUnused()) {
            return false;
        }
        active.workers().requireCount();
        active.poller().poll();
        return true;
    }

    /** A heartbeat that fails is made up for by the next. */
    private void sendHeartbeats(boolean includeListed) {
        WorkerRegistry registry = new WorkerRegistry(executor);
        queueByName.values().stream()
                .flatMap(active -> active.workers().createHeartbeats(includeListed).stream())
                .gather(Gatherers.windowFixed(ScriptExecutor.BATCH))
                .forEach(batch -> registry.recordHeartbeats(batch, HEARTBEAT_VALIDITY));
    }
}

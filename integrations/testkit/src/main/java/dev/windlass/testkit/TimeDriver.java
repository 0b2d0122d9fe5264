package dev.windlass.testkit;

import dev.windlass.Windlass;
import dev.windlass.flow.Flow;
import dev.windlass.queue.QueueInfo;
import dev.windlass.queue.WorkerInfo;
import dev.windlass.scheduler.Scheduler;
import dev.windlass.spi.testkit.TestKitStore;
import dev.windlass.worker.FlowWorker;
import dev.windlass.worker.Worker;
import dev.windlass.worker.WorkerBuilder;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** Advances a namespace's clock. It stops at each due time, and continues only when no job is running. */
final class TimeDriver implements AutoCloseable {
    private static final Duration IDLE_TIMEOUT = Duration.ofMinutes(1);
    private static final Duration POLL_INTERVAL = Duration.ofNanos(200_000);

    /** Changes whenever a job of the queue changes state. */
    private record QueueSnapshot(String queue, QueueInfo.Counts counts, QueueInfo.Totals totals) {}

    private final Windlass windlass;
    private final TestClock clock;
    private final TestKitStore store;
    private final List<Worker> workers = new CopyOnWriteArrayList<>();
    private boolean runsFlows;

    TimeDriver(Windlass windlass, TestClock clock) {
        this.windlass = windlass;
        this.clock = clock;
        this.store = new TestKitStore(windlass.runtime());
    }

    /** Starts a worker with the handlers that {@code setup} adds. It is closed with this driver. */
    Worker startWorker(Consumer<WorkerBuilder> setup) {
        WorkerBuilder builder = Worker.on(windlass).shutdownGrace(Duration.ofSeconds(2));
        setup.accept(builder);
        Worker worker = builder.lease(TestKitStore.UNEXPIRING_LEASE).start();
        workers.add(worker);
        return worker;
    }

    void runUntil(Instant end) {
        for (Instant next = runDueWork(); clock.instant().isBefore(end); next = runDueWork()) {
            jumpTo(next.isBefore(end) ? next : end);
        }
    }

    /** Workers that the application started have an ordinary lease, so their heartbeats are extended. */
    void jumpTo(Instant time) {
        List<WorkerInfo> liveWorkers = windlass.workers().list();
        liveWorkers.forEach(store::extendHeartbeat);
        clock.set(time);
        liveWorkers.forEach(store::extendHeartbeat);
    }

    /** Runs everything that is due, and returns the next due time. */
    private Instant runDueWork() {
        long deadlineNanos = System.nanoTime() + IDLE_TIMEOUT.toNanos();
        List<QueueSnapshot> before = List.of();
        while (true) {
            // A worker starts its own flow handler asynchronously, which this loop could not wait for.
            if (!runsFlows
                    && before.stream().anyMatch(snapshot -> snapshot.queue().equals(Flow.QUEUE))) {
                startWorker(FlowWorker::addHandler);
                runsFlows = true;
            }
            Map<String, List<String>> workerIdsByQueue = listWorkerIdsByQueue();
            List<String> busyQueues = new ArrayList<>();
            List<Instant> dueTimes = new ArrayList<>(List.of(Instant.MAX));
            Scheduler.on(windlass).runOnce().ifPresent(dueTimes::add);
            for (QueueSnapshot snapshot : before) {
                TestKitStore.QueueProbe probe = store.probeQueue(snapshot.queue());
                Optional.ofNullable(probe.nextDueIn())
                        .map(clock.instant()::plus)
                        .ifPresent(dueTimes::add);
                if (snapshot.counts().running() > 0
                        || (workerIdsByQueue.containsKey(snapshot.queue()) && probe.hasClaimableJobs())) {
                    busyQueues.add(snapshot.queue());
                }
            }
            boolean hadMessages = windlass.runtime().flushOutboxes();
            // A handler may enqueue a job and end between two probes, so only an iteration with no change counts.
            List<QueueSnapshot> after = takeSnapshots();
            Instant next = Collections.min(dueTimes);
            if (busyQueues.isEmpty() && !hadMessages && after.equals(before) && next.isAfter(clock.instant())) {
                return next;
            }
            if (System.nanoTime() - deadlineNanos > 0 || Thread.currentThread().isInterrupted()) {
                throw new AssertionError("the jobs due at " + clock.instant()
                        + " did not finish within one minute of real time; busy queues: " + busyQueues);
            }
            before = after;
            if (!busyQueues.isEmpty()) {
                busyQueues.forEach(queue -> store.wakeWorkers(queue, workerIdsByQueue.getOrDefault(queue, List.of())));
                LockSupport.parkNanos(POLL_INTERVAL.toNanos());
            }
        }
    }

    private Map<String, List<String>> listWorkerIdsByQueue() {
        Map<String, List<String>> workerIds = new HashMap<>();
        for (WorkerInfo worker : windlass.workers().list()) {
            worker.queues()
                    .forEach(load -> workerIds
                            .computeIfAbsent(load.name(), _ -> new ArrayList<>())
                            .add(worker.id()));
        }
        return workerIds;
    }

    private List<QueueSnapshot> takeSnapshots() {
        return windlass.queues().list().stream()
                .map(queue -> new QueueSnapshot(queue.name(), queue.counts(), queue.totals()))
                .toList();
    }

    @Override
    public void close() {
        workers.forEach(Worker::close);
    }
}

package dev.windlass.worker.internal.runtime;

import dev.windlass.Windlass;
import dev.windlass.error.StorageException;
import dev.windlass.health.Health;
import dev.windlass.internal.json.Durations;
import dev.windlass.internal.util.BackgroundTask;
import dev.windlass.internal.util.Ids;
import dev.windlass.internal.util.Timers;
import dev.windlass.queue.WorkerInfo;
import dev.windlass.retry.Outcome;
import dev.windlass.spi.DeclarationSync;
import dev.windlass.spi.worker.WorkerStore;
import dev.windlass.worker.handler.AttemptListener;
import dev.windlass.worker.internal.consume.QueueConsumer;
import dev.windlass.worker.internal.consume.WorkerConfig;
import dev.windlass.worker.internal.consume.WorkerContext;
import dev.windlass.worker.internal.execute.HandlerRegistration;
import dev.windlass.worker.loop.internal.EventLoop;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running worker: its event loop, queue consumers and background tasks, and the order in which they start and stop. */
public final class WorkerRuntime {
    private static final Logger LOG = LoggerFactory.getLogger(WorkerRuntime.class);
    private static final Duration SLOW_TASK_THRESHOLD = Duration.ofMillis(500);
    private static final Duration STALLED_LOOP_THRESHOLD = Duration.ofMinutes(5);
    private static final int MAX_REPORTED_STUCK_JOBS = 20;

    private final WorkerConfig config;
    private final WorkerDeclarations declarations;
    private final DeclarationSync declarationSync;
    private final WorkerStore store;
    private final WorkerContext context;
    private final Map<String, QueueConsumer> consumers = new LinkedHashMap<>();
    private final CarrierStarvationMonitor carriers = new CarrierStarvationMonitor();
    private final String host = getHostName();
    private final Instant startedAt;
    private final BackgroundTask leaseTask;
    private final BackgroundTask heartbeatTask;
    private final BackgroundTask carrierTask;

    /** Null until the worker consumes. */
    private volatile @Nullable Runnable unsubscribe;

    private volatile boolean draining;
    private long lastExpiryVersion;
    private int pollIndex;

    private WorkerRuntime(Windlass windlass, WorkerConfig config) {
        this.config = config;
        declarations = new WorkerDeclarations(windlass, config);
        // First, since a rejected declaration throws, and no thread may have started by then.
        declarationSync = declarations.startSync();
        String workerId = host.substring(0, Math.min(host.length(), 40)) + "-"
                + Ids.digest(Ids.next()).substring(0, 8);
        store = windlass.runtime().createWorkerStore();
        startedAt = Instant.ofEpochMilli(store.toEpochMillis(System.nanoTime()));
        context = WorkerContext.create(
                config, workerId, store, windlass.runtime(), EventLoop.start("windlass-loop", SLOW_TASK_THRESHOLD));
        addListener(ended ->
                store.addToSeries(ended.attempt().queue(), ended.verdict(), ended.waitedMillis(), ended.ranNanos()));
        for (HandlerRegistration<?> registration : config.registrations()) {
            consumers.put(
                    registration.queue(),
                    new QueueConsumer(context, registration, () -> declarations.markQueueLost(registration)));
        }
        declarationSync.completion().thenRun(() -> {
            startConsuming();
            trySendFirstHeartbeat();
        });
        leaseTask = BackgroundTask.start("lease renewal", config.lease().dividedBy(10), this::renewLeases);
        heartbeatTask = BackgroundTask.start("heartbeat", Duration.ofMillis(500), this::runHeartbeat);
        carrierTask =
                BackgroundTask.start("carrier monitor", CarrierStarvationMonitor.PROBE_INTERVAL, carriers::checkProbe);
    }

    /** No job is claimed before the worker's settings are stored. */
    public static WorkerRuntime start(Windlass windlass, WorkerConfig config) {
        return new WorkerRuntime(windlass, config);
    }

    public void addListener(AttemptListener listener) {
        context.listeners().add(listener);
    }

    /** Makes every queue call Redis now, unless the worker's settings are not stored yet. */
    public void pollAllQueues() {
        if (isConsuming()) {
            postToConsumers(QueueConsumer::poll);
        }
    }

    public WorkerInfo.Load getLoad(String queue) {
        return Objects.requireNonNull(consumers.get(queue), queue).getLoad();
    }

    public WorkerInfo getInfo() {
        List<WorkerInfo.Load> loads =
                consumers.values().stream().map(QueueConsumer::getLoad).toList();
        return new WorkerInfo(
                context.workerId(),
                host,
                ProcessHandle.current().pid(),
                startedAt,
                Instant.ofEpochMilli(store.toEpochMillis(System.nanoTime())),
                draining,
                loads.stream().mapToInt(WorkerInfo.Load::running).sum(),
                config.capacity(),
                context.loop().lag().toMillis(),
                loads,
                streamStuckJobIds().toList());
    }

    public Health getHealth() {
        Health health = draining
                ? Health.notReady("the worker is draining")
                : heartbeatTask.health().and(leaseTask.health());
        if (!isConsuming()) {
            health = health.and(Health.notReady("the worker has not reached Redis yet"));
        }
        Duration loopLag = context.loop().lag();
        if (loopLag.compareTo(STALLED_LOOP_THRESHOLD) > 0) {
            health = health.and(Health.notLive("the event loop has been blocked for " + Durations.format(loopLag)));
        }
        Stream<Health> stuckHandlers =
                streamStuckJobIds().map(id -> Health.notLive("the handler of job " + id + " is stuck"));
        Stream<Health> callErrors = consumers.values().stream()
                .flatMap(consumer -> consumer.getLastError().stream())
                .limit(3)
                .map(Health::notReady);
        return Stream.concat(stuckHandlers, callErrors).reduce(health, Health::and);
    }

    /**
     * Lets running attempts finish, stops the remaining attempts shortly before the grace period ends, and requeues their
     * jobs. Leases are renewed until the end, so a job that fits the grace period runs once.
     */
    public void drain() {
        draining = true;
        declarationSync.close();
        long graceMillis = config.shutdownGrace().toMillis();
        long reserveMillis = Math.min(graceMillis / 4, 3000);
        postToConsumers(QueueConsumer::drain);
        CompletableFuture<Void> drained = context.loop().drain();
        if (!Timers.endsWithin(graceMillis - reserveMillis, drained)) {
            Outcome shutdown = new Outcome.Interrupted("the worker shut down", Duration.ZERO);
            postToConsumers(consumer -> consumer.stopAttempts(shutdown));
            if (!Timers.endsWithin(reserveMillis / 2, drained)) {
                LOG.warn(
                        "Stopping with {} attempts unfinished; unreported jobs run again when the lease expires",
                        getInfo().running());
            }
        }
        context.loop().stop();
        heartbeatTask.close();
        leaseTask.close();
        carrierTask.close();
        carriers.removeCarriers();
        Optional.ofNullable(unsubscribe).ifPresent(Runnable::run);
        Timers.endsWithin(
                reserveMillis / 4,
                CompletableFuture.allOf(store.flushSeries(), store.removeWorker(context.workerId())));
    }

    private boolean isConsuming() {
        return unsubscribe != null;
    }

    private void startConsuming() {
        unsubscribe = store.subscribeToWakeups(context.workerId(), this::onWakeup, this::onSubscribed);
        pollAllQueues();
        // A notification can be lost. The queues share one fallback poll, so 500 idle queues cost two calls a second.
        List<QueueConsumer> pollOrder = List.copyOf(consumers.values());
        context.loop().background(Duration.ofMillis(pollOrder.size() == 1 ? 1000 : 500), () -> {
            pollIndex = (pollIndex + 1) % pollOrder.size();
            pollOrder.get(pollIndex).poll();
        });
    }

    private void onWakeup(String queue) {
        QueueConsumer consumer = consumers.get(queue);
        if (consumer != null) {
            context.postTask(consumer::poll);
        }
    }

    /** Notifications that were published before the subscription are lost. */
    private void onSubscribed() {
        declarations.markReconnected();
        pollAllQueues();
    }

    private void postToConsumers(Consumer<QueueConsumer> action) {
        context.postTask(() -> consumers.values().forEach(action));
    }

    private Duration renewLeases() {
        consumers.values().forEach(QueueConsumer::renewLeaseIfDue);
        return config.lease().dividedBy(10);
    }

    private Duration runHeartbeat() {
        if (!isConsuming()) {
            return config.lease().dividedBy(5);
        }
        long expiryVersion = sendHeartbeat();
        if (expiryVersion != lastExpiryVersion) {
            // Another worker's heartbeat has expired. Each reply says when that worker's lease on the queue expires.
            lastExpiryVersion = expiryVersion;
            pollAllQueues();
        }
        store.flushSeries();
        // Last, since a Redis that rejects declarations still serves claims, and the worker has to stay registered.
        declarations.redeclareLost();
        return config.lease().dividedBy(5);
    }

    /** Registers the worker without waiting for the heartbeat task. */
    private void trySendFirstHeartbeat() {
        try {
            sendHeartbeat();
        } catch (StorageException e) {
            LOG.debug("The first heartbeat failed, and is retried", e);
        }
    }

    private long sendHeartbeat() {
        return store.recordHeartbeat(getInfo(), config.lease().multipliedBy(2).dividedBy(3));
    }

    private Stream<String> streamStuckJobIds() {
        return context.stuckJobIds().stream().limit(MAX_REPORTED_STUCK_JOBS);
    }

    private static String getHostName() {
        try {
            return InetAddress.getLocalHost().getHostName().replaceAll("[^\\w.-]", "-");
        } catch (UnknownHostException _) {
            return "worker";
        }
    }
}

package dev.windlass.worker;

import dev.windlass.Windlass;
import dev.windlass.flow.Flow;
import dev.windlass.health.Health;
import dev.windlass.internal.util.BackgroundTask;
import dev.windlass.json.JsonText;
import dev.windlass.spi.worker.WorkerStore;
import dev.windlass.worker.spi.FlowHandler;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Runs the built-in handler of {@link Flow}s. Every {@link Worker} has one, so start it only in a process that has no worker.
 * It stays idle, and creates no queue, until the namespace has its first flow.
 */
public final class FlowWorker implements AutoCloseable {
    private static final int CONCURRENCY = 2000;
    private static final Duration SHUTDOWN_GRACE = Duration.ofSeconds(2);
    private static final Duration RETRY_DELAY = Duration.ofSeconds(5);

    /** A new queue is announced, so polling only covers a lost notification. */
    private static final Duration POLL_INTERVAL = Duration.ofSeconds(30);

    private final Windlass windlass;
    private final Duration lease;
    private final BackgroundTask startTask;
    private final Runnable unsubscribe;
    private volatile @Nullable Worker worker;
    private boolean closed;

    FlowWorker(Windlass windlass, Duration lease) {
        this.windlass = windlass;
        this.lease = lease;
        BackgroundTask task = BackgroundTask.start("flow discovery", RETRY_DELAY, this::startIfFlowsExist);
        startTask = task;
        unsubscribe = windlass.runtime()
                .createWorkerStore()
                .subscribeToWakeups(
                        WorkerStore.NEW_QUEUE_CHANNEL,
                        queue -> {
                            if (queue.equals(Flow.QUEUE)) {
                                task.wake();
                            }
                        },
                        task::wake);
    }

    /** Starts it and returns. Close it before the client. */
    public static FlowWorker start(Windlass windlass) {
        return new FlowWorker(windlass, WorkerBuilder.DEFAULT_LEASE);
    }

    /** Adds the built-in handler to {@code builder}, whose worker then runs flows from its start. It is for the test kit. */
    public static WorkerBuilder addHandler(WorkerBuilder builder) {
        return builder.handle(
                Flow.QUEUE, JsonText.class, FlowHandler::handle, options -> options.concurrency(CONCURRENCY));
    }

    /** As {@link Worker#health()}, and good while there are no flows. */
    public Health health() {
        Worker started = worker;
        return started == null ? Health.GOOD : started.health();
    }

    @Override
    public void close() {
        unsubscribe.run();
        Worker started;
        synchronized (this) {
            closed = true;
            started = worker;
        }
        startTask.close();
        if (started != null) {
            started.close();
        }
    }

    private Duration startIfFlowsExist() {
        if (worker == null && windlass.queues().names().contains(Flow.QUEUE)) {
            startWorker();
        }
        return POLL_INTERVAL;
    }

    private synchronized void startWorker() {
        if (!closed) {
            worker = addHandler(Worker.on(windlass))
                    .lease(lease)
                    .shutdownGrace(SHUTDOWN_GRACE)
                    // The application's own worker shares the heap.
                    .maxHeapBytes(Runtime.getRuntime().maxMemory() / 4)
                    .start();
        }
    }
}

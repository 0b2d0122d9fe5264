package dev.windlass.worker;

import dev.windlass.Windlass;
import dev.windlass.health.Health;
import dev.windlass.queue.WorkerInfo;
import dev.windlass.worker.internal.runtime.WorkerRuntime;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A running worker. It opens no port and reads no file, so any application can embed one. */
public final class Worker implements AutoCloseable {
    private final WorkerRuntime runtime;
    private final @Nullable FlowWorker flowWorker;
    private final AtomicBoolean closing = new AtomicBoolean();
    private final CompletableFuture<Void> closed = new CompletableFuture<>();

    Worker(WorkerRuntime runtime, @Nullable FlowWorker flowWorker) {
        this.runtime = runtime;
        this.flowWorker = flowWorker;
    }

    /** Begins the description of a worker. */
    public static WorkerBuilder on(Windlass windlass) {
        return new WorkerBuilder(windlass);
    }

    /** Not live if a handler is stuck or the loop has stalled; not ready while Redis is unavailable or the worker drains. */
    public Health health() {
        return flowWorker == null ? runtime.getHealth() : runtime.getHealth().and(flowWorker.health());
    }

    /** Its id, load and loop lag. */
    public WorkerInfo info() {
        return runtime.getInfo();
    }

    /** Looks for work now. A worker is woken by itself; this is for tests that move the clock. */
    public void poll() {
        runtime.pollAllQueues();
    }

    /**
     * Takes no more jobs, waits for running ones for up to the shutdown grace, and requeues the rest, which
     * uses none of their attempts.
     */
    @Override
    public void close() {
        if (closing.compareAndSet(false, true)) {
            // The two drains run concurrently, so that together they fit the shutdown grace.
            try (var executor = Executors.newSingleThreadExecutor()) {
                Optional.ofNullable(flowWorker).ifPresent(flows -> executor.execute(flows::close));
                runtime.drain();
            } finally {
                closed.complete(null);
            }
        }
        closed.join();
    }

    WorkerRuntime runtime() {
        return runtime;
    }

    void awaitClosed() {
        closed.join();
    }
}

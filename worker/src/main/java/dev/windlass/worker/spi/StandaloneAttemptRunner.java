package dev.windlass.worker.spi;

import dev.windlass.internal.payload.PayloadCodec;
import dev.windlass.internal.util.Futures;
import dev.windlass.retry.Outcome;
import dev.windlass.spi.worker.AttemptStateStore;
import dev.windlass.spi.worker.ClaimedJob;
import dev.windlass.spi.workflow.WorkflowStore;
import dev.windlass.worker.handler.Handler;
import dev.windlass.worker.handler.HandlerOptions;
import dev.windlass.worker.handler.LoopHandler;
import dev.windlass.worker.handler.Middleware;
import dev.windlass.worker.internal.execute.AttemptRunner;
import dev.windlass.worker.internal.execute.HandlerRegistration;
import dev.windlass.worker.internal.execute.RunningAttempt;
import dev.windlass.worker.loop.internal.EventLoop;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import tools.jackson.databind.JacksonModule;

/** Runs single attempts of one handler through the worker's own code, with no worker and no Redis. */
public final class StandaloneAttemptRunner {
    private final HandlerRegistration<?> registration;
    private final List<Middleware> middleware = new ArrayList<>();
    private PayloadCodec codec = new PayloadCodec(List.of());

    private StandaloneAttemptRunner(HandlerRegistration<?> registration) {
        this.registration = registration;
    }

    /** The handler runs on the thread that calls {@link #runAttempt}. */
    public static <T> StandaloneAttemptRunner ofBlocking(String queue, Class<T> type, Handler<T> handler) {
        return new StandaloneAttemptRunner(
                HandlerRegistration.ofBlocking(queue, type, handler, HandlerOptions.DEFAULT));
    }

    /** The handler runs on an event loop that lasts for one attempt. */
    public static <T> StandaloneAttemptRunner ofLoop(String queue, Class<T> type, LoopHandler<T> handler) {
        return new StandaloneAttemptRunner(HandlerRegistration.ofLoop(queue, type, handler, HandlerOptions.DEFAULT));
    }

    public void addMiddleware(Middleware wrapper) {
        middleware.add(wrapper);
    }

    public void setJsonModules(List<JacksonModule> modules) {
        codec = new PayloadCodec(modules);
    }

    /**
     * Blocks until the attempt has ended.
     *
     * @param timeout zero for none
     * @param store receives what the attempt saves
     * @param saved what earlier attempts saved
     */
    public Outcome runAttempt(
            ClaimedJob job, int maxAttempts, Duration timeout, AttemptStateStore store, AttemptStateStore.Saved saved) {
        return runAttempt(job, maxAttempts, timeout, store, saved, () -> {
            throw new UnsupportedOperationException("this attempt has no workflow store");
        });
    }

    /** The same for a handler that may use workflow operations. {@code workflowStore} is called at the first of them. */
    public Outcome runAttempt(
            ClaimedJob job,
            int maxAttempts,
            Duration timeout,
            AttemptStateStore store,
            AttemptStateStore.Saved saved,
            Supplier<WorkflowStore> workflowStore) {
        codec.checkType("payload", registration.type());
        EventLoop loop = EventLoop.start("windlass-loop", Duration.ofMillis(500));
        try {
            var attempt = new RunningAttempt(
                    job,
                    maxAttempts,
                    new RunningAttempt.Services(
                            codec, loop, _ -> store, _ -> workflowStore.get(), TransactionScope::requireNoTransaction));
            attempt.restoreState(saved);
            if (!timeout.isZero()) {
                loop.execute(() -> loop.after(timeout, () -> attempt.requestStop(new Outcome.TimedOut(timeout))));
            }
            CompletableFuture<Outcome> outcome = new CompletableFuture<>();
            Executor executor = registration.isBlocking() ? Runnable::run : loop;
            executor.execute(
                    () -> new AttemptRunner<>(registration, codec, middleware).runAttempt(attempt, outcome::complete));
            return Futures.join(outcome);
        } finally {
            loop.stop();
        }
    }
}

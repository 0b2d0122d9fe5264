package dev.windlass.worker.internal.execute;

import dev.windlass.internal.json.Validation;
import dev.windlass.job.JobKind;
import dev.windlass.worker.handler.Handler;
import dev.windlass.worker.handler.HandlerOptions;
import dev.windlass.worker.handler.LoopHandler;
import java.util.concurrent.CompletableFuture;

/**
 * A queue and its one handler.
 *
 * @param handler if {@code isBlocking}, it returns a stage that is already complete
 */
public record HandlerRegistration<T>(
        String queue, Class<T> type, LoopHandler<T> handler, boolean isBlocking, HandlerOptions options) {
    static final CompletableFuture<?> COMPLETED = CompletableFuture.completedFuture(null);

    public HandlerRegistration {
        Validation.name("queue", queue);
        JobKind.of(type).requireWhole();
    }

    public static <T> HandlerRegistration<T> ofBlocking(
            String queue, Class<T> type, Handler<T> handler, HandlerOptions options) {
        LoopHandler<T> adapter = (job, attempt) -> {
            handler.handle(job, attempt);
            return COMPLETED;
        };
        return new HandlerRegistration<>(queue, type, adapter, true, options);
    }

    public static <T> HandlerRegistration<T> ofLoop(
            String queue, Class<T> type, LoopHandler<T> handler, HandlerOptions options) {
        return new HandlerRegistration<>(queue, type, handler, false, options);
    }

    public HandlerRegistration<T> withOptions(HandlerOptions newOptions) {
        return new HandlerRegistration<>(queue, type, handler, isBlocking, newOptions);
    }
}

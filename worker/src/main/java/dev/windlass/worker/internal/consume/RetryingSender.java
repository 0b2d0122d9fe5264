package dev.windlass.worker.internal.consume;

import dev.windlass.internal.util.Futures;
import io.github.resilience4j.core.IntervalFunction;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends one queue's calls to Redis, one at a time, and retries each until it succeeds. */
final class RetryingSender {
    private static final Logger LOG = LoggerFactory.getLogger(RetryingSender.class);

    /** The jitter spreads the retries of many queues. The delay does not grow, since a lease expires during an outage. */
    private static final IntervalFunction RETRY_DELAY = IntervalFunction.ofRandomized(Duration.ofMillis(250), 0.5);

    private final WorkerContext context;
    private final String queue;
    private boolean busy;
    private volatile @Nullable String lastError;

    RetryingSender(WorkerContext context, String queue) {
        this.context = context;
        this.queue = queue;
    }

    boolean isBusy() {
        return busy;
    }

    /** The error of the latest call, if that call failed. Thread-safe. */
    Optional<String> getLastError() {
        return Optional.ofNullable(lastError);
    }

    /** Both callbacks run on the loop. {@code onFailure} returns whether to retry. */
    <T> void sendCall(Supplier<CompletableFuture<T>> call, Consumer<T> onReply, BooleanSupplier onFailure) {
        busy = true;
        call.get()
                .whenComplete((reply, error) -> context.postTask(() -> {
                    recordResult(error);
                    if (error == null) {
                        busy = false;
                        onReply.accept(reply);
                    } else if (onFailure.getAsBoolean()) {
                        Duration delay = Duration.ofMillis(RETRY_DELAY.apply(1));
                        context.loop().after(delay, () -> sendCall(call, onReply, onFailure));
                    } else {
                        busy = false;
                    }
                }));
    }

    private void recordResult(@Nullable Throwable error) {
        if (error != null) {
            String message = String.valueOf(Futures.cause(error).getMessage());
            if (lastError == null) {
                LOG.warn("Calls to Redis for queue {} are failing, and are retried: {}", queue, message);
            }
            lastError = message;
        } else if (lastError != null) {
            LOG.info("Calls to Redis for queue {} succeed again", queue);
            lastError = null;
        }
    }
}

package dev.windlass.worker.internal.consume;

import dev.windlass.event.Subscription;
import dev.windlass.worker.handler.AttemptListener;
import dev.windlass.worker.handler.Middleware;
import dev.windlass.worker.internal.execute.HandlerRegistration;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A worker's immutable configuration.
 *
 * @param maxHeapBytes the heap size from which the budgets for job records are derived
 */
public record WorkerConfig(
        List<HandlerRegistration<?>> registrations,
        List<Subscription> subscriptions,
        List<Middleware> middleware,
        List<AttemptListener> listeners,
        Duration lease,
        Duration shutdownGrace,
        int maxConcurrency,
        long maxHeapBytes,
        @Nullable String owner) {

    /** How many attempts can run at once. {@code maxConcurrency} bounds only the blocking handlers. */
    public int capacity() {
        long total = Math.min(sumConcurrency(true), maxConcurrency) + sumConcurrency(false);
        return Math.clamp(total, 0, Integer.MAX_VALUE);
    }

    private long sumConcurrency(boolean blocking) {
        return registrations.stream()
                .filter(registration -> registration.isBlocking() == blocking)
                .mapToLong(registration -> registration.options().concurrency())
                .sum();
    }
}

package dev.windlass.scheduler.internal.support;

import io.github.resilience4j.core.IntervalFunction;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Spaces the retries of a failing operation exponentially, with jitter, by the monotonic clock. */
public final class RetryBackoff {
    private static final int MAX_EXPONENT = 20;

    private final IntervalFunction delays;
    private int failureCount;
    private long retryAtNanos;

    public RetryBackoff(Duration initialDelay, Duration maxDelay) {
        this.delays = IntervalFunction.ofExponentialRandomBackoff(initialDelay, 2, maxDelay);
    }

    public void recordFailure() {
        failureCount = Math.min(failureCount + 1, MAX_EXPONENT);
        retryAtNanos = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(delays.apply(failureCount));
    }

    public void reset() {
        failureCount = 0;
    }

    public boolean isBackingOff() {
        return failureCount > 0 && System.nanoTime() - retryAtNanos < 0;
    }
}

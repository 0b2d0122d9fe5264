package dev.windlass.internal.redis;

import java.time.Clock;
import org.jspecify.annotations.Nullable;

/** Redis's time, as last received and advanced by this process's monotonic clock. The host's wall clock is not used. */
final class RedisClock {
    private final @Nullable Clock testClock;
    private volatile long microsAtZeroNanos = System.currentTimeMillis() * 1000 - System.nanoTime() / 1000;

    RedisClock(@Nullable Clock testClock) {
        this.testClock = testClock;
    }

    /** Redis's time at a reading of {@link System#nanoTime}. */
    long getMillisAt(long nanoTime) {
        return testClock != null ? testClock.millis() : (microsAtZeroNanos + nanoTime / 1000) / 1000;
    }

    /** Redis read {@code micros} between {@code sentAtNanos} and now, so the estimate changes only if it is outside that range. */
    void update(long micros, long sentAtNanos) {
        long min = micros - System.nanoTime() / 1000;
        long max = micros - sentAtNanos / 1000;
        if (microsAtZeroNanos > max || microsAtZeroNanos < min) {
            microsAtZeroNanos = min;
        }
    }
}

package dev.windlass.worker.loop.internal;

import java.time.Duration;

/** Durations as nanoseconds, capped so that the difference between two deadlines cannot overflow. */
final class Nanos {
    private static final Duration CENTURY = Duration.ofDays(36_525);

    private Nanos() {}

    static long orZero(Duration duration) {
        return duration.isNegative() ? 0 : (duration.compareTo(CENTURY) < 0 ? duration : CENTURY).toNanos();
    }

    static long positive(String name, Duration duration) {
        long nanos = orZero(duration);
        if (nanos == 0) {
            throw new IllegalArgumentException(name + ": expected a duration above zero, got " + duration);
        }
        return nanos;
    }
}

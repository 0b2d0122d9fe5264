package dev.windlass.scheduler.internal.support;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Decides by the monotonic clock when periodic work is due. The work is due at first, and after a reset. */
public final class IntervalTimer {
    private @Nullable Long startedAtNanos;

    /** Restarts the timer and returns true, if {@code interval} has elapsed. */
    public boolean restartIfElapsed(Duration interval) {
        long now = System.nanoTime();
        if (startedAtNanos != null && now - startedAtNanos < interval.toNanos()) {
            return false;
        }
        startedAtNanos = now;
        return true;
    }

    public void reset() {
        startedAtNanos = null;
    }
}

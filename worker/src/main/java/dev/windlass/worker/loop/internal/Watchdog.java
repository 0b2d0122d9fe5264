package dev.windlass.worker.loop.internal;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reports, once, a task that holds the loop too long with its microtasks. It samples a counter, so the loop reads no
 * clock for it; the price is that a report may come up to half the limit late, and a task that ends by then is missed.
 */
final class Watchdog {
    private final long limitNanos;
    private final Consumer<SlowTask> report;
    /** Odd while a task runs. */
    private final AtomicLong progress = new AtomicLong();

    private volatile @Nullable Thread dormant;
    private long seen;
    private long seenSince;
    private boolean reported;

    /** Never thrown: it carries the loop thread's stack to the log. */
    static final class SlowTask extends Exception {
        private static final long serialVersionUID = 1L;

        SlowTask(Thread loop, long heldNanos) {
            super("A task has held the event loop " + loop.getName() + " for " + heldNanos / 1_000_000 + " ms");
            setStackTrace(loop.getStackTrace());
        }
    }

    Watchdog(Duration limit, Consumer<SlowTask> report) {
        this.limitNanos = Nanos.positive("slowTask", limit);
        this.report = report;
    }

    void taskStarts() {
        progress.set(progress.getPlain() + 1);
        Thread sleeper = dormant;
        if (sleeper != null) {
            dormant = null;
            LockSupport.unpark(sleeper);
        }
    }

    void taskEnds() {
        progress.setRelease(progress.getPlain() + 1);
    }

    /** Samples until this thread is interrupted, and sleeps for as long as the loop stays idle. */
    void watch(Thread loop) {
        while (!Thread.currentThread().isInterrupted()) {
            if (seen % 2 == 0) {
                dormant = Thread.currentThread();
                if (progress.get() == seen) {
                    LockSupport.park(this);
                }
                dormant = null;
            }
            sample(loop, System.nanoTime());
            LockSupport.parkNanos(this, Math.max(limitNanos / 4, 1_000_000));
        }
    }

    void sample(Thread loop, long now) {
        long current = progress.get();
        if (current != seen) {
            seen = current;
            seenSince = now;
            reported = false;
        } else if (current % 2 != 0 && !reported && now - seenSince > limitNanos) {
            reported = true;
            var slow = new SlowTask(loop, now - seenSince);
            // Had the task ended meanwhile, the stack would blame another.
            if (progress.get() == current) {
                report.accept(slow);
            }
        }
    }
}

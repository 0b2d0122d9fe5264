package dev.windlass.internal.util;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Timers for what a caller may be blocked on. The JDK's own timer thread will not do, since it runs whatever follows an
 * application's {@code orTimeout}, which may be that very caller. Unlike the I/O thread's timers, these are not rounded up
 * to a millisecond, and outlive a closing client.
 */
public final class Timers {
    private static final ScheduledThreadPoolExecutor THREAD = new ScheduledThreadPoolExecutor(1, task -> {
        Thread thread = new Thread(task, "windlass-timers");
        thread.setDaemon(true);
        return thread;
    });

    static {
        THREAD.setRemoveOnCancelPolicy(true);
        THREAD.setKeepAliveTime(1, TimeUnit.SECONDS);
        THREAD.allowCoreThreadTimeOut(true);
    }

    private Timers() {}

    /** The task must not block. */
    public static Future<?> after(long nanos, Runnable task) {
        return THREAD.schedule(task, nanos, TimeUnit.NANOSECONDS);
    }

    /** Completes the future with false unless it completes in time, and returns it. What follows it must not block. */
    public static CompletableFuture<Boolean> orFalseAfter(long nanos, CompletableFuture<Boolean> future) {
        Future<?> timer = after(nanos, () -> future.complete(false));
        future.whenComplete((value, error) -> timer.cancel(false));
        return future;
    }

    /** Waits for the future to end in any way, and returns whether it did so in time. */
    public static boolean endsWithin(long millis, CompletableFuture<?> future) {
        return orFalseAfter(TimeUnit.MILLISECONDS.toNanos(millis), future.handle((value, error) -> true))
                .join();
    }
}

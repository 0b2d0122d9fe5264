package dev.windlass.worker.loop;

import java.time.Duration;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;

/**
 * A worker's event loop: one thread that runs one task at a time, each to completion, by the rules of JavaScript's.
 * Code on the loop needs no locks, and must not block. A task that throws is logged, and the loop goes on.
 *
 * <p>A timer's callback is a task. Its delay is a lower bound, and a negative one counts as zero. Timers with the same
 * deadline fire in the order in which they were set. Pending timers keep a draining worker alive, so cancel a
 * repeating one when its job ends.
 */
public interface Loop extends Executor {
    /**
     * Queues a task, from any thread. One thread's tasks run in the order in which it queued them.
     *
     * @throws RejectedExecutionException if the loop has ended
     */
    @Override
    void execute(Runnable task);

    /**
     * Runs this after the current task and earlier microtasks, and before the next task.
     *
     * @throws IllegalStateException if called off the loop
     */
    void microtask(Runnable microtask);

    /**
     * Runs the callback once, after the delay.
     *
     * @throws IllegalStateException if called off the loop
     */
    Timer after(Duration delay, Runnable callback);

    /**
     * Runs the callback at each multiple of the period from now. Times that pass while a run is late or under way are
     * skipped, never made up in a burst.
     *
     * @throws IllegalStateException if called off the loop
     */
    Timer atFixedRate(Duration period, Runnable callback);

    /**
     * Runs the callback after the delay, and again that long after each run ends.
     *
     * @throws IllegalStateException if called off the loop
     */
    Timer withFixedDelay(Duration delay, Runnable callback);

    /** Completes on the loop after the delay. It may be called from any thread; cancelling it frees its timer. */
    CompletionStage<Void> sleep(Duration delay);

    /** Completes as a later task, so that other work gets a turn between the chunks of a long computation. */
    CompletionStage<Void> yieldNow();

    /** Whether the caller is running on this loop. */
    boolean inLoop();
}

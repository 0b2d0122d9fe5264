package dev.windlass.worker.loop;

/** A callback that a {@link Loop} is to run later, once or repeatedly. */
public interface Timer {
    /**
     * Prevents any further run and frees the callback. It may be called from any thread, from the timer's own
     * callback, and more than once. A run that the loop has already begun is not stopped.
     */
    void cancel();
}

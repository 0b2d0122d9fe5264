package dev.windlass.worker.handler;

/** Something that a job can wait for: a timer, a signal, a child or a batch. It is valid for one attempt. */
public interface Awaitable {
    String name();

    /** Whether waiting for it would return without suspending the job. The value does not change during an attempt. */
    boolean isDone();
}

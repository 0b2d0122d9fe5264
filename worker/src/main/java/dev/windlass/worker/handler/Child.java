package dev.windlass.worker.handler;

import org.jspecify.annotations.Nullable;

/** A job that this job has spawned. */
public interface Child<T> extends Children {
    String id();

    /**
     * Suspends the job until the child has ended, and returns the child's result, which is null if its handler set none.
     *
     * @throws ChildFailedException if the child is dead or cancelled
     */
    @Nullable
    T join();
}

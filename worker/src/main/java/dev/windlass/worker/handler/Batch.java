package dev.windlass.worker.handler;

/** Jobs of one queue that this job has spawned under one name. */
public interface Batch extends Children {
    /**
     * Suspends the job until every child has ended.
     *
     * @throws ChildFailedException if any child is dead or cancelled
     */
    void join();
}

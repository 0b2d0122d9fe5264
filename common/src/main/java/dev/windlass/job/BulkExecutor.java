package dev.windlass.job;

/** Executes started bulk changes in the background, and resumes those whose lease has expired. */
public interface BulkExecutor extends AutoCloseable {
    /** Finishes the steps in flight and releases the leases, so that another executor resumes at once. */
    @Override
    void close();
}

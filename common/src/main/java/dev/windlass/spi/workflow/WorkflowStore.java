package dev.windlass.spi.workflow;

import dev.windlass.error.InvalidInputException;
import dev.windlass.retry.Outcome;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Where one attempt reads and changes its job's workflow state. The test kit has one that needs no Redis. */
public interface WorkflowStore {
    /** The most jobs in one {@link WorkflowUpdate.AddChildren}: a whole number of packs. */
    int MAX_JOBS_PER_UPDATE = 480;

    /** An entry that the job's status lists is missing or unreadable. */
    final class CorruptStateException extends RuntimeException {
        public CorruptStateException() {
            super("the job's workflow state is corrupt; restart the job to clear it");
        }
    }

    /** Blocks until the state that the job had when it was claimed, or a later one, has been read. */
    WorkflowSnapshot load();

    long nowMillis();

    /**
     * Buffers an update, and stores it shortly. Updates are applied in order. It may block while the buffer is full.
     *
     * @throws InvalidInputException if a job cannot be encoded, or a limit would be exceeded
     */
    void add(WorkflowUpdate update);

    /** Completes once every update is as safe as an accepted job. */
    CompletableFuture<Void> flush();

    /**
     * Returns the outcome that stores the buffered updates and suspends the job, until an event for one of {@code waitKeys} or
     * until {@code deadline}. It may block. If the attempt ends with another outcome, {@link #flush} still stores the updates.
     */
    Outcome.Suspended suspend(List<String> waitKeys, long deadline);
}

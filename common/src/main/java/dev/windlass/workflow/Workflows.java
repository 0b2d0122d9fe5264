package dev.windlass.workflow;

import dev.windlass.error.ConflictException;
import dev.windlass.error.NotFoundException;
import dev.windlass.job.Job;
import dev.windlass.job.Page;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads jobs' workflow state, and fills open batches. Each method throws {@link NotFoundException} if there is no such job. */
public interface Workflows {
    /** The most children in one batch. */
    int MAX_BATCH_SIZE = 2_000_000;

    /** The most ancestors that a job can have. */
    int MAX_DEPTH = 50;

    /** The most signals that a job keeps without having consumed them. */
    int MAX_SIGNAL_BACKLOG = 100;

    WorkflowInfo get(String id);

    /**
     * One page of a job's children, in order of creation.
     *
     * @param name the name of one child or batch, or null for all
     * @param state null for every state
     */
    Page<ChildInfo> listChildren(
            String id, @Nullable String name, @Nullable ChildState state, int limit, @Nullable String cursor);

    /**
     * Adds jobs of one queue to an open batch, and returns their ids. The jobs are held until the handler opens the batch.
     *
     * @param idempotencyKey makes the call safe to repeat with the same jobs, within the idempotency window of the parent's queue
     * @throws ConflictException if the batch is closed or full, or the job can no longer run
     */
    List<String> addToBatch(String id, String name, Collection<? extends Job> jobs, @Nullable String idempotencyKey);

    /** Declares that an open batch gets no more jobs, so that it completes when its children have ended. It is safe to repeat. */
    void closeBatch(String id, String name);
}

package dev.windlass.spi.workflow;

import dev.windlass.job.NewJob;
import dev.windlass.workflow.ChildCounts;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A handler's change to the entry with {@code key}. Applying an update twice has the effect of applying it once. */
public sealed interface WorkflowUpdate {
    String key();

    /** Creates or replaces an entry. */
    record Put(String key, WorkflowEntry.Saved entry) implements WorkflowUpdate {}

    /**
     * Adds jobs to a child entry. The jobs are held until an update with {@code start} enqueues all of them.
     *
     * @param offset how many jobs the handler's earlier updates added. At offset 0, a batch that is not open discards the held
     *     jobs of an earlier attempt
     */
    record AddChildren(
            String key,
            String name,
            WorkflowEntry.ChildKind kind,
            String idPrefix,
            List<NewJob> jobs,
            long offset,
            boolean start)
            implements WorkflowUpdate {}

    /**
     * Registers a compensation.
     *
     * @param childKey if set, the compensation runs only if a child of that entry has succeeded
     * @param resultsField the field of the payload that receives that entry's result
     */
    record AddCompensation(
            String key,
            String name,
            String idPrefix,
            NewJob job,
            @Nullable String childKey,
            @Nullable String resultsField)
            implements WorkflowUpdate {}

    /** Clears the registered compensations, and stores {@code marker} so that no later attempt clears newer ones. */
    record ClearCompensations(String key, WorkflowEntry.Decision marker) implements WorkflowUpdate {}

    /** Sets or removes {@link WorkflowEntry.Children#handledCounts}. */
    record SetHandledCounts(String key, @Nullable ChildCounts counts) implements WorkflowUpdate {}

    record CancelChildren(String key) implements WorkflowUpdate {}
}

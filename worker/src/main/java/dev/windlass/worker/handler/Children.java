package dev.windlass.worker.handler;

import dev.windlass.job.Job;
import dev.windlass.workflow.ChildCounts;
import org.jspecify.annotations.Nullable;

/** What a single {@link Child} and a {@link Batch} have in common. */
public interface Children extends Awaitable {
    /** The counts when this attempt started. It does not wait. */
    ChildCounts counts();

    /** Suspends the job until every child has ended, and returns the counts. Failed children then do not fail this job. */
    ChildCounts joinCounts();

    /** Cancels the unfinished children. Their cancellation does not fail this job, unless it joins them. */
    void cancel();

    /**
     * As {@link WorkflowOperations#compensate}, but {@code job} is enqueued only if one of these children has succeeded. Call it
     * right after the spawn, so that a child which succeeds while this job is being cancelled is undone too.
     *
     * @param resultsField if not null, the field of the job's payload that receives {@code {NAME: result}}, where the result of
     *     a batch is its counts
     */
    void compensate(Job job, @Nullable String resultsField);
}

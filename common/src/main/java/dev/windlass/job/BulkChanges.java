package dev.windlass.job;

import dev.windlass.error.NotFoundException;
import dev.windlass.queue.Rate;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Changes many jobs in two phases: {@code select} stores the matching jobs in Redis, and {@code start} or {@code run}
 * applies the action to those jobs and no others. Every method works when Redis is out of memory. A method that takes an
 * id throws {@link NotFoundException} if the change does not exist or has expired.
 */
public interface BulkChanges {
    /**
     * Stores the jobs that match, for an hour, and changes none.
     *
     * @param queues limits the selection to the queues that it accepts
     * @param onProgress receives the counts after each batch; it may throw to abort
     */
    BulkChange select(JobAction action, JobFilter filter, Predicate<String> queues, Consumer<Bulk.Result> onProgress);

    default BulkChange select(JobAction action, JobFilter filter, Predicate<String> queues) {
        return select(action, filter, queues, counts -> {});
    }

    /** Stores the jobs with these ids, for an hour, and changes none. Duplicate ids are ignored. */
    BulkChange select(JobAction action, Collection<String> ids);

    /** Counts what {@code select} would store, and stores nothing. */
    Bulk.Result count(JobAction action, JobFilter filter, Predicate<String> queues, Consumer<Bulk.Result> onProgress);

    /**
     * Confirms a selection and returns at once. A {@link BulkExecutor}, which every API process has, executes the change.
     * A change that is already started or stopped is returned as it is.
     */
    BulkChange start(String id, @Nullable Rate rate);

    /**
     * Confirms a selection, executes it on the calling thread, and returns when it has finished. If this process dies or
     * loses Redis, a {@link BulkExecutor} resumes the change. An interrupt stops it.
     *
     * @param onProgress is called after each step, and periodically between paced steps; it may throw to stop the change
     */
    BulkChange run(String id, @Nullable Rate rate, Consumer<BulkChange> onProgress);

    BulkChange get(String id);

    /** The started changes, newest first: every unfinished one, and up to 100 that finished in the last 24 hours. */
    List<BulkChange> list();

    /** Stops a change before its next step, or discards a selection. A finished change is returned as it is. */
    BulkChange stop(String id);

    /** Returns the change once it has finished, or as it is after {@code timeout}. */
    BulkChange await(String id, Duration timeout);

    /** Starts executing the namespace's bulk changes in this process. */
    BulkExecutor startExecutor();
}

package dev.windlass.job;

import dev.windlass.error.ConflictException;
import dev.windlass.error.NotFoundException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds, awaits and changes jobs. A method that takes an id throws {@link NotFoundException} if there is no such job. */
public interface Jobs {
    /** The job, with its attempts, steps and log. */
    JobInfo get(String id);

    /** The unfinished job that holds a unique key. */
    Optional<JobInfo> withUniqueKey(String queue, String uniqueKey);

    /** One page of jobs. Pass a page's {@link Page#next()} with the same filter to continue. */
    Page<JobInfo> list(JobFilter filter, int limit, @Nullable String cursor);

    /** The same, among some queues. Other queues are never read, so not even a cursor reveals them. */
    Page<JobInfo> list(JobFilter filter, int limit, @Nullable String cursor, Predicate<String> queues);

    /** The same, with only what is found at once, for a page that shows those and then continues. */
    Page<JobInfo> glance(JobFilter filter, int limit, @Nullable String cursor, Predicate<String> queues);

    /** Every job that matches, read a page at a time as the stream is used. A job that matches throughout is never missed. */
    Stream<JobInfo> stream(JobFilter filter);

    /** Waits, without polling, for the job to succeed, die or be cancelled. Empty if it has not within the time. */
    Optional<JobInfo> await(String id, Duration timeout);

    CompletableFuture<Optional<JobInfo>> awaitAsync(String id, Duration timeout);

    /**
     * Waits for the job's result, which is null if its handler set none.
     *
     * @throws ConflictException if the job died or was cancelled
     * @throws TimeoutException if it has not ended within the time; it still runs
     */
    <T> @Nullable T awaitResult(String id, Class<T> type, Duration timeout) throws TimeoutException;

    default Signalled signal(String id, String name, Object value) {
        return signal(id, Signal.of(name, value));
    }

    /**
     * Stores a signal with the job, and resumes the job if it waits for the signal.
     *
     * @throws ConflictException if the job will not run again
     * @throws dev.windlass.error.QueueFullException if the job has 100 unconsumed signals
     */
    Signalled signal(String id, Signal signal);

    /** As {@link #signal(String, Signal)}, for the unfinished job that holds a unique key. */
    Signalled signalByUniqueKey(String queue, String uniqueKey, Signal signal);

    /** Cancels an unfinished job and its attached children. A running job is signalled to stop, and is cancelled when its handler has returned. */
    void cancel(String id);

    /** Cancels the unfinished jobs that match. */
    Bulk.Result cancel(JobFilter filter, Bulk bulk);

    /** Makes a scheduled or retrying job due now. The queue's limits still apply to it. */
    void runNow(String id);

    /** Makes the scheduled and retrying jobs that match due now. */
    Bulk.Result runNow(JobFilter filter, Bulk bulk);

    /** Removes a job that is not running, and all that is stored of it but its idempotency key. */
    void delete(String id);

    /** Removes the jobs that match. Running matches are counted as skipped. */
    Bulk.Result delete(JobFilter filter, Bulk bulk);

    /**
     * Removes every job that has the tag, in every queue and state, with all that is stored of it. A running job is cancelled, and
     * is removed when its handler returns, or after 10 seconds. It is safe to repeat, and needs no encryption key.
     */
    default Erasure erase(String tag) {
        return erase(tag, queue -> true, false);
    }

    /** The same, among some queues. A dry run only counts. */
    Erasure erase(String tag, Predicate<String> queues, boolean dryRun);

    /**
     * Applies an action to one job.
     *
     * @throws ConflictException if the job's state does not allow the action
     */
    void apply(JobAction action, String id);

    /**
     * Applies an action to the jobs that match now, on the calling thread, as a stored {@linkplain #bulk() bulk change}.
     *
     * @throws ConflictException if the change is stopped from elsewhere
     */
    Bulk.Result apply(JobAction action, JobFilter filter, Bulk bulk);

    /** Selects, confirms, lists and stops bulk changes. */
    BulkChanges bulk();
}

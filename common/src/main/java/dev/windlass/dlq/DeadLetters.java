package dev.windlass.dlq;

import dev.windlass.job.Bulk;
import dev.windlass.job.JobFilter;
import dev.windlass.job.JobInfo;
import dev.windlass.job.Page;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Inspects, replays and deletes dead jobs. A filter's own state is ignored here. */
public interface DeadLetters {
    /** One page of dead jobs, newest first. */
    Page<JobInfo> list(JobFilter filter, int limit, @Nullable String cursor);

    /** Every dead job that matches, newest first, read a page at a time as the stream is used. */
    Stream<JobInfo> stream(JobFilter filter);

    /** The dead jobs by queue and cause, most first. It comes from counters unless the filter has more than a queue. */
    List<Cause> summary(JobFilter filter);

    /** Gives a dead job fresh attempts. It keeps its id, idempotency key, steps and past errors. */
    void replay(String id);

    /**
     * Replays a dead job with a payload. A different payload is new work, so the job's steps are cleared and it gets a new
     * idempotency key. A payload equal to the stored one, whatever its formatting, makes this a plain {@link #replay(String)}.
     */
    void replay(String id, Object payload);

    /**
     * Runs a dead job again as new work: its steps and its workflow state are cleared, its unfinished children are cancelled, and
     * it gets a new idempotency key. After its compensations have run, a job can be restarted but not replayed.
     */
    void restart(String id);

    /** Replays, oldest first, the jobs that match and were dead when this began. It is safe to run again. */
    Bulk.Result replay(JobFilter filter, Bulk bulk);

    /** Deletes a job, if it is dead. */
    void delete(String id);

    /** Deletes the jobs that match and were dead when this began. */
    Bulk.Result delete(JobFilter filter, Bulk bulk);
}

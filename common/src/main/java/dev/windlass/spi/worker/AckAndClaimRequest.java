package dev.windlass.spi.worker;

import dev.windlass.queue.QueueSettings;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a worker sends to a queue in one call.
 *
 * @param permits how many jobs it can start at once
 * @param prefetch how many more it would take, to start within a few milliseconds
 * @param suspect whether it can take a job that has to run apart
 * @param leaving whether it takes no more jobs
 * @param maxBytes the limit on the total size of claimed records over 4 KiB. A job that does not fit stays waiting
 * @param polling whether it calls again soon if it receives jobs, so that the queue need not wake it
 */
public record AckAndClaimRequest(
        List<AttemptReport> reports,
        int permits,
        int prefetch,
        boolean suspect,
        boolean leaving,
        int maxBytes,
        boolean polling) {
    /** A {@code maxBytes} that admits the largest record. */
    public static final int MAX_RECORD_BYTES = (1024 + 128) * 1024;

    public AckAndClaimRequest(
            List<AttemptReport> reports, int permits, int prefetch, boolean suspect, boolean leaving) {
        this(reports, permits, prefetch, suspect, leaving, MAX_RECORD_BYTES, false);
    }

    /**
     * What the queue responds.
     *
     * @param staleIds the local ids of reports that came too late, when the job was no longer this worker's
     * @param idle whether the queue has no more work now. It wakes the worker when it has, unless a polling worker
     *     received jobs
     * @param urgent whether waiting jobs, or clients that await a job's end, may depend on this worker's next report
     * @param claimable whether jobs are left that could start now
     * @param suspects whether jobs are waiting that have to run apart
     * @param diverged whether someone else has changed what this worker holds, so that it must reconcile
     * @param wakeIn how long until the queue has something to do by itself
     * @param settings the queue's, if they have changed
     */
    public record Response(
            List<ClaimedJob> jobs,
            List<String> staleIds,
            boolean idle,
            boolean urgent,
            boolean claimable,
            boolean suspects,
            boolean diverged,
            @Nullable Duration wakeIn,
            @Nullable QueueSettings settings) {}
}

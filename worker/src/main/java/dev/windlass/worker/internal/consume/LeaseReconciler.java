package dev.windlass.worker.internal.consume;

import dev.windlass.retry.Outcome;
import dev.windlass.spi.worker.AttemptReport;
import dev.windlass.spi.worker.ClaimedJob;
import dev.windlass.spi.worker.JobId;
import dev.windlass.spi.worker.WorkerSession;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes a worker's local state agree with Redis, which is authoritative.
 *
 * @param leasedJobs the jobs of the queue that Redis lists as this worker's, by local id
 */
record LeaseReconciler(String queue, Map<String, WorkerSession.LeasedJob> leasedJobs) {
    static final Outcome LEASE_LOST = new Outcome.Interrupted("the worker could not keep its lease", Duration.ZERO);

    /** Stops the jobs that are cancelled or no longer leased, and requeues leased jobs that the worker does not have. */
    void reconcile(AttemptSupervisor attempts, PrefetchBuffer prefetched, ReportBuffer reports) {
        attempts.stopAttempts(this::findStopReason);
        prefetched.requeueJobs(job -> findStopReason(job) != null, reports);
        Set<String> localClaims = Stream.of(attempts.streamJobs(), prefetched.streamJobs(), reports.streamJobs())
                .flatMap(Function.identity())
                .map(job -> job.id().local() + job.token())
                .collect(Collectors.toSet());
        leasedJobs.forEach((localId, leased) -> {
            if (!localClaims.contains(localId + leased.token())) {
                reports.addReport(AttemptReport.unknown(new JobId(queue, localId), leased.token()));
            }
        });
    }

    private @Nullable Outcome findStopReason(ClaimedJob job) {
        WorkerSession.LeasedJob leased = leasedJobs.get(job.id().local());
        if (leased == null || !leased.token().equals(job.token())) {
            return LEASE_LOST;
        }
        return leased.cancelled() ? new Outcome.Cancelled() : null;
    }
}

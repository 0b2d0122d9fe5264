package dev.windlass.worker.internal.consume;

import dev.windlass.spi.worker.AckAndClaimRequest;
import dev.windlass.spi.worker.ClaimedJob;
import java.util.List;

/**
 * What a worker believes about a queue, from the queue's last reply.
 *
 * @param idle the queue had no more jobs, and will notify this worker when it has
 * @param grantsPrefetch the queue returned more jobs than the worker had permits for
 * @param hasSuspects a job is waiting that needs the worker's suspect permit
 * @param hasLargeJobs the next job probably needs the budget for large records
 */
record QueueHints(boolean idle, boolean grantsPrefetch, boolean hasSuspects, boolean hasLargeJobs) {
    static final QueueHints INITIAL = new QueueHints(true, false, false, false);

    QueueHints afterReply(AckAndClaimRequest request, AckAndClaimRequest.Response reply) {
        List<ClaimedJob> jobs = reply.jobs();
        boolean anySuspect = false;
        boolean anyLarge = false;
        for (ClaimedJob job : jobs) {
            anySuspect |= job.suspect();
            anyLarge |= SharedLimits.isLarge(job);
        }
        // A queue limit has withheld the suspect, so an immediate second request would be a busy loop.
        boolean suspectWithheld = request.suspect() && !anySuspect;
        // A queue that has claimable jobs returns none if the first exceeds the request's maxBytes.
        boolean firstJobTooLarge = reply.claimable() && request.permits() > 0;
        return new QueueHints(
                reply.idle(),
                jobs.size() > request.permits(),
                reply.suspects() && !suspectWithheld,
                jobs.isEmpty() ? hasLargeJobs || firstJobTooLarge : anyLarge);
    }
}

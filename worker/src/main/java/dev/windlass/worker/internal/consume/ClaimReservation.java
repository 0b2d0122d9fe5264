package dev.windlass.worker.internal.consume;

import dev.windlass.spi.worker.ClaimedJob;
import dev.windlass.spi.worker.WorkerStore;
import dev.windlass.worker.internal.consume.ClaimPlanner.Blocker;
import dev.windlass.worker.internal.consume.ClaimPlanner.Capacity;
import dev.windlass.worker.internal.consume.ClaimPlanner.Plan;
import java.util.List;

/** One queue's use of the {@link SharedLimits}: what its call in flight has reserved, and where it is waiting. */
final class ClaimReservation {
    private final SharedLimits limits;
    private final FairLimiter permits;
    private final Runnable waiter;
    private int reservedPermits;
    private long reservedSmallBytes;
    private long reservedLargeBytes;
    private boolean reservedSuspectPermit;

    /** The permits of attempts that have just ended. This queue's prefetched jobs get them before other queues do. */
    private int recycledPermits;

    /** {@code waiter} runs when a limit that the queue waits for has capacity again. */
    ClaimReservation(SharedLimits limits, boolean blocking, Runnable waiter) {
        this.limits = limits;
        this.permits = blocking ? limits.blockingPermits() : new FairLimiter(Integer.MAX_VALUE, 1);
        this.waiter = waiter;
    }

    Capacity getCapacity() {
        return new Capacity(
                permits.getAvailableUnits(waiter),
                permits.hasOtherWaiters(waiter),
                limits.suspectPermit().getAvailableUnits(waiter) > 0,
                limits.smallRecordBytes().getAvailableUnits(waiter),
                limits.largeRecordBytes().getAvailableUnits(waiter) > 0);
    }

    /**
     * Reserves what the plan requests, and queues at the limit that blocks it.
     *
     * @param prefetchedJobsAwaitPermits keeps the queue's position among the waiters for permits
     */
    void applyPlan(Plan plan, boolean prefetchedJobsAwaitPermits) {
        reservedPermits = plan.permits();
        reservedSmallBytes = (long) (plan.permits() + plan.prefetch()) * WorkerStore.MAX_SMALL_RECORD_BYTES;
        reservedLargeBytes = plan.largeRecords() ? SharedLimits.MAX_CLAIM_BYTES : 0;
        reservedSuspectPermit = plan.suspect();
        permits.acquire(reservedPermits);
        limits.smallRecordBytes().acquire(reservedSmallBytes);
        limits.largeRecordBytes().acquire(reservedLargeBytes);
        limits.suspectPermit().acquire(reservedSuspectPermit ? 1 : 0);

        updateWaiter(limits.largeRecordBytes(), Blocker.LARGE_RECORD_BYTES, plan.blocker());
        updateWaiter(limits.smallRecordBytes(), Blocker.SMALL_RECORD_BYTES, plan.blocker());
        if (!prefetchedJobsAwaitPermits) {
            updateWaiter(permits, Blocker.PERMITS, plan.blocker());
        }
        if (plan.awaitsSuspectPermit()) {
            limits.suspectPermit().addWaiter(waiter);
        } else {
            limits.suspectPermit().removeWaiter(waiter);
        }
    }

    private void updateWaiter(FairLimiter limiter, Blocker limit, Blocker blocker) {
        if (blocker == limit) {
            limiter.addWaiter(waiter);
        } else if (blocker == Blocker.NONE || blocker.compareTo(limit) < 0) {
            limiter.removeWaiter(waiter);
        }
    }

    /** The request's bound on large records. A suspect may have any size, and only one is claimed at a time. */
    int getMaxClaimBytes() {
        return reservedLargeBytes > 0 || reservedSuspectPermit ? SharedLimits.MAX_CLAIM_BYTES : 0;
    }

    /**
     * Replaces the reservation with what the claimed jobs use.
     *
     * @return how many of the first jobs have a permit
     */
    int commitClaim(List<ClaimedJob> jobs, boolean mayStart) {
        jobs.forEach(limits::chargeRecord);
        int usedPermits = mayStart ? Math.min(reservedPermits, jobs.size()) : 0;
        reservedPermits -= usedPermits;
        releasePermitsAndSmallBytes();
        limits.largeRecordBytes().release(reservedLargeBytes);
        reservedLargeBytes = 0;
        if (reservedSuspectPermit && jobs.stream().noneMatch(ClaimedJob::suspect)) {
            limits.suspectPermit().release(1);
        }
        reservedSuspectPermit = false;
        return usedPermits;
    }

    /**
     * Lets other queues proceed while this queue's call is failing, as when one node of a cluster is down. The bytes for
     * large records stay reserved: after an outage, the retries of all queues are answered at the same moment.
     */
    void releaseAfterFailure() {
        releasePermitsAndSmallBytes();
        List.of(permits, limits.suspectPermit(), limits.smallRecordBytes(), limits.largeRecordBytes())
                .forEach(limiter -> limiter.removeWaiter(waiter));
    }

    private void releasePermitsAndSmallBytes() {
        permits.release(reservedPermits);
        limits.smallRecordBytes().release(reservedSmallBytes);
        reservedPermits = 0;
        reservedSmallBytes = 0;
    }

    void recyclePermit() {
        recycledPermits++;
    }

    /** Returns how many prefetched jobs may start, and releases the recycled permits that they do not need. */
    int acquirePermits(int requestedPermits) {
        int reusedPermits = Math.min(requestedPermits, recycledPermits);
        permits.release(recycledPermits - reusedPermits);
        recycledPermits = 0;
        int missingPermits = requestedPermits - reusedPermits;
        return reusedPermits + (missingPermits > 0 ? permits.tryAcquireUnits(missingPermits, waiter) : 0);
    }
}

package dev.windlass.worker.internal.consume;

import static dev.windlass.spi.worker.WorkerStore.BATCH_SIZE;

/** Decides whether a queue's consumer calls Redis now, and how many jobs it asks for. It is pure. */
final class ClaimPlanner {
    /**
     * One consumer's state.
     *
     * @param expectedRunNanos how long a job is expected to use its permit
     * @param callRequired a poll, a drain or a doubtful lease needs a call, even with nothing to report or claim
     * @param reportsFirst the report backlog has to shrink before any job is claimed
     */
    record State(
            int concurrency,
            int runningCount,
            int prefetchedCount,
            int reportCount,
            long expectedRunNanos,
            boolean callRequired,
            boolean reportsFirst,
            boolean draining,
            boolean mayHaveJobs,
            QueueHints hints) {}

    /**
     * What the worker's shared limits offer the consumer now.
     *
     * @param permitsContended other queues are waiting for permits
     * @param smallRecordCount how many small records fit their budget
     * @param largeRecords one claim of large records fits its budget
     */
    record Capacity(
            int permits, boolean permitsContended, boolean suspectPermit, int smallRecordCount, boolean largeRecords) {}

    /**
     * The first shared limit that keeps the consumer from claiming. The consumer keeps its position at the limits that are
     * declared earlier, and gives it up at the later ones: this fixed order prevents a livelock between waiting queues.
     */
    enum Blocker {
        LARGE_RECORD_BYTES,
        SMALL_RECORD_BYTES,
        PERMITS,
        NONE
    }

    /**
     * The decision. Without {@code call}, nothing is requested.
     *
     * @param permits how many of the requested jobs can start at once
     * @param prefetch how many more jobs are requested, to start within a few milliseconds
     * @param suspect a suspect is requested
     * @param largeRecords the claim reserves a unit of the budget for large records
     * @param awaitsSuspectPermit the consumer has to be woken when the suspect permit is free
     */
    record Plan(
            boolean call,
            int permits,
            int prefetch,
            boolean suspect,
            boolean largeRecords,
            boolean awaitsSuspectPermit,
            Blocker blocker) {
        static final Plan NO_CALL = new Plan(false, 0, 0, false, false, false, Blocker.NONE);
    }

    private ClaimPlanner() {}

    static Plan planCall(State state, Capacity capacity) {
        QueueHints hints = state.hints();
        int prefetchTarget = state.draining() ? 0 : getPrefetchTarget(state, state.concurrency());
        int freePermits = state.draining() || state.prefetchedCount() > 0
                ? 0
                : Math.min(state.concurrency() - state.runningCount(), BATCH_SIZE);
        // While many prefetched jobs remain, a delay makes the next batch of reports larger and costs no throughput.
        boolean bufferLow = state.prefetchedCount() <= prefetchTarget / 2;
        boolean mustCall = state.callRequired() || state.reportCount() >= (bufferLow ? 1 : BATCH_SIZE);
        boolean needsSuspectPermit = hints.hasSuspects() && freePermits > 0;
        boolean awaitsSuspectPermit = needsSuspectPermit && !capacity.suspectPermit();
        boolean suspect = needsSuspectPermit && capacity.suspectPermit();
        int requestedPermits = state.mayHaveJobs() || suspect || mustCall ? freePermits : 0;
        Blocker blocker = requestedPermits == 0 ? Blocker.NONE : findBlocker(hints, capacity);

        // A call that is made anyway asks for small jobs, since the next job may be small after all.
        boolean recordsFit = !hints.hasLargeJobs() || capacity.largeRecords() || mustCall;
        int maxJobCount = recordsFit && !state.reportsFirst() ? Math.min(capacity.smallRecordCount(), BATCH_SIZE) : 0;
        int permits = Math.min(Math.min(requestedPermits, capacity.permits()), maxJobCount);

        // Where queues compete for permits, a queue's quantum is a few milliseconds of work for the permits that it
        // got.
        boolean competing = permits < freePermits || capacity.permitsContended();
        int bufferSize = competing ? Math.min(prefetchTarget, getPrefetchTarget(state, permits)) : prefetchTarget;
        // An idle queue has no backlog to prefetch, and the reserved bytes would be withheld from other queues.
        int prefetch = hints.idle() ? 0 : Math.clamp(bufferSize - state.prefetchedCount(), 0, maxJobCount - permits);
        boolean refillsBuffer = prefetch > 0 && bufferLow && hints.grantsPrefetch();

        if (!mustCall && permits == 0 && !refillsBuffer) {
            return new Plan(state.reportsFirst(), 0, 0, false, false, awaitsSuspectPermit, blocker);
        }
        boolean largeRecords = hints.hasLargeJobs() && capacity.largeRecords() && permits + prefetch > 0;
        return new Plan(true, permits, prefetch, suspect && permits > 0, largeRecords, awaitsSuspectPermit, blocker);
    }

    private static Blocker findBlocker(QueueHints hints, Capacity capacity) {
        if (hints.hasLargeJobs() && !capacity.largeRecords()) {
            return Blocker.LARGE_RECORD_BYTES;
        }
        if (capacity.smallRecordCount() == 0) {
            return Blocker.SMALL_RECORD_BYTES;
        }
        return capacity.permits() == 0 ? Blocker.PERMITS : Blocker.NONE;
    }

    private static int getPrefetchTarget(State state, int permits) {
        return PrefetchEstimator.getTarget(permits, state.expectedRunNanos());
    }
}

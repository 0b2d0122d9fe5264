package dev.windlass.worker.internal.consume;

import dev.windlass.spi.worker.AckAndClaimRequest;
import dev.windlass.spi.worker.ClaimedJob;
import dev.windlass.spi.worker.WorkerStore;

/**
 * The limits that apply to all of a worker's queues together. Small and large records have separate budgets, so that
 * long-running large jobs cannot block the queues of small ones.
 *
 * @param blockingPermits one for each blocking handler that is running
 * @param suspectPermit the single permit for a job that may be crashing its workers, so that a crash identifies the job
 * @param smallRecordBytes one unit is the largest small record
 * @param largeRecordBytes one unit is {@link #MAX_CLAIM_BYTES}
 */
record SharedLimits(
        FairLimiter blockingPermits,
        FairLimiter suspectPermit,
        FairLimiter smallRecordBytes,
        FairLimiter largeRecordBytes) {
    /** The bound on the large records of one claim. It fits the largest payload with the largest header. */
    static final int MAX_CLAIM_BYTES = AckAndClaimRequest.MAX_RECORD_BYTES;

    static SharedLimits create(int maxConcurrency, long maxHeapBytes) {
        // A running job takes several times its record's size: the record, the decoded payload and the collector's
        // padding.
        return new SharedLimits(
                new FairLimiter(maxConcurrency, 1),
                new FairLimiter(1, 1),
                new FairLimiter(maxHeapBytes / 10, WorkerStore.MAX_SMALL_RECORD_BYTES),
                new FairLimiter(maxHeapBytes / 8, MAX_CLAIM_BYTES));
    }

    static boolean isLarge(ClaimedJob job) {
        return getRecordBytes(job) > WorkerStore.MAX_SMALL_RECORD_BYTES;
    }

    /** Counts a claimed job's record against its budget, until {@link #releaseRecord}. */
    void chargeRecord(ClaimedJob job) {
        getBudget(job).acquire(getRecordBytes(job));
    }

    void releaseRecord(ClaimedJob job) {
        getBudget(job).release(getRecordBytes(job));
    }

    private FairLimiter getBudget(ClaimedJob job) {
        return isLarge(job) ? largeRecordBytes : smallRecordBytes;
    }

    private static int getRecordBytes(ClaimedJob job) {
        var record = job.record();
        return record == null ? 0 : record.header().length + record.payload().length;
    }
}

package dev.windlass.worker.internal.consume;

import dev.windlass.spi.worker.WorkerStore;
import java.util.concurrent.TimeUnit;

/** Estimates how many jobs to claim beyond the free permits: as many as will start within a few milliseconds. */
final class PrefetchEstimator {
    private static final long HORIZON_NANOS = TimeUnit.MILLISECONDS.toNanos(5);
    private static final long LONG_JOB_NANOS = TimeUnit.MILLISECONDS.toNanos(20);
    private static final long INITIAL_RUN_NANOS = 2 * LONG_JOB_NANOS;
    private static final int MAX_TARGET = 2 * WorkerStore.BATCH_SIZE;

    private long expectedRunNanos = INITIAL_RUN_NANOS;

    /** Adds a sample to the moving average. The sample is capped, so that one outlier has a bounded effect. */
    void recordRunTime(long runNanos) {
        expectedRunNanos += (Math.min(runNanos, 8 * LONG_JOB_NANOS) - expectedRunNanos) / 8;
    }

    /** Stops prefetching until jobs have proved short again. */
    void reset() {
        expectedRunNanos = INITIAL_RUN_NANOS;
    }

    long expectedRunNanos() {
        return expectedRunNanos;
    }

    static int getTarget(int permits, long expectedRunNanos) {
        return expectedRunNanos > LONG_JOB_NANOS
                ? 0
                : (int) Math.min(MAX_TARGET, permits * HORIZON_NANOS / Math.max(expectedRunNanos, 1));
    }
}

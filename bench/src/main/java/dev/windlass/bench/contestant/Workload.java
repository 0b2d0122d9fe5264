package dev.windlass.bench.contestant;

/**
 * A request of the "ordinary work" suite. Every job has a 500-byte payload, an idempotency key and a result.
 *
 * @param skewed whether a queue's share of the jobs is inversely proportional to its rank (Zipf), instead of equal
 * @param jobsPerSecond the fixed enqueue rate of one producer, or 0 for 64 producers at their maximum rate
 */
public record Workload(
        Operation operation, int jobCount, int queueCount, boolean skewed, Kind kind, int jobsPerSecond) {

    /** {@code START} and {@code STOP} apply to the worker. {@code RUN} enqueues the jobs and awaits the last handler. */
    public enum Operation {
        START,
        RUN,
        STOP
    }

    /** What a job has in addition: nothing, one of 997 groups, or three steps. */
    public enum Kind {
        PLAIN,
        GROUPS,
        STEPS
    }

    private static final double GOLDEN_RATIO_FRACTION = 0.6180339887498949;

    public static Workload of(int queueCount, boolean skewed, Kind kind, int jobsPerSecond) {
        return new Workload(Operation.START, 0, queueCount, skewed, kind, jobsPerSecond);
    }

    public Workload toRequest(Operation operation, int jobCount) {
        return new Workload(operation, jobCount, queueCount, skewed, kind, jobsPerSecond);
    }

    /** Deterministic, so that every contestant gets the same distribution. */
    int getQueueIndex(long sequence) {
        return skewed
                ? (int) Math.pow(queueCount + 1, (sequence * GOLDEN_RATIO_FRACTION) % 1) - 1
                : (int) (sequence % queueCount);
    }
}

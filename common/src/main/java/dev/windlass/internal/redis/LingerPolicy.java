package dev.windlass.internal.redis;

/**
 * Decides whether the next call waits for the callers of the previous one. Blocking callers that send again at once split
 * into two groups, each waiting for the other's call. That halves their throughput if a call is mostly latency, as with a
 * distant Redis or one that syncs to disk. If a call is mostly work, the split is better, since Redis and the callers then
 * run in parallel. The shortest recent call shows the latency.
 */
final class LingerPolicy {
    private static final long MIN_LATENCY_NANOS = 400_000;
    private static final long MAX_LINGER_NANOS = 2_000_000;
    private static final int MIN_ITEM_COUNT = 8;

    private static final int CALLS_PER_PROBE = 32;

    /** With each longer call the estimate grows by this fraction, so that it follows a rise in latency. */
    private static final double LATENCY_GROWTH = 1.0 / 256;

    private double latencyNanos = Double.POSITIVE_INFINITY;
    private int lingerCount;

    /** Whether the next call should carry one item only. Lingering makes every call large, which would hide a low latency. */
    boolean isProbeDue() {
        return lingerCount == CALLS_PER_PROBE;
    }

    /** Returns how long to wait for as many items again, or zero. */
    long recordCall(int itemCount, long elapsedNanos) {
        latencyNanos = Math.min((double) elapsedNanos, latencyNanos * (1 + LATENCY_GROWTH));
        if (isProbeDue()) {
            lingerCount = 0;
        }
        if (itemCount < MIN_ITEM_COUNT || latencyNanos < MIN_LATENCY_NANOS) {
            return 0;
        }
        lingerCount++;
        return isProbeDue() ? 0 : Math.min(elapsedNanos / 2, MAX_LINGER_NANOS);
    }
}

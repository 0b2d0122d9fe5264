package dev.windlass.worker.internal.consume;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.SequencedMap;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.LongSupplier;

/**
 * Limits how often a busy worker calls queues that it has emptied. Most of Redis's cost for such a call is fixed, so a short
 * delay, in which a few jobs and reports accumulate, lowers the cost per job several times. A worker that is calling few
 * queues, or calling them rarely, is never delayed. Used on the loop only.
 */
final class CallPacer {
    static final long MAX_DELAY_NANOS = MILLISECONDS.toNanos(200);
    static final long NANOS_PER_CALL = MICROSECONDS.toNanos(1000);

    /** A call's round trip grows with Redis's load, so this limit keeps the delay short while Redis has spare capacity. */
    static final int MAX_DELAY_IN_ROUND_TRIPS = 8;

    /** The calls that may be made without delay after a pause. Delayed calls are released this many at a time, to share a script call. */
    static final int BURST_SIZE = 16;

    static final int MIN_ACTIVE_QUEUES = 4;

    private final LongSupplier nanoTime;
    private final BiConsumer<Duration, Runnable> timer;
    private final SequencedMap<Runnable, Long> waitStartByWaiter = new LinkedHashMap<>();
    private final Set<Runnable> releasedWaiters = new HashSet<>();

    /** The time at which the calls made so far have been paid for, at {@link #NANOS_PER_CALL} each. */
    private long paidAtNanos;

    /** The latest distinct callers, oldest first, with the time of each one's latest call. */
    private final SequencedMap<Runnable, Long> recentCallers = new LinkedHashMap<>();

    private long roundTripNanos;

    CallPacer(LongSupplier nanoTime, BiConsumer<Duration, Runnable> timer) {
        this.nanoTime = nanoTime;
        this.timer = timer;
        paidAtNanos = nanoTime.getAsLong();
    }

    /** Returns whether a queue may be called now. If not, {@code waiter} runs when it may, within {@link #MAX_DELAY_NANOS}. */
    boolean tryAcquire(Runnable waiter) {
        if (releasedWaiters.remove(waiter)) {
            return true;
        }
        long nowNanos = nanoTime.getAsLong();
        boolean withinBurst = paidAtNanos - nowNanos < BURST_SIZE * NANOS_PER_CALL;
        boolean manyQueuesActive = recordCaller(waiter, nowNanos);
        if (waitStartByWaiter.isEmpty() && (withinBurst || !manyQueuesActive)) {
            chargeCall(nowNanos);
            return true;
        }
        if (waitStartByWaiter.putIfAbsent(waiter, nowNanos) == null && waitStartByWaiter.size() == 1) {
            scheduleRelease(nowNanos);
        }
        return false;
    }

    Duration getMaxDelay() {
        return Duration.ofNanos(Math.min(MAX_DELAY_IN_ROUND_TRIPS * roundTripNanos, MAX_DELAY_NANOS));
    }

    /** Updates the moving average of the round trip with one call's duration. */
    void recordRoundTrip(long nanos) {
        roundTripNanos += (Math.min(nanos, MAX_DELAY_NANOS) - roundTripNanos) / 64;
    }

    /** Returns whether {@link #MIN_ACTIVE_QUEUES} queues have called within the duration of one burst. */
    private boolean recordCaller(Runnable caller, long nowNanos) {
        recentCallers.putLast(caller, nowNanos);
        if (recentCallers.size() > MIN_ACTIVE_QUEUES) {
            recentCallers.pollFirstEntry();
        }
        return recentCallers.size() == MIN_ACTIVE_QUEUES
                && nowNanos - recentCallers.firstEntry().getValue() < BURST_SIZE * NANOS_PER_CALL;
    }

    /** The debt is capped, so that calls that could not be delayed do not delay later calls. */
    private void chargeCall(long nowNanos) {
        paidAtNanos = nowNanos
                + Math.clamp(
                        paidAtNanos - nowNanos + NANOS_PER_CALL,
                        NANOS_PER_CALL,
                        BURST_SIZE * NANOS_PER_CALL + NANOS_PER_CALL);
    }

    private void scheduleRelease(long nowNanos) {
        long untilTimeoutNanos =
                waitStartByWaiter.firstEntry().getValue() + getMaxDelay().toNanos() - nowNanos;
        timer.accept(Duration.ofNanos(Math.min(paidAtNanos - nowNanos, untilTimeoutNanos)), this::releaseWaiters);
    }

    private void releaseWaiters() {
        long nowNanos = nanoTime.getAsLong();
        for (int i = 0; i < BURST_SIZE && !waitStartByWaiter.isEmpty(); i++) {
            Runnable waiter = waitStartByWaiter.pollFirstEntry().getKey();
            chargeCall(nowNanos);
            releasedWaiters.add(waiter);
            waiter.run();
        }
        if (!waitStartByWaiter.isEmpty()) {
            scheduleRelease(nowNanos);
        }
    }
}

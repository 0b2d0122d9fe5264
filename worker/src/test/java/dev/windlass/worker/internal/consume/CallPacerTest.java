package dev.windlass.worker.internal.consume;

import static dev.windlass.worker.internal.consume.CallPacer.MAX_DELAY_NANOS;
import static dev.windlass.worker.internal.consume.CallPacer.NANOS_PER_CALL;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Comparator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CallPacerTest {
    private static final long SECOND_NANOS = 1_000_000_000;

    private record Event(long dueNanos, Runnable task) {}

    private final Queue<Event> events = new PriorityQueue<>(Comparator.comparingLong(Event::dueNanos));
    private final LongSummaryStatistics delayNanos = new LongSummaryStatistics();
    private long nowNanos;
    private long roundTripNanos = MAX_DELAY_NANOS;
    private final CallPacer pacer =
            new CallPacer(() -> nowNanos, (delay, task) -> schedule(Math.max(0, delay.toNanos()), task));

    /** A queue that requests its next call a fixed time after each call. */
    private final class Caller implements Runnable {
        final long intervalNanos;
        long requestedAtNanos;

        Caller(long intervalNanos) {
            this.intervalNanos = intervalNanos;
        }

        void requestCall() {
            requestedAtNanos = nowNanos;
            run();
        }

        @Override
        public void run() {
            if (pacer.tryAcquire(this)) {
                pacer.recordRoundTrip(roundTripNanos);
                delayNanos.accept(nowNanos - requestedAtNanos);
                schedule(intervalNanos, this::requestCall);
            }
        }
    }

    private void schedule(long afterNanos, Runnable task) {
        events.add(new Event(nowNanos + afterNanos, task));
    }

    private void simulateOneSecond(int queueCount, long intervalNanos) {
        IntStream.range(0, 1000).forEach(_ -> pacer.recordRoundTrip(roundTripNanos));
        List<Caller> callers = Stream.generate(() -> new Caller(intervalNanos))
                .limit(queueCount)
                .toList();
        for (int i = 0; i < queueCount; i++) {
            schedule(i * intervalNanos / queueCount, callers.get(i)::requestCall);
        }
        while (nowNanos < SECOND_NANOS) {
            Event event = events.remove();
            nowNanos = event.dueNanos();
            event.task().run();
        }
    }

    @Test
    void neverDelaysAFewQueuesHoweverOftenTheyCall() {
        simulateOneSecond(CallPacer.MIN_ACTIVE_QUEUES - 1, 50_000);

        assertThat(delayNanos.getMax()).isZero();
    }

    @Test
    void neverDelaysManyQueuesThatCallRarely() {
        simulateOneSecond(500, 1000 * NANOS_PER_CALL);

        assertThat(delayNanos.getMax()).isZero();
    }

    @Test
    void limitsTheCallRateOfBusyQueues() {
        simulateOneSecond(40, 100_000);

        assertThat(delayNanos.getCount())
                .isBetween(SECOND_NANOS / NANOS_PER_CALL * 8 / 10, SECOND_NANOS / NANOS_PER_CALL * 12 / 10);
    }

    @Test
    void delaysNoCallBeyondTheMaximum() {
        simulateOneSecond(500, 100_000);

        assertThat(delayNanos.getMax()).isBetween(1L, MAX_DELAY_NANOS);
    }

    @Test
    void keepsTheDelayShortWhileRedisRespondsQuickly() {
        roundTripNanos = 300_000;

        simulateOneSecond(40, 100_000);

        assertThat(delayNanos.getMax()).isBetween(1L, CallPacer.MAX_DELAY_IN_ROUND_TRIPS * roundTripNanos);
    }
}

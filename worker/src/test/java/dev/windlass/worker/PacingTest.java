package dev.windlass.worker;

import dev.windlass.job.NewJob;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PacingTest extends Rig {
    private static final int QUEUE_COUNT = 100;

    /** With this lease, only a notification or the worker's own poll can make it call a queue. */
    private static final Duration LONG_LEASE = Duration.ofHours(1);

    /** Shorter than the interval at which a worker polls all its queues anyway. */
    private static final Duration MAX_WAIT = Duration.ofSeconds(20);

    @Test
    void aWorkerWhoseCallsWereDelayedFindsNewJobsWhileItsHandlersRun() {
        CountDownLatch testEnded = new CountDownLatch(1);
        AtomicInteger startCount = new AtomicInteger();
        WorkerBuilder builder = Worker.on(windlass).lease(LONG_LEASE);
        IntStream.range(0, QUEUE_COUNT)
                .forEach(index -> builder.handle("queue-" + index, Integer.class, (_, _) -> {
                    startCount.incrementAndGet();
                    testEnded.await();
                }));
        start(builder);

        try {
            for (int round = 1; round <= 4; round++) {
                int expectedCount = round * QUEUE_COUNT;
                enqueue(QUEUE_COUNT, index -> NewJob.of("queue-" + index, index));
                awaitWithTimeout().atMost(MAX_WAIT).until(startCount::get, count -> count == expectedCount);
            }
        } finally {
            testEnded.countDown();
        }
    }
}

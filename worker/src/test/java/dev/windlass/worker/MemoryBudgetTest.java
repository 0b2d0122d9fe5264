package dev.windlass.worker;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.job.JobState;
import dev.windlass.job.NewJob;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

/** The worker has a heap of 40 MiB, so 5 MiB for large records and 4 MiB for small records. */
class MemoryBudgetTest extends Rig {
    private static final String LARGE_PAYLOAD = "x".repeat(1_000_000);
    private static final String SMALL_PAYLOAD = "x".repeat(4000);

    private final CountDownLatch handlerGate = new CountDownLatch(1);

    private Worker startWithBlockedQueues(int queueCount, int jobsPerQueue, String payload) {
        WorkerBuilder builder = Worker.on(windlass).maxHeapBytes(40 << 20).handle(Mail.class, (_, _) -> {});
        for (int index : upTo(queueCount)) {
            enqueue(jobsPerQueue, _ -> NewJob.of("q" + index, payload));
            builder.handle("q" + index, String.class, (_, _) -> handlerGate.await());
        }
        return start(builder);
    }

    private static void awaitStableRunningCount(Worker worker, int min, int max) {
        awaitWithTimeout()
                .during(ofMillis(300))
                .until(() -> worker.info().running(), count -> count >= min && count <= max);
    }

    private void releaseAndAwaitSuccesses(int queueCount, int jobsPerQueue) {
        handlerGate.countDown();
        for (int index : upTo(queueCount)) {
            awaitWithTimeout()
                    .until(() -> windlass.queues().get("q" + index).totals().succeeded() == jobsPerQueue);
        }
    }

    @Test
    void largeJobsOfAllQueuesShareOneBudget() {
        Worker worker = startWithBlockedQueues(8, 2, LARGE_PAYLOAD);

        awaitStableRunningCount(worker, 4, 5);

        releaseAndAwaitSuccesses(8, 2);
    }

    @Test
    void smallJobsOfAllQueuesShareOneBudget() {
        Worker worker = startWithBlockedQueues(15, 100, SMALL_PAYLOAD);

        awaitStableRunningCount(worker, 1040, (4 << 20) / SMALL_PAYLOAD.length());

        releaseAndAwaitSuccesses(15, 100);
    }

    @Test
    void smallJobsRunWhileLargeJobsExhaustTheirBudget() {
        awaitStableRunningCount(startWithBlockedQueues(1, 7, LARGE_PAYLOAD), 4, 5);

        assertThat(ended(enqueue()).state()).isEqualTo(JobState.SUCCEEDED);

        releaseAndAwaitSuccesses(1, 7);
    }
}

package dev.windlass.worker;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.job.JobState;
import dev.windlass.job.NewJob;
import dev.windlass.worker.handler.Attempt;
import java.lang.management.ManagementFactory;
import java.util.concurrent.CountDownLatch;
import jdk.management.VirtualThreadSchedulerMXBean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

@Isolated("It occupies every carrier thread of the JVM")
class CpuBoundHandlerTest extends Rig {
    private final VirtualThreadSchedulerMXBean scheduler =
            ManagementFactory.getPlatformMXBean(VirtualThreadSchedulerMXBean.class);
    private final int carrierCount = scheduler.getParallelism();

    private static void spinUntilStopped(Attempt attempt) {
        while (!attempt.stopRequested()) {
            Thread.onSpinWait();
        }
    }

    @Test
    void otherJobsRunWhileComputingHandlersOccupyEveryCarrier() throws Exception {
        CountDownLatch spinning = new CountDownLatch(carrierCount);
        var spinnerIds = enqueue(carrierCount, index -> NewJob.of("compute", index));
        start(Worker.on(windlass)
                .handle(Mail.class, (_, _) -> {})
                .handle(
                        "compute",
                        Integer.class,
                        (_, attempt) -> {
                            spinning.countDown();
                            spinUntilStopped(attempt);
                        },
                        o -> o.concurrency(carrierCount)));
        awaitLatch(spinning);

        assertThat(ended(enqueue()).state()).isEqualTo(JobState.SUCCEEDED);

        spinnerIds.forEach(windlass.jobs()::cancel);
        awaitWithTimeout().until(() -> scheduler.getParallelism() == carrierCount);
    }

    @Test
    void everyComputingHandlerTimesOut() {
        var ids = enqueue(
                2 * carrierCount,
                index -> new Mail(index).with(o -> o.maxAttempts(1).timeout(ofMillis(200))));

        start((_, attempt) -> spinUntilStopped(attempt));

        ids.forEach(id -> assertThat(outcomes(ended(id))).containsExactly("timed-out"));
    }
}

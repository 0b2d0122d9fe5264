package dev.windlass.worker;

import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.job.Erasure;
import dev.windlass.job.JobFilter;
import dev.windlass.job.JobState;
import dev.windlass.job.NewJob;
import dev.windlass.job.Signal;
import dev.windlass.testing.RawQueue;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class WorkflowErasureTest extends Rig {
    private static final String TAG = "customer-42";

    @Test
    void erasesASuspendedParentWithItsChildrenAndSignals() {
        start((_, attempt) -> {
            attempt.compensate("refund", NewJob.of("refund", "ada"));
            attempt.spawnAll("parts", List.of(NewJob.of("part", 1), NewJob.of("part", 2)))
                    .join();
        });
        String id = enqueue(options -> options.tags(TAG));
        awaitWithTimeout()
                .until(() -> job(id).state() == JobState.SUSPENDED
                        && windlass.jobs().stream(JobFilter.ANY).count() == 3);
        windlass.jobs().signal(id, Signal.of("note", "ada"));

        Erasure erasure = windlass.jobs().erase(TAG);

        assertThat(erasure.queues()).isEqualTo(Map.of("mail", 1L, "part", 2L));
        assertThat(windlass.jobs().stream(JobFilter.ANY)).isEmpty();
        assertThat(RawQueue.read(windlass, "mail").leftovers())
                .doesNotContain("records", "status", "notes", "outboxEntries");
    }

    @Test
    void stopsARunningHandler() throws InterruptedException {
        CountDownLatch started = new CountDownLatch(1);
        start((_, attempt) -> {
            attempt.step("address", String.class, () -> "ada");
            started.countDown();
            Thread.sleep(ofHours(1));
        });
        enqueue(options -> options.tags(TAG));
        started.await();

        Erasure erasure = windlass.jobs().erase(TAG);

        assertThat(erasure.states()).isEqualTo(Map.of("running", 1L));
        assertThat(erasure.stillRunning()).isZero();
        assertThat(RawQueue.read(windlass, "mail").leftovers()).doesNotContain("records", "status", "notes");
    }
}

package dev.windlass.worker;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.Windlass;
import dev.windlass.flow.Flow;
import dev.windlass.job.Enqueued;
import dev.windlass.job.JobState;
import dev.windlass.job.NewJob;
import dev.windlass.json.JsonText;
import dev.windlass.queue.WorkerInfo;
import dev.windlass.testing.Namespace;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class FlowWorkerTest {
    private static final Flow EMPTY_BATCH_FLOW = Flow.of("f").addAll("batch", List.of());

    /** Shorter than the fallback poll, so a test passes only through the notification or the check at start-up. */
    private static final Duration TIMEOUT = ofSeconds(25);

    @RegisterExtension
    final Namespace namespace = new Namespace();

    private final Windlass windlass = namespace.connect();

    private JobState awaitState(Enqueued job) {
        return windlass.jobs().await(job.id(), TIMEOUT).orElseThrow().state();
    }

    @Test
    void runsAFlowThatWasEnqueuedBeforeItStarted() {
        Enqueued flow = windlass.enqueue(EMPTY_BATCH_FLOW);

        namespace.closeLater(FlowWorker.start(windlass));

        assertThat(flow.warning()).isNull();
        assertThat(awaitState(flow)).isEqualTo(JobState.SUCCEEDED);
    }

    @Test
    void runsOnlyFromTheFirstFlowUntilItsWorkerCloses() {
        try (Worker worker =
                Worker.on(windlass).handle("mail", JsonText.class, (_, _) -> {}).start()) {
            awaitState(windlass.enqueue(NewJob.of("mail", 1)));
            assertThat(windlass.queues().names()).containsExactly("mail");
            assertThat(windlass.workers().list())
                    .extracting(WorkerInfo::id)
                    .containsExactly(worker.info().id());

            assertThat(awaitState(namespace.connect().enqueue(EMPTY_BATCH_FLOW)))
                    .isEqualTo(JobState.SUCCEEDED);
        }

        assertThat(windlass.workers().list()).isEmpty();
    }
}

package dev.windlass.worker;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.windlass.Windlass;
import dev.windlass.job.NewJob;
import dev.windlass.series.Point;
import dev.windlass.series.Window;
import dev.windlass.testing.Namespace;
import java.time.Duration;
import java.util.Collections;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class WorkerSeriesTest {
    @RegisterExtension
    final Namespace namespace = new Namespace();

    private final Windlass windlass = namespace.connect();

    private long succeeded() {
        return windlass.series().chart("mail", Window.HOUR).points().stream()
                .mapToLong(Point::succeeded)
                .sum();
    }

    private Worker runThreeJobs(Duration lease) {
        Worker worker = Worker.on(windlass)
                .lease(lease)
                .handle("mail", Integer.class, (job, attempt) -> {})
                .start();
        namespace.closeLater(worker);
        windlass.enqueueAll(Collections.nCopies(3, NewJob.of("mail", 1)));
        await().atMost(ofSeconds(60))
                .until(() -> windlass.queues().get("mail").totals().succeeded() == 3);
        return worker;
    }

    @Test
    void attemptsReachTheChartsWithAHeartbeat() {
        runThreeJobs(ofSeconds(5));

        await().atMost(ofSeconds(60))
                .untilAsserted(() -> assertThat(succeeded()).isEqualTo(3));
    }

    @Test
    void theLastAttemptsReachTheChartsWhenTheWorkerDrains() {
        runThreeJobs(ofHours(1)).close();

        await().atMost(ofSeconds(60))
                .untilAsserted(() -> assertThat(succeeded()).isEqualTo(3));
    }
}

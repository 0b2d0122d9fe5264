package dev.windlass.topology;

import static dev.windlass.topology.Rig.patiently;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.Windlass;
import dev.windlass.audit.Change;
import dev.windlass.check.Finding;
import dev.windlass.job.Bulk;
import dev.windlass.job.Enqueued;
import dev.windlass.job.JobFilter;
import dev.windlass.job.JobState;
import dev.windlass.job.NewJob;
import dev.windlass.metrics.QueueMetrics;
import dev.windlass.queue.Rate;
import dev.windlass.schedule.Schedule;
import dev.windlass.scheduler.Scheduler;
import dev.windlass.series.Point;
import dev.windlass.series.Window;
import dev.windlass.testing.Namespace;
import dev.windlass.worker.Worker;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Uses each feature once. The queues a, b and c lie on different nodes of a cluster of three. */
final class Tour {
    private Tour() {}

    static void take(Namespace namespace, Windlass windlass, int primaries) {
        Worker worker = namespace.closeLater(Worker.on(windlass)
                .lease(ofSeconds(5))
                .subscribe("signed-up", "a", "b")
                .handle("a", String.class, (job, attempt) -> {
                    attempt.step("one", () -> attempt.log("done"));
                    attempt.result(job.length());
                })
                .handle(
                        "b",
                        String.class,
                        (job, attempt) -> {},
                        o -> o.settings(s -> s.groupMaxRunning(1).rateLimit(new Rate(1000, ofSeconds(1)))))
                .handle("c", String.class, (job, attempt) -> {
                    throw new IOException("no");
                })
                .start());
        namespace.closeLater(Scheduler.on(windlass).start());

        runJobs(windlass);
        fireSchedules(windlass);
        mendDeadJobs(windlass, primaries);
        assertThat(windlass.workers().list()).hasSize(1);
        worker.close();
        readFigures(windlass);
        windlass.queues().delete("a", true);
        assertThat(windlass.queues().names()).containsExactly("b", "c");
    }

    private static void runJobs(Windlass windlass) {
        List<Enqueued> jobs = new ArrayList<>(windlass.enqueueAll(Collections.nCopies(40, NewJob.of("a", "plain"))));
        jobs.add(windlass.enqueue(NewJob.of("a", "x".repeat(500_000))));
        jobs.add(windlass.enqueue(
                NewJob.of("a", "later"), o -> o.delay(ofMillis(50)).idempotencyKey("k")));
        jobs.add(windlass.enqueue(
                NewJob.of("b", "grouped"), o -> o.group("g").priority(1).uniqueKey("u")));
        patiently().until(() -> windlass.subscriptions().list().size() == 1);
        jobs.addAll(windlass.publish("signed-up", "ada"));

        assertThat(jobs)
                .hasSize(45)
                .allSatisfy(job -> assertThat(ending(windlass, job)).isEqualTo(JobState.SUCCEEDED));
        Enqueued unwanted = windlass.enqueue(NewJob.of("a", "never"), o -> o.delay(ofMinutes(5)));
        windlass.jobs().cancel(unwanted.id());
        assertThat(ending(windlass, unwanted)).isEqualTo(JobState.CANCELLED);
    }

    private static void fireSchedules(Windlass windlass) {
        for (String queue : List.of("a", "b")) {
            long before = windlass.queues().get(queue).totals().succeeded();
            windlass.schedules().set(Schedule.every("tick", ofMillis(100), NewJob.of(queue, "tick")));
            patiently().until(() -> windlass.queues().get(queue).totals().succeeded() > before);
        }
        windlass.schedules().delete("tick");
    }

    private static void mendDeadJobs(Windlass windlass, int primaries) {
        assertThat(ending(windlass, windlass.enqueue(NewJob.of("c", "doomed"), o -> o.maxAttempts(1))))
                .isEqualTo(JobState.DEAD);
        List<Finding> findings = windlass.checks().findings();
        assertThat(findings).anyMatch(finding -> "c".equals(finding.queue()));
        assertThat(findings)
                .filteredOn(finding -> finding.kind() == Finding.Kind.REDIS_DURABILITY)
                .hasSize(primaries);
        assertThat(windlass.dlq().summary(JobFilter.ANY)).hasSize(1);
        windlass.queues().pause("c");
        windlass.dlq().replay(JobFilter.ANY.queue("c"), Bulk.NOW);
        assertThat(windlass.audit().latest(100)).extracting(Change::target).contains("c");
    }

    private static void readFigures(Windlass windlass) {
        MeterRegistry meters = new SimpleMeterRegistry();
        new QueueMetrics(windlass.queues()).bindTo(meters);
        assertThat(meters.get("windlass.redis.up").gauge().value()).isOne();
        assertThat(meters.get("windlass.queue.jobs")
                        .tags("queue", "c", "state", "waiting")
                        .gauge()
                        .value())
                .isOne();
        patiently()
                .until(() -> windlass.series().chart(Window.HOUR).points().stream()
                                .mapToLong(Point::succeeded)
                                .sum()
                        >= 45);
    }

    private static JobState ending(Windlass windlass, Enqueued job) {
        return windlass.jobs().await(job.id(), ofMinutes(1)).orElseThrow().state();
    }
}

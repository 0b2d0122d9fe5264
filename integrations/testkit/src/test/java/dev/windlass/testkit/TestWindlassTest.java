package dev.windlass.testkit;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.windlass.Windlass;
import dev.windlass.cron.Cron;
import dev.windlass.job.AttemptInfo;
import dev.windlass.job.Job;
import dev.windlass.job.JobName;
import dev.windlass.job.JobQueue;
import dev.windlass.queue.Rate;
import dev.windlass.queue.WorkerInfo;
import dev.windlass.retry.Backoff;
import dev.windlass.worker.Worker;
import dev.windlass.worker.handler.Attempt;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class TestWindlassTest {
    @JobQueue("report")
    record Report(int number) implements Job {}

    @JobQueue("account")
    sealed interface AccountJob extends Job {}

    @JobName("open")
    record Open(int id) implements AccountJob {}

    @JobName("close")
    record Close(int id) implements AccountJob {}

    @RegisterExtension
    final TestWindlass test = new TestWindlass();

    private final Windlass windlass = test.client();
    private final Instant start = test.clock().instant();
    private final List<Duration> runs = new CopyOnWriteArrayList<>();

    private void note(Report report, Attempt attempt) {
        runs.add(Duration.between(start, test.clock().instant()));
    }

    @Test
    void listsWhatWasEnqueuedInOrder() {
        assertThat(test.enqueued(Report.class)).isEmpty();
        windlass.enqueue(new Open(1), o -> o.delay(ofHours(1)));
        windlass.enqueue(new Close(2));
        windlass.enqueue(new Open(3), o -> o.priority(5));
        test.drain();

        assertThat(test.enqueued(AccountJob.class)).containsExactly(new Open(1), new Close(2), new Open(3));
        assertThat(test.enqueued(Open.class)).containsExactly(new Open(1), new Open(3));
        assertThat(test.jobs("account").get(0).runAt()).isEqualTo(start.plus(ofHours(1)));
    }

    @Test
    void eachRetryRunsAtItsOwnTime() {
        test.startWorker(worker -> worker.handle(Report.class, (report, attempt) -> {
            note(report, attempt);
            throw attempt.fail("down", null);
        }));
        String id = windlass.enqueue(
                        new Report(1), o -> o.maxAttempts(4).backoff(Backoff.of(ofMinutes(1), ofHours(10))))
                .id();
        test.advance(ofHours(20));
        assertThat(runs).containsExactly(Duration.ZERO, ofMinutes(1), ofMinutes(601));

        test.advance(ofMinutes(1));
        assertThat(windlass.jobs().get(id).reason()).isEqualTo("attempts-exhausted");
    }

    @Test
    void aDayOfCronFiresEveryTick() {
        test.startWorker(worker -> worker.handle(Report.class, this::note));
        windlass.schedule("hourly", Cron.of("0 * * * *"), new Report(1));
        test.advance(ofDays(1));
        assertThat(runs)
                .isEqualTo(
                        IntStream.rangeClosed(1, 24).mapToObj(Duration::ofHours).toList());
        assertThat(windlass.queues().get("report").workers()).isEqualTo(1);
    }

    @Test
    void aJumpIsDowntimeForTheScheduler() {
        test.startWorker(worker -> worker.handle(Report.class, this::note));
        windlass.schedule("hourly", Cron.of("0 * * * *"), new Report(1));
        test.jump(ofMinutes(330));
        test.drain();
        assertThat(runs).containsExactly(ofMinutes(330));
    }

    @Test
    void drainingFollowsJobsFromQueueToQueueAndStopsAtLimits() {
        test.startWorker(worker -> worker.handle(AccountJob.class, (job, attempt) -> windlass.enqueue(new Report(1)))
                .handle(Report.class, this::note, o -> o.settings(s -> s.rateLimit(new Rate(2, ofHours(1))))));
        windlass.enqueueAll(List.of(new Open(1), new Open(2), new Open(3)));
        test.drain();
        assertThat(runs).hasSize(2);
        test.advance(ofMinutes(70));
        assertThat(runs).hasSize(3);
    }

    @Test
    void aRunningJobKeepsItsWorkerHoweverFarTheClockJumps() {
        Semaphore finish = new Semaphore(0);
        test.startWorker(worker -> worker.handle(Report.class, (report, attempt) -> {
            note(report, attempt);
            finish.acquire();
        }));
        String id = windlass.enqueue(new Report(1)).id();
        await().atMost(ofMinutes(1)).until(() -> !runs.isEmpty());
        for (int i = 0; i < 3; i++) {
            test.jump(ofDays(30));
            windlass.queues().runMaintenance("report");
        }
        finish.release(2);
        test.drain();
        assertThat(windlass.jobs().get(id).attempts())
                .extracting(AttemptInfo::outcome)
                .containsExactly("succeeded");
    }

    @Test
    void aWorkerThatTheApplicationStartedIsNotLostEither() {
        try (Worker worker =
                Worker.on(windlass).handle(Report.class, this::note).start()) {
            assertThat(windlass.workers().list()).hasSize(1);
            windlass.schedule("daily", Cron.of("0 3 * * *"), new Report(1));
            test.advance(ofDays(3));
            assertThat(runs).containsExactly(ofHours(3), ofHours(27), ofHours(51));
            assertThat(windlass.workers().list())
                    .extracting(WorkerInfo::id)
                    .containsExactly(worker.info().id());
        }
    }
}

package dev.windlass.scheduler;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windlass.Windlass;
import dev.windlass.cron.Cron;
import dev.windlass.error.QueueFullException;
import dev.windlass.job.Job;
import dev.windlass.job.JobFilter;
import dev.windlass.job.JobState;
import dev.windlass.job.NewJob;
import dev.windlass.job.Origin;
import dev.windlass.queue.QueueSettings;
import dev.windlass.retry.Backoff;
import dev.windlass.retry.Failure;
import dev.windlass.retry.Outcome;
import dev.windlass.schedule.Missed;
import dev.windlass.schedule.Overlap;
import dev.windlass.schedule.Schedule;
import dev.windlass.schedule.Schedules;
import dev.windlass.schedule.Tick;
import dev.windlass.schedule.Tick.Result;
import dev.windlass.schedule.Trouble;
import dev.windlass.spi.worker.AttemptReport;
import dev.windlass.spi.worker.ClaimedJob;
import dev.windlass.spi.workflow.WorkflowEntry;
import dev.windlass.spi.workflow.WorkflowKeys;
import dev.windlass.testing.HandWorker;
import dev.windlass.testing.Namespace;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What becomes of each tick, on a clock that the test moves. */
class TickRulesTest {
    private static final Job JOB = NewJob.of("work", 1);

    @RegisterExtension
    final Namespace namespace = new Namespace();

    private final Windlass windlass = namespace.connectOnClock();
    private final Schedules schedules = windlass.schedules();
    private final HandWorker worker = new HandWorker(windlass, "work");
    private final Instant start = namespace.clock().instant();

    private static Schedule cron(String expression) {
        return Schedule.of("s", Cron.of(expression), JOB);
    }

    private static Schedule everySecond() {
        return cron("* * * * * *");
    }

    /** Moves the clock in one jump, and has a scheduler do what is then due. */
    private Optional<Instant> after(Duration time) {
        namespace.clock().advance(time);
        return Scheduler.on(windlass).runOnce();
    }

    private void tick(int times) {
        IntStream.range(0, times).forEach(unused -> after(ofSeconds(1)));
    }

    /** Oldest first. */
    private List<Tick> history() {
        List<Tick> ticks = new ArrayList<>(schedules.runs("s", 100, null).items());
        Collections.reverse(ticks);
        return ticks;
    }

    private List<Result> outcomes() {
        return history().stream().map(Tick::outcome).toList();
    }

    private long enqueued() {
        return windlass.queues().get("work").totals().enqueued();
    }

    private List<Trouble.Kind> troubles() {
        assertThat(schedules.get("s").troubles()).isEqualTo(schedules.troubles());
        return schedules.troubles().stream().map(Trouble::kind).toList();
    }

    @Test
    void aTickFiresAtItsTimeAndItsRunSeesThatTimeInItsZone() {
        schedules.set(cron("0 9 * * *").zone(ZoneId.of("Europe/Istanbul")));

        assertThat(after(ofHours(6).minusMillis(1))).contains(start.plus(ofHours(6)));
        assertThat(enqueued()).isZero();
        assertThat(after(ofMillis(1))).contains(start.plus(ofHours(30)));
        after(Duration.ZERO);

        assertThat(worker.claim(10))
                .extracting(job -> job.options().origin())
                .containsExactly(Origin.NONE.tick("s", OffsetDateTime.parse("2030-01-01T09:00:00+03:00")));
    }

    @Test
    void skipDropsTicksWhileARunWaitsOrRunsAndThreeInARowAreTrouble() {
        schedules.set(everySecond());
        tick(2);
        List<ClaimedJob> running = worker.claim(10);
        tick(1);
        assertThat(troubles()).isEmpty();
        tick(1);
        assertThat(troubles()).containsExactly(Trouble.Kind.SKIPPED);
        worker.succeed(running);
        tick(1);

        assertThat(outcomes())
                .containsExactly(Result.SUCCEEDED, Result.SKIPPED, Result.SKIPPED, Result.SKIPPED, Result.WAITING);
        assertThat(troubles()).isEmpty();
    }

    @Test
    void skipFiresBesideARetryButTheyNeverRunTogether() {
        windlass.queues().update("work", QueueSettings.NONE.backoff(Backoff.of(ofMillis(1500))));
        schedules.set(everySecond());
        tick(1);
        worker.fail(worker.claim(10), "down");
        tick(1);
        assertThat(outcomes()).containsExactly(Result.RETRYING, Result.WAITING);

        List<ClaimedJob> second = worker.claim(10);
        namespace.clock().advance(ofMillis(900));
        assertThat(worker.claim(10)).isEmpty();
        worker.succeed(second);
        assertThat(worker.claim(10)).extracting(ClaimedJob::failures).containsExactly(1);
    }

    private void suspendClaimedRun() {
        List<ClaimedJob> runs = worker.claim(1);
        var store = windlass.runtime().openWorkflowStore(runs.getFirst(), () -> false);
        worker.finish(runs, store.suspend(List.of(WorkflowKeys.createSignalWaitKey("go")), WorkflowEntry.NO_DEADLINE));
    }

    @Test
    void skipDropsATickWhileARunIsSuspended() {
        schedules.set(everySecond().overlap(Overlap.SKIP));
        tick(1);
        suspendClaimedRun();
        tick(1);

        assertThat(outcomes()).containsExactly(Result.SUSPENDED, Result.SKIPPED);
    }

    @Test
    void waitStartsNoRunWhileAnEarlierOneIsSuspended() {
        schedules.set(everySecond().overlap(Overlap.WAIT));
        tick(1);
        suspendClaimedRun();
        tick(1);
        assertThat(worker.claim(10)).isEmpty();

        windlass.jobs()
                .signal(
                        windlass.jobs().stream(JobFilter.ANY.state(JobState.SUSPENDED))
                                .findFirst()
                                .orElseThrow()
                                .id(),
                        "go",
                        true);

        worker.succeed(worker.claim(10));
        assertThat(outcomes()).containsExactly(Result.SUCCEEDED, Result.WAITING);
    }

    @Test
    void waitLinesRunsUp() {
        schedules.set(everySecond().overlap(Overlap.WAIT));
        tick(3);
        worker.succeed(worker.claim(10));
        worker.claim(10);

        assertThat(outcomes()).containsExactly(Result.SUCCEEDED, Result.RUNNING, Result.WAITING);
    }

    @Test
    void replaceCancelsTheEarlierRunAndStartsWhenItHasStopped() {
        schedules.set(everySecond().overlap(Overlap.REPLACE));
        tick(2);
        List<ClaimedJob> running = worker.claim(10);
        tick(1);
        assertThat(worker.claim(10)).isEmpty();
        worker.fail(running, "stopped");

        assertThat(worker.claim(10)).hasSize(1);
        assertThat(outcomes()).containsExactly(Result.CANCELLED, Result.CANCELLED, Result.RUNNING);
        assertThat(history().get(1).reason()).isEqualTo("replaced");
    }

    @Test
    void allowRunsThemSideBySide() {
        schedules.set(everySecond().overlap(Overlap.ALLOW));
        tick(3);

        assertThat(worker.claim(10)).hasSize(3);
    }

    @Test
    void afterAYearOnceRunsTheLatestTickAndALaterSuccessClearsTheTrouble() {
        schedules.set(everySecond());
        namespace.clock().advance(ofDays(365));
        assertThat(troubles()).containsExactly(Trouble.Kind.OVERDUE);
        after(ofMillis(500));

        assertThat(enqueued()).isEqualTo(1);
        assertThat(outcomes().subList(0, 99)).containsOnly(Result.MISSED);
        assertThat(history().get(99).scheduledFor().toInstant()).isEqualTo(start.plus(ofDays(365)));
        worker.succeed(worker.claim(1));
        assertThat(troubles()).containsExactly(Trouble.Kind.MISSED);
        tick(1);
        worker.succeed(worker.claim(1));
        assertThat(troubles()).isEmpty();
    }

    @Test
    void afterAYearSkipRunsNothingUntilTheNextTick() {
        schedules.set(everySecond().missed(Missed.SKIP));
        after(ofDays(365).plusMillis(500));
        assertThat(enqueued()).isZero();
        assertThat(outcomes()).hasSize(100).containsOnly(Result.MISSED);

        tick(1);
        assertThat(enqueued()).isEqualTo(1);
    }

    @Test
    void afterAYearAllLinesUpTheLatestThousandInOrder() {
        schedules.set(everySecond().missed(Missed.ALL));
        after(ofDays(365).plusMillis(500));

        assertThat(enqueued()).isEqualTo(Missed.MOST_CAUGHT_UP);
        assertThat(worker.claim(10))
                .extracting(job -> job.options().origin().scheduledFor().toInstant())
                .containsExactly(start.plus(ofDays(365)).minusSeconds(999));
    }

    @ParameterizedTest
    @EnumSource(Overlap.class)
    void catchUpRunsOneAtATimeUnderEveryOverlapPolicy(Overlap overlap) {
        schedules.set(cron("0 * * * *").missed(Missed.ALL).overlap(overlap));
        after(ofMinutes(210));

        for (int hour = 1; hour <= 3; hour++) {
            List<ClaimedJob> running = worker.claim(10);
            assertThat(running)
                    .extracting(job -> job.options().origin().scheduledFor().getHour())
                    .containsExactly(hour);
            worker.succeed(running);
        }
    }

    @Test
    void ticksBeyondTheCatchUpLimitStayAProblemAfterTheCatchUp() {
        schedules.set(cron("0 * * * *").missed(Missed.ALL));
        after(ofHours(Missed.MOST_CAUGHT_UP + 440).plusMinutes(30));
        IntStream.range(0, Missed.MOST_CAUGHT_UP).forEach(_ -> worker.succeed(worker.claim(1)));

        assertThat(schedules.troubles())
                .extracting(Trouble::problem)
                .containsExactly("Ticks were missed, the first of " + start.plus(ofHours(1)) + " and the last of "
                        + start.plus(ofHours(440)) + ".");
        after(ofMinutes(30));
        worker.succeed(worker.claim(1));
        assertThat(troubles()).isEmpty();
    }

    @Test
    void ticksInAShortGapBetweenLeadersAllFire() {
        schedules.set(everySecond().missed(Missed.SKIP));
        after(Duration.ZERO);
        after(ofMillis(4500));

        assertThat(outcomes()).hasSize(4).containsOnly(Result.WAITING);
    }

    @Test
    void startWithinKeepsTheNightJobFromStartingAtNoon() {
        schedules.set(cron("0 3 * * *").startWithin(ofHours(1)));
        after(ofHours(12));
        assertThat(enqueued()).isZero();

        after(ofHours(15));
        after(ofHours(1));
        assertThat(worker.claim(10)).isEmpty();
        assertThat(outcomes()).containsExactly(Result.MISSED, Result.MISSED);
        assertThat(troubles()).containsExactly(Trouble.Kind.MISSED);
    }

    @Test
    void aRetryPastStartWithinIsDeadAndItsReplayIsRecorded() {
        schedules.set(cron("0 3 * * *").startWithin(ofSeconds(5)));
        after(ofHours(3));
        ClaimedJob job = worker.claim(1).get(0);
        AttemptReport failed = worker.report(job, new Outcome.Failed(Failure.of("down"), null));
        long now = namespace.clock().millis();
        worker.exchange(List.of(new AttemptReport(job, failed.outcome(), failed.verdict(), now - 250, now)), 0);
        assertThat(history())
                .extracting(tick -> tick.outcome() + " " + tick.reason() + " " + tick.durationMs())
                .containsExactly("dead too-late 250");

        windlass.dlq().replay(job.id().toString());
        worker.succeed(worker.claim(1));
        assertThat(outcomes()).containsExactly(Result.SUCCEEDED);
    }

    @Test
    void aTickWithNoSuccessInTimeIsTroubleUntilOneComes() {
        schedules.set(cron("0 3 * * *").expectSuccessWithin(ofHours(1)));
        after(ofHours(3));
        worker.giveUp(worker.claim(1), "no data");
        after(ofMinutes(59));
        assertThat(troubles()).isEmpty();
        after(ofMinutes(1));
        assertThat(troubles()).containsExactly(Trouble.Kind.NO_SUCCESS);

        schedules.trigger("s");
        worker.succeed(worker.claim(1));
        assertThat(troubles()).isEmpty();
    }

    @Test
    void everyKeepsItsRateHoweverLateATickFires() {
        schedules.set(Schedule.every("s", ofMinutes(10), JOB));

        assertThat(after(ofMinutes(13))).contains(start.plus(ofMinutes(20)));
        assertThat(history().get(0).scheduledFor().toInstant()).isEqualTo(start.plus(ofMinutes(10)));
    }

    @Test
    void afterCountsFromTheEndOfTheLastRun() {
        schedules.set(Schedule.after("s", ofMinutes(10), JOB));
        after(ofMinutes(10));
        after(ofHours(1));
        assertThat(schedules.get("s").nextRunAt()).isNull();
        worker.succeed(worker.claim(1));

        assertThat(schedules.get("s").nextRunAt()).isEqualTo(start.plus(ofMinutes(80)));
        after(ofMinutes(10).minusMillis(1));
        assertThat(enqueued()).isEqualTo(1);
        after(ofMillis(1));
        assertThat(enqueued()).isEqualTo(2);
    }

    @Test
    void afterGoesOnWhenItsRunIsDeletedWithItsQueueAndTheQueueComesBack() {
        schedules.set(Schedule.after("s", ofMinutes(10), JOB));
        after(ofMinutes(10));
        windlass.queues().delete("work", true);
        after(ofMinutes(1));
        after(ofMinutes(10));

        assertThat(outcomes()).containsExactly(Result.CANCELLED, Result.WAITING);
        assertThat(windlass.queues().names()).containsExactly("work");
    }

    @Test
    void anEditFiresNothingBeforeTheNewTime() {
        schedules.set(cron("0 1 * * *"));
        after(ofHours(1));
        worker.succeed(worker.claim(1));
        after(ofHours(14));
        schedules.set(cron("0 2 * * *"));

        assertThat(after(ofHours(11).minusMillis(1))).contains(start.plus(ofHours(26)));
        assertThat(enqueued()).isEqualTo(1);
        after(ofMillis(1));
        assertThat(enqueued()).isEqualTo(2);
    }

    @Test
    void savingUnchangedOrWithAnotherTimingThatSharesTheTickNeitherAddsNorDropsIt() {
        Schedule hourly = cron("0 * * * *").overlap(Overlap.ALLOW);
        schedules.set(hourly);
        namespace.clock().advance(ofHours(1).plusMillis(5));
        schedules.set(hourly);
        after(Duration.ZERO);
        schedules.set(hourly);
        after(Duration.ZERO);
        assertThat(enqueued()).isEqualTo(1);

        namespace.clock().advance(ofHours(1));
        schedules.set(cron("0,30 * * * *").overlap(Overlap.ALLOW));
        after(Duration.ZERO);
        schedules.set(hourly);
        after(Duration.ZERO);
        assertThat(enqueued()).isEqualTo(2);
    }

    @Test
    void ticksInAPauseNeitherRunNorCountAsMissed() {
        schedules.set(cron("0 * * * *").missed(Missed.ALL));
        schedules.pause("s");
        assertThat(after(ofMinutes(150))).isEmpty();
        assertThat(schedules.resume("s").nextRunAt()).isEqualTo(start.plus(ofHours(3)));
        assertThat(troubles()).isEmpty();
        after(ofMinutes(30));

        assertThat(outcomes()).containsExactly(Result.WAITING);
    }

    @Test
    void aTickThatFindsItsQueueFullIsSkipped() {
        windlass.queues().update("work", QueueSettings.NONE.maxWaiting(1));
        schedules.set(everySecond().overlap(Overlap.WAIT));
        tick(2);

        assertThat(history()).extracting(Tick::reason).containsExactly(null, "queue-full");
        assertThatThrownBy(() -> schedules.trigger("s")).isInstanceOf(QueueFullException.class);
    }

    @Test
    void aMoveKeepsTheCursorAndTheHistory() {
        schedules.set(everySecond());
        tick(1);
        worker.succeed(worker.claim(1));
        namespace.clock().advance(ofSeconds(1));
        schedules.set(Schedule.of("s", Cron.of("* * * * * *"), NewJob.of("other", 1)));
        after(Duration.ZERO);

        assertThat(history())
                .extracting(tick -> tick.queue() + " " + tick.outcome())
                .containsExactly("work succeeded", "other waiting");
        assertThat(schedules.get("s").lastSuccessAt()).isEqualTo(start.plusSeconds(1));
        assertThat(enqueued()).isEqualTo(1);
    }

    @Test
    void manySchedulesDueAtOnceEachFireOnce() {
        IntStream.range(0, 450).forEach(n -> schedules.set(Schedule.of("s" + n, Cron.of("@hourly"), JOB)));
        after(ofHours(1).minusSeconds(1));
        after(ofSeconds(1));

        assertThat(enqueued()).isEqualTo(450);
    }
}

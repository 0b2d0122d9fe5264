package dev.windlass.store;

import static dev.windlass.spi.pull.ReportResult.Status.APPLIED;
import static dev.windlass.spi.pull.ReportResult.Status.REJECTED;
import static dev.windlass.spi.pull.ReportResult.Status.STALE;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.job.JobInfo;
import dev.windlass.job.JobState;
import dev.windlass.json.JsonText;
import dev.windlass.retry.Backoff;
import dev.windlass.retry.Failure;
import dev.windlass.retry.Outcome;
import dev.windlass.series.Point;
import dev.windlass.series.Window;
import dev.windlass.spi.pull.PulledJob;
import dev.windlass.spi.pull.Report;
import dev.windlass.spi.pull.ReportResult;
import dev.windlass.spi.worker.AttemptStateStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The effects of pull workers' reports, also when they are repeated, late or forged. */
class PullReportTest extends PullFixture {
    private static final JsonText ONE = JsonText.parse("1");

    @Test
    void aFailureFollowsTheRetryPolicyOfItsJob() {
        String id = add("a", options -> options.maxAttempts(2).backoff(Backoff.of(ofMinutes(3))));

        report(fail(claimOne(), "first"));
        assertThat(info(id).runAt()).isEqualTo(namespace.clock().instant().plus(ofMinutes(3)));
        pass(ofMinutes(3));
        report(fail(claimOne(), "second"));

        assertThat(info(id).reason()).isEqualTo("attempts-exhausted");
        assertThat(info(id).error()).isEqualTo("second");
    }

    @Test
    void releasedJobsKeepTheirOrderAheadOfOtherJobs() {
        windlass.enqueueAll(jobs(200, QueueFixture::job));

        reportAll(
                claim(190).stream().map(job -> new Report.Release(job.token())).toList());

        assertThat(drain(200))
                .containsExactlyElementsOf(
                        IntStream.range(0, 200).mapToObj(String::valueOf).toList());
    }

    @Test
    void aLaterClaimReturnsTheStepsAndTheCheckpoint() {
        add("a");
        String token = claimOne().token();

        reportAll(List.of(
                new Report.Step(token, "charge", JsonText.parse("{\"id\": 1.50}")),
                new Report.Checkpoint(token, ONE),
                new Report.Release(token)));

        assertThat(claimOne().saved())
                .isEqualTo(new AttemptStateStore.Saved(Map.of("charge", JsonText.parse("{\"id\": 1.50}")), ONE));
    }

    @Test
    void aRepeatedRequestIsAppliedOnce() {
        String id = add("a");
        PulledJob job = claimOne();
        List<Report> data = List.of(
                new Report.Step(job.token(), "charge", ONE),
                new Report.Log(job.token(), null, "line"),
                new Report.Log(job.token(), null, "line"),
                new Report.Progress(job.token(), ONE));
        List<Report> ending = List.of(new Report.Log(job.token(), null, "last"), fail(job, "broken"));

        for (List<Report> request : List.of(data, data, ending, ending)) {
            assertThat(reportAll(request)).containsOnly(APPLIED);
        }

        assertThat(info(id).log()).extracting(JobInfo.LogLine::message).containsExactly("line", "line", "last");
        assertThat(info(id).progress()).isEqualTo(ONE);
        assertThat(listOutcomes(id)).containsExactly("failed");
        pass(ofDays(1));
        assertThat(claimOne().job().steps()).isEqualTo(1);
    }

    @Test
    void twoSuccessesInOneRequestCountOnce() {
        add("a");
        Report success = Report.succeed(claimOne().token());

        assertThat(reportAll(List.of(success, success))).containsExactly(APPLIED, APPLIED);
        assertThat(queue().totals().succeeded()).isEqualTo(1);
        assertThat(queue().counts().running()).isZero();
    }

    @Test
    void aRepeatedSuccessIsAppliedAfterTheJobHasLeftTheHistory() {
        add("a", options -> options.noTimeout());
        Report success = Report.succeed(claimOne().token());
        report(success);

        assertThat(leftovers()).isEmpty();
        assertThat(report(success)).isEqualTo(ReportResult.APPLIED);
    }

    @Test
    void aLostWorkersSuccessIsStaleAfterTheJobHasLeftTheHistory() {
        add("a", options -> options.noTimeout());
        Report success = Report.succeed(claimOne().token());
        pass(LEASE);
        drain(1);

        assertThat(leftovers()).isEmpty();
        assertThat(report(success)).isEqualTo(ReportResult.STALE);
    }

    @Test
    void anotherOutcomeForAnEndedClaimIsStale() {
        add("a");
        PulledJob job = claimOne();
        report(fail(job, "broken"));

        assertThat(reportAll(List.of(new Report.Step(job.token(), "late", ONE), Report.succeed(job.token()))))
                .containsOnly(STALE);
    }

    @Test
    void anOldAndACurrentTokenOfOneJobAreToldApart() {
        add("a");
        PulledJob lost = claimOne();
        pass(LEASE);
        PulledJob current = claimOne();

        assertThat(reportAll(List.of(Report.succeed(lost.token()), Report.succeed(current.token()))))
                .containsExactly(STALE, APPLIED);
    }

    @Test
    void aTokenWithAnyCharacterChangedIsRejected() {
        String id = add("a");
        String token = claimOne().token();
        List<Report> reports = new ArrayList<>();
        for (int i = 0; i < token.length(); i++) {
            reports.add(Report.succeed(
                    token.substring(0, i) + (token.charAt(i) == 'A' ? 'B' : 'A') + token.substring(i + 1)));
            reports.add(Report.succeed(token.substring(0, i)));
        }

        assertThat(reportAll(reports)).containsOnly(REJECTED);
        assertThat(info(id).state()).isEqualTo(JobState.RUNNING);
    }

    @Test
    void aTokenIsRejectedForAnotherJobOfItsClaim() {
        String firstId = add("a");
        String secondId = add("b");
        String token = claim(2).getFirst().token();

        assertThat(reportAll(List.of(Report.succeed(token.replace(firstId, secondId)), Report.succeed(token))))
                .containsExactly(REJECTED, APPLIED);
    }

    @Test
    void aProcessLearnsTheNewKeyOfARecreatedQueue() {
        add("a");
        report(Report.succeed(claimOne().token()));
        windlass.queues().delete(QUEUE, true);
        add("b");

        assertThat(report(Report.succeed(claimOne().token()))).isEqualTo(ReportResult.APPLIED);
    }

    @Test
    void aStepBeyondTheLimitIsRejected() {
        add("a");
        String token = claimOne().token();

        List<ReportResult.Status> statuses = reportAll(IntStream.rangeClosed(0, AttemptStateStore.MAX_STEPS)
                .mapToObj(index -> new Report.Step(token, "step-" + index, ONE))
                .toList());

        assertThat(statuses.subList(0, AttemptStateStore.MAX_STEPS)).containsOnly(APPLIED);
        assertThat(statuses.getLast()).isEqualTo(REJECTED);
    }

    @Test
    void attemptsAreCountedOnceInTheCharts() {
        add("a");
        add("b");
        List<PulledJob> jobs = claim(2);
        List<Report> reports = List.of(Report.succeed(jobs.get(0).token()), fail(jobs.get(1), "broken"));

        reportAll(reports);
        reportAll(reports);
        await(reportStore.flushSeries());

        List<Point> points = windlass.series().chart(QUEUE, Window.HOUR).points();
        assertThat(points.stream().mapToLong(Point::succeeded).sum()).isEqualTo(1);
        assertThat(points.stream().mapToLong(Point::failed).sum()).isEqualTo(1);
    }

    /** Whatever is reported, repeated or left to expire, every job ends once and leaves nothing in Redis. */
    @ParameterizedTest
    @ValueSource(longs = {1, 2})
    void randomReportsLeaveNothingBehind(long seed) {
        Random random = new Random(seed);
        set(settings -> settings.maxAttempts(3).groupMaxRunning(2).timeout(LEASE.multipliedBy(2)));
        windlass.enqueueAll(jobs(30, QueueFixture::job));
        IntStream.range(0, 10).forEach(index -> add(index, options -> options.group("g" + index % 3)));
        List<PulledJob> claimed = new ArrayList<>();
        for (int iteration = 0; iteration < 40; iteration++) {
            claimed.addAll(claim(1 + random.nextInt(5)));
            reportAll(random.ints(6, Math.max(0, claimed.size() - 8), claimed.size())
                    .mapToObj(index -> createRandomReport(claimed.get(index), random))
                    .toList());
            pass(Duration.ofSeconds(1 + random.nextInt(15)));
        }
        for (int iteration = 0; iteration < 3; iteration++) {
            pass(ofDays(1));
            drain(10);
        }
        long deadCount = queue().counts().dead();

        assertThat(queue().totals().succeeded() + deadCount).isEqualTo(40);
        windlass.jobs().stream(IN_QUEUE)
                .filter(job -> job.state() == JobState.DEAD)
                .toList()
                .forEach(job -> windlass.jobs().delete(job.id()));
        assertThat(leftovers()).isEmpty();
    }

    private static Report createRandomReport(PulledJob job, Random random) {
        return switch (random.nextInt(8)) {
            case 0 -> fail(job, "broken");
            case 1 -> new Report.Release(job.token());
            case 2 -> new Report.Extend(job.token(), Duration.ofSeconds(random.nextInt(120)));
            case 3 -> new Report.Step(job.token(), "step-" + random.nextInt(3), ONE);
            case 4 -> new Report.Log(job.token(), null, "line");
            case 5 -> new Report.End(job.token(), Outcome.GaveUp.permanently(Failure.of("invalid")));
            default -> Report.succeed(job.token());
        };
    }
}

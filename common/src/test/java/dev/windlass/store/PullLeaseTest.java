package dev.windlass.store;

import static dev.windlass.spi.pull.LeaseExpiry.FAILS_ATTEMPT;
import static dev.windlass.spi.pull.LeaseExpiry.LOSES_WORKER;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.job.JobState;
import dev.windlass.queue.Rate;
import dev.windlass.retry.Backoff;
import dev.windlass.spi.pull.PulledJob;
import dev.windlass.spi.pull.Report;
import dev.windlass.spi.pull.ReportResult;
import dev.windlass.testing.RawQueue;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Deadlines, timeouts and limits of the jobs that pull workers claim. */
class PullLeaseTest extends PullFixture {
    private PulledJob receiveOne() {
        return claim("sqs", 1, LEASE, FAILS_ATTEMPT).getFirst();
    }

    @Test
    void anExpiredLeaseLosesTheWorkerWithoutUsingAnAttempt() {
        String id = add("a");
        PulledJob first = claimOne();

        pass(LEASE.minusMillis(1));
        assertThat(claim(1)).isEmpty();
        pass(ofMillis(1));

        assertThat(claimOne().attempt()).isEqualTo(1);
        assertThat(listOutcomes(id)).containsExactly("worker-lost", "running");
        assertThat(report(Report.succeed(first.token()))).isEqualTo(ReportResult.STALE);
    }

    @Test
    void aJavaWorkerRecoversTheJobOfALostPullWorker() {
        add("a");
        claimOne();
        pass(LEASE);

        assertThat(drain(1)).containsExactly("a");
        assertThat(leftovers()).isEmpty();
    }

    @Test
    void aSuccessAfterAVisibilityTimeoutIsAppliedWhileTheJobIsWaiting() {
        String id = add("a");
        PulledJob job = receiveOne();
        pass(LEASE);
        runMaintenance();

        assertThat(report(Report.succeed(job.token()))).isEqualTo(ReportResult.APPLIED);
        assertThat(info(id).state()).isEqualTo(JobState.SUCCEEDED);
        assertThat(claim(1)).isEmpty();
        assertThat(leftovers()).isEmpty();
    }

    @Test
    void aSuccessAfterAVisibilityTimeoutIsStaleOnceTheJobHasBeenClaimedAgain() {
        add("a");
        PulledJob first = receiveOne();
        pass(LEASE);
        receiveOne();
        pass(LEASE);
        runMaintenance();

        assertThat(report(Report.succeed(first.token()))).isEqualTo(ReportResult.STALE);
    }

    @Test
    void anExtensionMovesTheDeadlineOfOnlyItsJob() {
        add("a");
        add("b");
        List<PulledJob> jobs = claim(2);
        pass(ofSeconds(20));

        ReportResult result = report(new Report.Extend(jobs.getFirst().token(), null));
        pass(ofSeconds(20));

        assertThat(result.leaseExpiresAt())
                .isEqualTo(jobs.getFirst().leaseExpiresAt().plusSeconds(20));
        assertThat(claim(2)).extracting(job -> job.payload().text()).containsExactly("\"b\"");
    }

    @Test
    void anExtensionTellsOfACancellation() {
        String id = add("a");
        PulledJob job = claimOne();
        assertThat(report(new Report.Extend(job.token(), LEASE)).cancelled()).isFalse();

        windlass.jobs().cancel(id);

        assertThat(report(new Report.Extend(job.token(), LEASE)).cancelled()).isTrue();
        report(new Report.Release(job.token()));
        assertThat(info(id).state()).isEqualTo(JobState.CANCELLED);
    }

    @Test
    void aJobThatLosesFiveWorkersIsDead() {
        String id = add("poison");
        for (int i = 0; i < 5; i++) {
            claimOne();
            pass(LEASE);
        }

        assertThat(claim(1)).isEmpty();
        assertThat(info(id).reason()).isEqualTo("worker-lost");
    }

    @Test
    void aWorkerHoldsOneSuspectAtATime() {
        windlass.enqueueAll(jobs(3, QueueFixture::job));
        for (int i = 0; i < 2; i++) {
            assertThat(claim(3)).hasSize(3);
            pass(LEASE);
        }

        List<PulledJob> first = claim(3);

        assertThat(first).hasSize(1);
        assertThat(claim(3)).isEmpty();
        assertThat(claim("other", 3, LEASE, LOSES_WORKER)).hasSize(1);
        report(Report.succeed(first.getFirst().token()));
        assertThat(claim(3)).hasSize(1);
    }

    @Test
    void anAtMostOnceJobIsDeadWhenItsLeaseExpires() {
        String id = add("a", options -> options.maxAttempts(1));
        claimOne();
        pass(LEASE);

        assertThat(claim(1)).isEmpty();
        assertThat(info(id).reason()).isEqualTo("worker-lost");
    }

    @Test
    void theTimeoutCapsEveryExtension() {
        set(settings -> settings.timeout(ofSeconds(45)).backoff(Backoff.of(ofMinutes(7))));
        String id = add("a");
        PulledJob job = claimOne();
        pass(ofSeconds(20));

        ReportResult result = report(new Report.Extend(job.token(), ofMinutes(60)));
        pass(ofSeconds(25));
        runMaintenance();

        assertThat(result.leaseExpiresAt()).isEqualTo(namespace.clock().instant());
        assertThat(listOutcomes(id)).containsExactly("timed-out");
        assertThat(info(id).runAt()).isEqualTo(namespace.clock().instant().plus(ofMinutes(7)));
    }

    @Test
    void aJobsOwnTimeoutCapsTheLeaseOfItsClaim() {
        String id = add("a", options -> options.timeout(ofSeconds(5)).maxAttempts(1));

        assertThat(claimOne().leaseExpiresAt())
                .isEqualTo(namespace.clock().instant().plusSeconds(5));
        pass(ofSeconds(5));
        runMaintenance();

        assertThat(info(id).reason()).isEqualTo("attempts-exhausted");
        assertThat(info(id).error()).isEqualTo("timed out after 5s");
    }

    @Test
    void aSuccessAfterTheTimeoutIsStale() {
        String id = add("a", options -> options.timeout(ofSeconds(5)));
        PulledJob job = claimOne();
        pass(ofSeconds(6));

        assertThat(report(Report.succeed(job.token()))).isEqualTo(ReportResult.STALE);
        assertThat(listOutcomes(id)).containsExactly("timed-out");
    }

    @Test
    void aShorterExtensionExpiresAsALostWorkerBeforeTheTimeout() {
        String id = add("a", options -> options.timeout(ofSeconds(10)));
        report(new Report.Extend(claimOne().token(), ofSeconds(1)));
        pass(ofSeconds(1));
        runMaintenance();

        assertThat(listOutcomes(id)).containsExactly("worker-lost");
    }

    @Test
    void aVisibilityTimeoutUsesAttemptsUntilTheJobIsDead() {
        set(settings -> settings.maxAttempts(3).timeout(ofSeconds(1)));
        String id = add("a");
        for (int attempt = 1; attempt <= 3; attempt++) {
            assertThat(receiveOne().attempt()).isEqualTo(attempt);
            pass(LEASE);
        }
        runMaintenance();

        assertThat(listOutcomes(id)).containsExactly("failed", "failed", "failed");
        assertThat(info(id).reason()).isEqualTo("attempts-exhausted");
    }

    @Test
    void aVisibilityTimeoutOfZeroMakesTheJobWaitingAtOnce() {
        String id = add("a");

        report(new Report.Extend(receiveOne().token(), Duration.ZERO));

        assertThat(info(id).state()).isEqualTo(JobState.WAITING);
    }

    @Test
    void maxRunningIsSharedWithJavaWorkers() {
        set(settings -> settings.maxRunning(3));
        windlass.enqueueAll(jobs(10, QueueFixture::job));

        assertThat(worker.claim(2)).hasSize(2);
        assertThat(claim(10)).hasSize(1);
        assertThat(worker.claim(2)).isEmpty();
    }

    @Test
    void theRateLimitApplies() {
        set(settings -> settings.rateLimit(Rate.parse("rateLimit", "2/1s")));
        windlass.enqueueAll(jobs(10, QueueFixture::job));

        assertThat(claim(10)).hasSize(2);
        assertThat(claim(10)).isEmpty();
    }

    @Test
    void aSuccessReleasesThePermitOfItsGroup() {
        set(settings -> settings.groupOrdered(true));
        add("first", options -> options.group("g"));
        add("second", options -> options.group("g"));
        List<PulledJob> first = claim(2);
        assertThat(first).hasSize(1);

        report(Report.succeed(first.getFirst().token()));

        assertThat(claimOne().payload().text()).isEqualTo("\"second\"");
    }

    @Test
    void aQueueMovesToFormatTwoWithItsFirstLeasedJob() {
        claim(1);
        add("a");
        assertThat(RawQueue.read(windlass, QUEUE).counters().number("format")).isEqualTo(1);

        claimOne();

        assertThat(RawQueue.read(windlass, QUEUE).counters().number("format")).isEqualTo(2);
    }

    @Test
    void aJobWithACorruptRecordIsDeadInsteadOfDelivered() {
        String id = add("a");
        RawQueue.tamper(windlass, "records", id, "not a record");

        assertThat(claim(1)).isEmpty();
        assertThat(info(id).reason()).isEqualTo("corrupt");
    }
}

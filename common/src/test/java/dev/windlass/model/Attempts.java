package dev.windlass.model;

import static dev.windlass.job.JobState.CANCELLED;
import static dev.windlass.job.JobState.DEAD;
import static dev.windlass.job.JobState.RETRYING;
import static dev.windlass.job.JobState.RUNNING;
import static dev.windlass.job.JobState.SCHEDULED;
import static dev.windlass.job.JobState.SUCCEEDED;
import static dev.windlass.job.JobState.WAITING;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.job.JobState;
import dev.windlass.retry.RetryDecision;
import dev.windlass.spi.worker.AckAndClaimRequest;
import dev.windlass.spi.worker.AttemptReport;
import dev.windlass.spi.worker.ClaimedJob;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/** What the model expects of the start and the end of attempts. */
record Attempts(Model model) {
    void start(String worker, AckAndClaimRequest asked, AckAndClaimRequest.Response reply) {
        List<ClaimedJob> claimed = reply.jobs();
        List<ModelJob> suspects = model.where(job -> job.is(WAITING) && job.suspect);
        boolean maySuspect = asked.suspect() && asked.permits() > 0 && !suspects.isEmpty();
        boolean mustSuspect = maySuspect && suspects.stream().allMatch(job -> model.limits.allows(job, true));
        assertThat(claimed.stream().filter(ClaimedJob::suspect).count())
                .as("suspects claimed")
                .isBetween(mustSuspect ? 1L : 0L, maySuspect ? 1L : 0L);
        assertThat(claimed).hasSizeLessThanOrEqualTo(asked.permits() + asked.prefetch());
        for (int i = 0; i < claimed.size(); i++) {
            start(worker, claimed.get(i), i >= asked.permits());
        }
        if (claimed.size() < asked.permits() || !reply.claimable()) {
            assertThat(model.limits.startable()).as("stranded").isEmpty();
        }
        for (ModelJob job : model.where(job -> (job.is(SCHEDULED) || job.is(RETRYING)) && !job.behind)) {
            assertThat(reply.wakeIn())
                    .as("the wake-up for %s", job)
                    .isLessThanOrEqualTo(ofMillis(job.due - model.now()));
        }
    }

    private void start(String worker, ClaimedJob claimed, boolean ahead) {
        ModelJob job = model.jobs.get(claimed.id().local());
        model.limits.checkStart(job);
        boolean limited = model.settings.maxRunning().isPresent()
                || model.settings.rateLimit().isPresent();
        boolean groupLimited = model.settings.groupOrdered()
                || model.settings.groupMaxRunning().isPresent()
                || model.settings.groupRateLimit().isPresent();
        boolean ranked = job.options.priority() != 0 || (job.hasLine() && groupLimited);
        assertThat(ahead && (limited || ranked || model.atMostOnce(job) || job.expires != Long.MAX_VALUE))
                .as("%s is claimed ahead though that bends a rule", job)
                .isFalse();
        assertThat(List.of(
                        new String(claimed.record().payload(), UTF_8),
                        claimed.failures(),
                        claimed.steps(),
                        claimed.suspect()))
                .isEqualTo(List.of(job.payload, job.failures, job.steps, job.suspect));
        model.limits.started(job);
        model.move(job, RUNNING);
        job.holdsPlace = job.options.group() != null;
        job.worker = worker;
        job.token = claimed.token();
    }

    void finish(AttemptReport report) {
        ModelJob job = model.jobs.get(report.job().id().local());
        RetryDecision verdict = report.verdict();
        if (verdict instanceof RetryDecision.Succeed) {
            model.end(job, SUCCEEDED, null);
            return;
        }
        if (report.outcome() != null) {
            job.attempts++;
            job.suspect = false;
            job.expires = Long.MAX_VALUE;
            if (Set.of("failed", "timed-out").contains(report.outcome().word())) {
                job.failures++;
                model.failedAttempts++;
            }
        }
        if (verdict instanceof RetryDecision.Postpone postpone && postpone.hold()) {
            model.limits.hold(job, model.now() + postpone.delay().toMillis());
        }
        if (job.cancelling) {
            model.end(job, CANCELLED, "cancelled");
        } else if (verdict instanceof RetryDecision.Die die) {
            model.end(job, DEAD, die.reason());
        } else if (verdict instanceof RetryDecision.Retry retry) {
            tryAgain(job, RETRYING, retry.delay());
        } else if (verdict instanceof RetryDecision.Postpone postpone) {
            tryAgain(job, SCHEDULED, postpone.delay());
        } else {
            model.makeWaiting(job, true);
        }
    }

    private void tryAgain(ModelJob job, JobState until, Duration wait) {
        job.holdsPlace &= model.settings.groupOrdered();
        job.due = model.now() + wait.toMillis();
        model.whenDue(job, until);
    }
}

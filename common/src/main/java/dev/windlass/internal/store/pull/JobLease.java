package dev.windlass.internal.store.pull;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.windlass.job.JobOptions;
import dev.windlass.job.Origin;
import dev.windlass.queue.QueueSettings;
import dev.windlass.retry.Failure;
import dev.windlass.retry.Outcome;
import dev.windlass.retry.RetryDecision;
import dev.windlass.retry.RetryPolicy;
import dev.windlass.spi.pull.LeaseExpiry;
import dev.windlass.spi.worker.AttemptReport;
import dev.windlass.spi.worker.ClaimedJob;
import dev.windlass.spi.worker.JobId;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * What a report needs to know of a claimed job. A Java worker keeps this in memory; a pull worker carries it in its token.
 *
 * @param options the job's group and schedule, and the retry settings and timeout that applied at the claim
 * @param recordBytes the size of the job's header and payload
 * @param leaseMillis the lease that the claim requested
 */
record JobLease(JobId id, Claim claim, JobOptions options, int failures, long dueAt, int recordBytes, int leaseMillis) {
    private static final QueueSettings DEFAULTS = QueueSettings.NONE;
    private static final RetryPolicy DEFAULT_POLICY = new RetryPolicy(DEFAULTS.maxAttempts(), DEFAULTS.backoff());
    private static final Outcome VISIBILITY_TIMEOUT =
            new Outcome.Failed(Failure.of("the visibility timeout expired"), Duration.ZERO);

    /** A claim token as Redis stores it, and its parts. {@code lib/job_leases.lua} has the format. */
    record Claim(String token, String workerId, LeaseExpiry expiry, long claimedAt) {
        static Claim parse(String token) {
            int workerEnd = token.indexOf('/');
            return new Claim(
                    token,
                    token.substring(0, workerEnd),
                    token.charAt(workerEnd + 1) == 'f' ? LeaseExpiry.FAILS_ATTEMPT : LeaseExpiry.LOSES_WORKER,
                    Long.parseLong(token, token.lastIndexOf('/') + 1, token.length(), 10));
        }
    }

    static JobLease of(ClaimedJob job, Claim claim, JobOptions options, int leaseMillis) {
        var record = job.record();
        int recordBytes = record == null ? 0 : record.header().length + record.payload().length;
        return new JobLease(job.id(), claim, options, job.failures(), job.dueAt(), recordBytes, leaseMillis);
    }

    /** Returns the {@link #options} for a job. Default values are left out, which keeps the usual token short. */
    static JobOptions selectOptions(ClaimedJob job, QueueSettings settings) {
        RetryPolicy policy = job.retryPolicy(settings);
        Duration timeout = requireNonNullElse(job.options().timeout(), settings.timeout());
        String group = job.options().group();
        Origin origin = job.options().origin();
        JobOptions options = group == null ? JobOptions.NONE : JobOptions.NONE.group(group);
        if (job.options().uniqueKey() != null) {
            // A report's cost depends only on whether there is a key, and the key itself may be private.
            options = options.uniqueKey("-");
        }
        if (origin.schedule() != null) {
            options = options.origin(Origin.NONE.tick(origin.schedule(), requireNonNull(origin.scheduledFor())));
        }
        if (policy.maxAttempts() != DEFAULT_POLICY.maxAttempts()) {
            options = options.maxAttempts(policy.maxAttempts());
        }
        if (!policy.backoff().equals(DEFAULT_POLICY.backoff())) {
            options = options.backoff(policy.backoff());
        }
        if (!timeout.equals(DEFAULTS.timeout())) {
            options = timeout.isZero() ? options.noTimeout() : options.timeout(timeout);
        }
        return options;
    }

    /** The job without its record. */
    ClaimedJob toClaimedJob() {
        return new ClaimedJob(id, claim.token(), null, options, failures, dueAt, 0, false, false);
    }

    Duration getTimeout() {
        return requireNonNullElse(options.timeout(), DEFAULTS.timeout());
    }

    RetryPolicy getRetryPolicy() {
        return options.isEmpty() ? DEFAULT_POLICY : toClaimedJob().retryPolicy(DEFAULTS);
    }

    AttemptReport createReport(Outcome outcome, long endedAt) {
        RetryDecision decision = getRetryPolicy().decide(outcome, failures + 1, ThreadLocalRandom.current());
        return new AttemptReport(
                toClaimedJob(), outcome, decision, claim.claimedAt(), Math.max(endedAt, claim.claimedAt()));
    }

    /** Returns the report of the attempt's timeout, if that is due by {@code time}. */
    @Nullable
    AttemptReport findTimeoutReport(long time) {
        Duration timeout = getTimeout();
        long timeoutAt = claim.claimedAt() + timeout.toMillis();
        boolean timedOut = claim.expiry() == LeaseExpiry.LOSES_WORKER && !timeout.isZero() && timeoutAt <= time;
        return timedOut ? createReport(new Outcome.TimedOut(timeout), timeoutAt) : null;
    }

    /**
     * Returns the report that Redis must store for a lease that would end at {@code deadline}, and apply at the report's end
     * time. Returns null if {@code lib/job_lease_expiry.lua} needs no decision of the retry policy.
     */
    @Nullable
    AttemptReport findExpiryReport(long deadline) {
        return switch (claim.expiry()) {
            case LOSES_WORKER -> findTimeoutReport(deadline);
            case FAILS_ATTEMPT -> {
                AttemptReport report = createReport(VISIBILITY_TIMEOUT, deadline);
                yield report.verdict() instanceof RetryDecision.Retry ? null : report;
            }
        };
    }
}

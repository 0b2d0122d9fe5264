package dev.windlass.spi.worker;

import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.job.JobOptions;
import dev.windlass.retry.Failure;
import dev.windlass.retry.Outcome;
import dev.windlass.retry.RetryDecision;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What a worker reports to Redis about a job that it held.
 *
 * @param outcome null if no attempt was started
 */
public record AttemptReport(
        ClaimedJob job, @Nullable Outcome outcome, RetryDecision verdict, long startedAt, long endedAt) {
    /** The times of an attempt that the worker may or may not have started. */
    private static final long UNKNOWN = -1;

    private static final Duration MISSING_KEY_DELAY = Duration.ofSeconds(5);

    /** Requeues a job that was claimed and not started. */
    public static AttemptReport unstarted(ClaimedJob job) {
        return new AttemptReport(job, null, new RetryDecision.Return(), 0, 0);
    }

    /** Postpones a job whose encryption key this process lacks. It uses no attempt, and blocks no job that is readable. */
    public static AttemptReport missingKey(ClaimedJob job) {
        return new AttemptReport(job, null, new RetryDecision.Postpone(MISSING_KEY_DELAY, false), 0, 0);
    }

    /**
     * Requeues a job that Redis lists as this worker's, and of which the worker knows nothing else. Either the reply to
     * its claim was lost, or it has run and a failover lost the report.
     */
    public static AttemptReport unknown(JobId id, String token) {
        ClaimedJob job = new ClaimedJob(id, token, null, JobOptions.NONE, 0, 0, 0, false, false);
        return new AttemptReport(job, null, new RetryDecision.Return(), UNKNOWN, UNKNOWN);
    }

    /** Roughly what this adds to a request. */
    public int bytes() {
        if (verdict instanceof RetryDecision.Succeed succeed) {
            return succeed.result() == null ? 0 : succeed.result().bytes().length;
        }
        if (outcome instanceof Outcome.Suspended(byte[] request)) {
            return request.length;
        }
        Failure failure = failure();
        return failure == null
                ? 0
                : failure.error().length() + failure.stackTrace().length();
    }

    public @Nullable Failure failure() {
        return switch (verdict) {
            case RetryDecision.Retry retry -> retry.failure();
            case RetryDecision.Die die -> die.failure();
            case RetryDecision.Succeed _, RetryDecision.Postpone _, RetryDecision.Return _ -> null;
        };
    }

    /** Whether this came from {@link #unknown}. */
    public boolean isUnknown() {
        return startedAt == UNKNOWN;
    }

    /** How many of a call's {@link WorkerStore#BATCH_SIZE} reports this one counts for. */
    public int cost() {
        boolean fastPath =
                verdict instanceof RetryDecision.Succeed && job.options().uniqueKey() == null;
        return fastPath ? 1 : ScriptExecutor.SLOW_PATH_COST;
    }
}

package dev.windlass.testing;

import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNullElse;

import dev.windlass.Windlass;
import dev.windlass.internal.client.RedisClientRuntime;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.store.attempt.RedisWorkerStore;
import dev.windlass.internal.util.Futures;
import dev.windlass.internal.util.Ids;
import dev.windlass.queue.QueueSettings;
import dev.windlass.retry.Failure;
import dev.windlass.retry.Outcome;
import dev.windlass.spi.worker.AckAndClaimRequest;
import dev.windlass.spi.worker.AttemptReport;
import dev.windlass.spi.worker.ClaimedJob;
import dev.windlass.spi.worker.WorkerSession;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** A worker that a test drives by hand, one call to the store at a time. */
public final class HandWorker {
    public static final Duration LEASE = ofSeconds(15);

    private final Windlass windlass;
    private final WorkerSession claims;
    private QueueSettings settings = QueueSettings.NONE;

    public HandWorker(Windlass windlass, String queue) {
        this.windlass = windlass;
        this.claims = new RedisWorkerStore(
                        RedisClientRuntime.of(windlass.runtime()).redis())
                .openSession(queue, "hand-" + Ids.next(), LEASE);
    }

    public WorkerSession claims() {
        return claims;
    }

    public AckAndClaimRequest.Response exchange(List<AttemptReport> reports, int slots) {
        AckAndClaimRequest.Response reply =
                Futures.join(claims.ackAndClaim(new AckAndClaimRequest(reports, slots, 0, true, false)));
        settings = requireNonNullElse(reply.settings(), settings);
        return reply;
    }

    /** One call claims only part of a batch of jobs that have a status, so this repeats a call that returned many. */
    public List<ClaimedJob> claim(int jobCount) {
        List<ClaimedJob> jobs = new ArrayList<>();
        List<ClaimedJob> claimed;
        do {
            claimed = exchange(List.of(), jobCount - jobs.size()).jobs();
            jobs.addAll(claimed);
        } while (jobs.size() < jobCount && claimed.size() >= ScriptExecutor.BATCH / ScriptExecutor.SLOW_PATH_COST / 2);
        return jobs;
    }

    /** Reports what the real retry policy makes of the outcome. */
    public AttemptReport report(ClaimedJob job, Outcome outcome) {
        long now = RedisClientRuntime.of(windlass.runtime()).redis().nowMillis();
        return new AttemptReport(
                job, outcome, job.retryPolicy(settings).decide(outcome, job.failures() + 1, new Random(1)), now, now);
    }

    public AckAndClaimRequest.Response finish(List<ClaimedJob> jobs, Outcome outcome) {
        return exchange(jobs.stream().map(job -> report(job, outcome)).toList(), 0);
    }

    public AckAndClaimRequest.Response succeed(List<ClaimedJob> jobs) {
        return finish(jobs, new Outcome.Succeeded(null));
    }

    public AckAndClaimRequest.Response fail(List<ClaimedJob> jobs, String error) {
        return finish(jobs, new Outcome.Failed(Failure.of(error), null));
    }

    /** Sends the jobs straight to the dead-letter queue. */
    public AckAndClaimRequest.Response giveUp(List<ClaimedJob> jobs, String error) {
        return finish(jobs, Outcome.GaveUp.permanently(Failure.of(error)));
    }
}

package dev.windlass.api.pull;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.windlass.api.auth.AuthorizedClient;
import dev.windlass.api.problem.Problem;
import dev.windlass.api.server.Request;
import dev.windlass.api.server.ServerLimits;
import dev.windlass.spi.pull.ClaimRequest;
import dev.windlass.spi.pull.PulledJob;
import dev.windlass.spi.pull.Report;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;

/** Applies the server's limits to claims, and requeues the jobs that cannot be sent to their client. */
public final class ClaimAdmission {
    /** An estimate of what a response has for each job in addition to its data. */
    private static final int BYTES_PER_JOB = 400;

    private final int maxLongPolls;
    private final Semaphore longPollPermits;

    /** Long polls get three quarters of the connections, so that reports and enqueues can still connect. */
    public ClaimAdmission(ServerLimits limits) {
        maxLongPolls = limits.maxConnections() * 3 / 4;
        longPollPermits = new Semaphore(maxLongPolls);
    }

    /** Does not block. The future completes on the Redis I/O thread, and fails with a 503 {@link Problem} at a limit. */
    public CompletableFuture<List<PulledJob>> claim(AuthorizedClient client, Request request, ClaimRequest claim) {
        int permitCount = claim.waitTime().isZero() ? 0 : 1;
        if (!longPollPermits.tryAcquire(permitCount)) {
            return CompletableFuture.failedFuture(Problem.busy(
                    "this server already has " + maxLongPolls + " claims that wait for jobs, which is its limit"));
        }
        CompletableFuture<Boolean> abandoned = new CompletableFuture<>();
        request.onAbandoned(() -> abandoned.complete(true));
        return completedFuture(claim)
                .thenCompose(_ -> client.pull().claim(claim, abandoned))
                .whenComplete((_, _) -> longPollPermits.release(permitCount))
                .thenCompose(jobs -> admitJobs(client, request, jobs));
    }

    private static CompletableFuture<List<PulledJob>> admitJobs(
            AuthorizedClient client, Request request, List<PulledJob> jobs) {
        long byteCount =
                jobs.stream().mapToLong(job -> job.countBytes() + BYTES_PER_JOB).sum();
        if (jobs.isEmpty() || (!request.isAbandoned() && request.tryReserveResponse(Math.toIntExact(byteCount)))) {
            return completedFuture(jobs);
        }
        return client.pull()
                .report(jobs.stream()
                        .map(job -> new Report.Release(job.token()))
                        .toList())
                .thenApply(_ -> {
                    if (request.isAbandoned()) {
                        return List.of();
                    }
                    throw Problem.busy("the server's memory limit for responses is reached");
                });
    }
}

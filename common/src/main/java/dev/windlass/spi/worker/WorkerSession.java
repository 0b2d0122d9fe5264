package dev.windlass.spi.worker;

import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** One worker's calls to one queue. Futures complete on the I/O thread, so their callbacks must not block. */
public interface WorkerSession {
    /** A job that Redis lists as the worker's. */
    record LeasedJob(String token, boolean cancelled) {}

    /**
     * Reports ended attempts and claims jobs. Only one such call may be in flight. After a failure, send the same reports
     * again: a report that has been applied is then rejected as stale, and a claim whose response was lost shows as diverged.
     */
    CompletableFuture<AckAndClaimRequest.Response> ackAndClaim(AckAndClaimRequest request);

    /** Whether the worker held a lease at the last response. */
    boolean hasLease();

    boolean hasCalled();

    /** Returns false if Redis lists no lease for this worker. */
    CompletableFuture<Boolean> renew();

    /** The jobs that Redis lists as this worker's, by local id. */
    CompletableFuture<Map<String, LeasedJob>> listLeasedJobs();
}

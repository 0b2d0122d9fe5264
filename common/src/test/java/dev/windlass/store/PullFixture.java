package dev.windlass.store;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.job.AttemptInfo;
import dev.windlass.retry.Failure;
import dev.windlass.retry.Outcome;
import dev.windlass.spi.pull.ClaimRequest;
import dev.windlass.spi.pull.LeaseExpiry;
import dev.windlass.spi.pull.PullStore;
import dev.windlass.spi.pull.PulledJob;
import dev.windlass.spi.pull.Report;
import dev.windlass.spi.pull.ReportResult;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** A queue with pull workers, whose claims and reports go to different processes. */
abstract class PullFixture extends QueueFixture {
    static final Duration LEASE = ofSeconds(30);

    final PullStore claimStore = windlass.runtime().pullStore();
    final PullStore reportStore = namespace.connectOnClock().runtime().pullStore();

    static <T> T await(CompletableFuture<T> future) {
        return future.orTimeout(30, TimeUnit.SECONDS).join();
    }

    static Report fail(PulledJob job, String error) {
        return new Report.End(job.token(), new Outcome.Failed(Failure.of(error), null));
    }

    List<PulledJob> claim(String workerName, int maxJobs, Duration lease, LeaseExpiry expiry) {
        var request = new ClaimRequest(QUEUE, workerName, maxJobs, Duration.ZERO, lease, expiry);
        return await(claimStore.claim(request, new CompletableFuture<>()));
    }

    List<PulledJob> claim(int maxJobs) {
        return claim("w", maxJobs, LEASE, LeaseExpiry.LOSES_WORKER);
    }

    PulledJob claimOne() {
        List<PulledJob> jobs = claim(1);
        assertThat(jobs).hasSize(1);
        return jobs.getFirst();
    }

    ReportResult report(Report report) {
        return await(reportStore.report(List.of(report))).getFirst();
    }

    List<ReportResult.Status> reportAll(List<? extends Report> reports) {
        return await(reportStore.report(reports)).stream()
                .map(ReportResult::status)
                .toList();
    }

    /** The stores poll the queue in the background, so the cached outcome of a call may exist at any time. */
    @Override
    Set<String> leftovers() {
        Set<String> keys = super.leftovers();
        keys.removeAll(Set.of("receipts", "receiptExpiry"));
        return keys;
    }

    List<String> listOutcomes(String jobId) {
        return info(jobId).attempts().stream().map(AttemptInfo::outcome).toList();
    }
}

package dev.windlass.worker.internal.consume;

import static dev.windlass.spi.worker.WorkerStore.BATCH_SIZE;

import dev.windlass.spi.worker.AttemptReport;
import dev.windlass.spi.worker.ClaimedJob;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;

/** One queue's reports that have not been sent to Redis. */
final class ReportBuffer {
    private static final int MAX_BATCH_BYTES = 1 << 20;
    private static final int MAX_BACKLOG_COST = 4 * BATCH_SIZE;

    private final Deque<AttemptReport> reports = new ArrayDeque<>();
    private final FairLimiter suspectPermit;
    private long totalBytes;
    private int totalCost;
    private boolean containsRequeues;

    /** A suspect's report releases {@code suspectPermit}, since the job can no longer crash the worker. */
    ReportBuffer(FairLimiter suspectPermit) {
        this.suspectPermit = suspectPermit;
    }

    int size() {
        return reports.size();
    }

    boolean isEmpty() {
        return reports.isEmpty();
    }

    void addReport(AttemptReport report) {
        reports.add(report);
        totalBytes += report.bytes();
        totalCost += report.cost();
        if (report.job().suspect()) {
            suspectPermit.release(1);
        }
    }

    void addRequeue(ClaimedJob job) {
        addReport(AttemptReport.unstarted(job));
        containsRequeues = true;
    }

    /**
     * Whether the next call must claim nothing: large results and costly reports must not accumulate behind new claims, and no job may
     * overtake a job whose requeue does not fit into that call.
     */
    boolean precedesClaims() {
        return totalBytes >= MAX_BATCH_BYTES || totalCost > (containsRequeues ? BATCH_SIZE : MAX_BACKLOG_COST);
    }

    /** Removes as many reports as one call carries. */
    List<AttemptReport> removeBatch() {
        List<AttemptReport> batch = new ArrayList<>(Math.min(reports.size(), BATCH_SIZE));
        int batchBytes = 0;
        int batchCost = 0;
        while (!reports.isEmpty() && batchCost < BATCH_SIZE && batchBytes < MAX_BATCH_BYTES) {
            batchBytes += reports.getFirst().bytes();
            batchCost += reports.getFirst().cost();
            batch.add(reports.removeFirst());
        }
        totalBytes -= batchBytes;
        totalCost -= batchCost;
        containsRequeues &= !reports.isEmpty();
        return batch;
    }

    Stream<ClaimedJob> streamJobs() {
        return reports.stream().map(AttemptReport::job);
    }
}

package dev.windlass.internal.store.pull;

import dev.windlass.internal.redis.Batcher;
import dev.windlass.internal.redis.ConnectionRole;
import dev.windlass.internal.redis.MultiQueueBatcher;
import dev.windlass.internal.redis.Script;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.store.queue.QueueScripts;
import dev.windlass.internal.util.Futures;
import dev.windlass.retry.RetryDecision;
import dev.windlass.spi.pull.Report;
import dev.windlass.spi.pull.ReportResult;
import dev.windlass.spi.worker.WorkerStore;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Applies reports in batches. Concurrent requests share Redis calls. */
final class ReportSender {
    static final ReportResult INVALID_TOKEN = ReportResult.rejected(
            "token: no claim returned this token, or its queue has been deleted; send a claim's token unchanged");

    private static final Script APPLY_REPORTS = QueueScripts.writing("pull/apply_reports");
    private static final int MAX_BATCH_BYTES = 1 << 20;

    private final ScriptExecutor executor;
    private final MultiQueueBatcher<ReportCall.Batch> batcher;
    private final MultiQueueBatcher<ReportCall.Batch> durableBatcher;

    ReportSender(ScriptExecutor executor, WorkerStore workerStore) {
        this.executor = executor;
        batcher = createBatcher(executor, ConnectionRole.WORK, workerStore);
        durableBatcher = createBatcher(executor, ConnectionRole.DURABLE, workerStore);
    }

    private static MultiQueueBatcher<ReportCall.Batch> createBatcher(
            ScriptExecutor executor, ConnectionRole role, WorkerStore workerStore) {
        return new MultiQueueBatcher<>(
                executor,
                executor::send,
                APPLY_REPORTS,
                role,
                new Batcher.Options(ScriptExecutor.BATCH, role == ConnectionRole.DURABLE),
                batches -> new ReportCall(batches, workerStore, executor.cipher()));
    }

    /** Returns a result for each report. {@code leases} has each report's lease, or null if its token is invalid. */
    CompletableFuture<List<ReportResult>> sendReports(
            String queue, List<Report> reports, List<@Nullable JobLease> leases) {
        ReportPlanner planner = new ReportPlanner(reports, executor.nowMillis(), executor.cipher());
        List<Operation> operations = new ArrayList<>(reports.size());
        IdentityHashMap<Operation, Integer> indexByOperation = new IdentityHashMap<>(reports.size());
        int[] operationIndexes = new int[reports.size()];
        for (int i = 0; i < reports.size(); i++) {
            JobLease lease = leases.get(i);
            operationIndexes[i] = lease == null
                    ? -1
                    : indexByOperation.computeIfAbsent(planner.planOperation(reports.get(i), lease), operation -> {
                        operations.add(operation);
                        return operations.size() - 1;
                    });
        }
        return sendOperations(queue, operations).thenApply(operationResults -> {
            List<ReportResult> results = new ArrayList<>(reports.size());
            for (int index : operationIndexes) {
                results.add(index < 0 ? INVALID_TOKEN : operationResults.get(index));
            }
            return acceptRepeatedReports(reports, results);
        });
    }

    /** When a request is repeated, what precedes the end of an attempt finds the claim ended, but was applied with that end. */
    private static List<ReportResult> acceptRepeatedReports(List<Report> reports, List<ReportResult> results) {
        if (!results.contains(ReportResult.STALE)) {
            return results;
        }
        Set<String> endedTokens = new HashSet<>();
        for (int i = reports.size() - 1; i >= 0; i--) {
            Report report = reports.get(i);
            if (report instanceof Report.End || report instanceof Report.Release) {
                if (results.get(i).equals(ReportResult.APPLIED)) {
                    endedTokens.add(report.token());
                }
            } else if (results.get(i).equals(ReportResult.STALE) && endedTokens.contains(report.token())) {
                results.set(i, ReportResult.APPLIED);
            }
        }
        return results;
    }

    /** Returns a result for each operation. */
    CompletableFuture<List<ReportResult>> sendOperations(String queue, List<Operation> operations) {
        // Each released job goes to the front of its queue, so releasing the last one first preserves their order.
        int[] releaseIndexes = IntStream.range(0, operations.size())
                .filter(index -> operations.get(index) instanceof Operation.Completion completion
                        && completion.report().verdict() instanceof RetryDecision.Return)
                .toArray();
        return sendInBatches(queue, reverseAt(releaseIndexes, operations))
                .thenApply(results -> reverseAt(releaseIndexes, results));
    }

    /** Returns a copy of {@code items} in which the items at {@code indexes} are in reverse order. */
    private static <T> List<T> reverseAt(int[] indexes, List<T> items) {
        List<T> copy = new ArrayList<>(items);
        for (int i = 0; i < indexes.length / 2; i++) {
            Collections.swap(copy, indexes[i], indexes[indexes.length - 1 - i]);
        }
        return copy;
    }

    /** All batches take one batcher, which keeps their order. */
    private CompletableFuture<List<ReportResult>> sendInBatches(String queue, List<Operation> operations) {
        var target = operations.stream().anyMatch(Operation::isDurable) ? durableBatcher : batcher;
        List<CompletableFuture<List<ReportResult>>> futures = new ArrayList<>();
        for (int start = 0, end = 0; start < operations.size(); start = end) {
            int cost = 0;
            int byteCount = 0;
            for (; end < operations.size() && cost < ScriptExecutor.BATCH && byteCount < MAX_BATCH_BYTES; end++) {
                cost += operations.get(end).getCost();
                byteCount += operations.get(end).countBytes();
            }
            futures.add(new CompletableFuture<>());
            target.add(new ReportCall.Batch(queue, operations.subList(start, end), cost, byteCount, futures.getLast()));
        }
        return Futures.all(futures)
                .thenApply(batches -> batches.stream().flatMap(List::stream).toList());
    }
}

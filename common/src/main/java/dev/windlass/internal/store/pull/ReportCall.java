package dev.windlass.internal.store.pull;

import static java.util.Objects.requireNonNull;

import dev.windlass.internal.payload.ValueCipher;
import dev.windlass.internal.redis.LuaTable;
import dev.windlass.internal.redis.MultiQueueBatcher;
import dev.windlass.internal.store.attempt.AttemptReportEncoder;
import dev.windlass.internal.store.pull.Operation.Completion;
import dev.windlass.retry.Outcome;
import dev.windlass.spi.pull.LeaseExpiry;
import dev.windlass.spi.pull.ReportResult;
import dev.windlass.spi.worker.AttemptReport;
import dev.windlass.spi.worker.AttemptStateStore;
import dev.windlass.spi.worker.WorkerStore;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** One queue's part of a call of {@code pull/apply_reports.lua}, which combines the operations of several requests. */
final class ReportCall implements MultiQueueBatcher.QueueRequest {
    /** Operations that fit into one call. The future has a result for each. */
    record Batch(
            String queue,
            List<Operation> operations,
            int count,
            int bytes,
            CompletableFuture<List<ReportResult>> results)
            implements MultiQueueBatcher.Item {

        @Override
        public void fail(Throwable error) {
            results.completeExceptionally(error);
        }
    }

    /** Completions of one worker, with at most one for each job, since the success fast path would count a job twice. */
    private record CompletionGroup(String workerId, Map<String, Completion> completionById) {
        LuaTable encode(ValueCipher cipher) {
            List<AttemptReport> reports = new ArrayList<>(completionById.size());

            List<Long> claimTimes = new ArrayList<>(completionById.size());
            LuaTable lateSuccessIds = new LuaTable();
            for (Completion completion : completionById.values()) {
                lateSuccessIds.flag(
                        completion.lease().id().local(),
                        completion.lease().claim().expiry() == LeaseExpiry.FAILS_ATTEMPT
                                && completion.report().outcome() instanceof Outcome.Succeeded);
                reports.add(completion.report());
                claimTimes.add(completion.lease().claim().claimedAt());
            }

            return AttemptReportEncoder.encode(
                            workerId,
                            reports,
                            cipher,
                            job -> getCompletion(job.id().local()).lease().recordBytes())
                    .put("worker", workerId)
                    .put("ids", List.copyOf(completionById.keySet()))
                    .put("claimTimes", claimTimes)
                    .put("lateSuccessIds", lateSuccessIds);
        }

        Completion getCompletion(String id) {
            return requireNonNull(completionById.get(id));
        }
    }

    private final List<Batch> batches;
    private final WorkerStore workerStore;
    private final ValueCipher cipher;
    private final List<Operation.Update> updates = new ArrayList<>();
    private final List<Operation.Extension> extensions = new ArrayList<>();
    private final Map<String, CompletionGroup> groupByKey = new LinkedHashMap<>();
    private final IdentityHashMap<Operation, ReportResult> resultByOperation = new IdentityHashMap<>();
    private final IdentityHashMap<CompletionGroup, LuaTable> earlierOutcomesByGroup = new IdentityHashMap<>();

    ReportCall(List<Batch> batches, WorkerStore workerStore, ValueCipher cipher) {
        this.cipher = cipher;
        this.batches = batches;
        this.workerStore = workerStore;
        for (Batch batch : batches) {
            for (Operation operation : batch.operations()) {
                switch (operation) {
                    case Operation.Update update -> updates.add(update);
                    case Operation.Extension extension -> extensions.add(extension);
                    case Completion completion ->
                        findGroup(completion.lease())
                                .completionById()
                                .putIfAbsent(completion.lease().id().local(), completion);
                }
            }
        }
    }

    /** Returns the worker's group, unless that has a completion of the same job under another claim. */
    private CompletionGroup findGroup(JobLease lease) {
        JobLease.Claim claim = lease.claim();
        CompletionGroup group = getGroup(claim.workerId(), claim.workerId());
        Completion existing = group.completionById().get(lease.id().local());
        return existing == null || existing.lease().claim().equals(claim)
                ? group
                : getGroup(claim.token(), claim.workerId());
    }

    private CompletionGroup getGroup(String key, String workerId) {
        return groupByKey.computeIfAbsent(key, _ -> new CompletionGroup(workerId, new LinkedHashMap<>()));
    }

    @Override
    public LuaTable encode() {
        return new LuaTable()
                .put("updates", updates.stream().map(Operation.Update::encode).toList())
                .put(
                        "extensions",
                        extensions.stream()
                                .map(extension -> extension.encode(cipher))
                                .toList())
                .put(
                        "completions",
                        groupByKey.values().stream()
                                .map(group -> group.encode(cipher))
                                .toList())
                .put("maxSteps", AttemptStateStore.MAX_STEPS)
                .put("maxBytes", AttemptStateStore.MAX_TOTAL_STEP_BYTES)
                .put("cost", batches.stream().mapToInt(Batch::count).sum());
    }

    @Override
    public void complete(Object queueResponse, LuaTable callResponse) {
        LuaTable response = LuaTable.of(queueResponse);
        List<String> updateResults = response.texts("updates");
        for (int i = 0; i < updates.size(); i++) {
            resultByOperation.put(updates.get(i), decodeUpdateResult(updateResults.get(i)));
        }
        List<LuaTable> extensionResults = response.messages("extensions");
        for (int i = 0; i < extensions.size(); i++) {
            resultByOperation.put(extensions.get(i), decodeExtensionResult(extensionResults.get(i)));
        }
        var earlierOutcomes = response.messages("completions").iterator();
        groupByKey.values().forEach(group -> earlierOutcomesByGroup.put(group, earlierOutcomes.next()));
        earlierOutcomesByGroup.forEach(this::addToSeries);
        for (Batch batch : batches) {
            batch.results()
                    .complete(batch.operations().stream().map(this::getResult).toList());
        }
    }

    private static ReportResult decodeUpdateResult(String result) {
        return switch (result) {
            case "applied" -> ReportResult.APPLIED;
            case "stale" -> ReportResult.STALE;
            case "too-many-steps" ->
                ReportResult.rejected("a job has at most " + AttemptStateStore.MAX_STEPS + " steps; use a checkpoint");
            case "too-large" -> ReportResult.rejected("a job's saved data is at most 16 MiB; store the data elsewhere");
            default -> throw new IllegalStateException("unknown result of an update: " + result);
        };
    }

    private static ReportResult decodeExtensionResult(LuaTable result) {
        return result.has("deadline")
                ? new ReportResult(ReportResult.Status.APPLIED, null, result.is("cancelled"), result.time("deadline"))
                : ReportResult.STALE;
    }

    private void addToSeries(CompletionGroup group, LuaTable earlierOutcomes) {
        group.completionById().forEach((id, completion) -> {
            AttemptReport report = completion.report();
            if (report.outcome() != null && !earlierOutcomes.has(id)) {
                workerStore.addToSeries(
                        report.job().id().queue(),
                        report.verdict(),
                        Math.max(0, report.startedAt() - report.job().dueAt()),
                        TimeUnit.MILLISECONDS.toNanos(report.endedAt() - report.startedAt()));
            }
        });
    }

    /** A completion is applied if its claim has ended as it requested, whichever report ended it. */
    private ReportResult getResult(Operation operation) {
        if (!(operation instanceof Completion completion)) {
            return requireNonNull(resultByOperation.get(operation));
        }
        String id = completion.lease().id().local();
        CompletionGroup group = findGroup(completion.lease());
        String earlierOutcome =
                requireNonNull(earlierOutcomesByGroup.get(group)).textOrNull(id);
        String outcome = earlierOutcome != null
                ? earlierOutcome
                : Completion.getOutcome(group.getCompletion(id).report());
        String requested = completion.requestedOutcome();
        return requested != null && (outcome.equals(requested) || outcome.equals("reported"))
                ? ReportResult.APPLIED
                : ReportResult.STALE;
    }
}

package dev.windlass.internal.store.pull;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.windlass.error.MissingKeyException;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.store.attempt.RedisWorkerStore;
import dev.windlass.spi.pull.ClaimRequest;
import dev.windlass.spi.pull.PullStore;
import dev.windlass.spi.pull.PulledJob;
import dev.windlass.spi.pull.Report;
import dev.windlass.spi.pull.ReportResult;
import dev.windlass.spi.worker.WorkerStore;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Routes claims and reports to their queues. What it keeps in memory is only a cache, or the requests in progress. */
public final class RedisPullStore implements PullStore {
    private static final Logger LOG = LoggerFactory.getLogger(RedisPullStore.class);

    private final Set<String> loggedKeyErrors = ConcurrentHashMap.newKeySet();
    private final WorkerStore workerStore;
    private final TokenVerifier verifier;
    private final ReportSender sender;
    private final ActiveQueues queues;

    public RedisPullStore(ScriptExecutor executor) {
        workerStore = new RedisWorkerStore(executor);
        verifier = new TokenVerifier(executor);
        sender = new ReportSender(executor, workerStore);
        queues = new ActiveQueues(executor, workerStore);
    }

    @Override
    public CompletableFuture<List<PulledJob>> claim(ClaimRequest request, CompletionStage<?> abandoned) {
        return queues.recordActivity(request.queue(), request.workerId(), request.maxJobs())
                .claim(request, abandoned)
                .thenCompose(grant -> grant.isEmpty() ? completedFuture(List.of()) : deliverJobs(request, grant.get()));
    }

    private CompletableFuture<List<PulledJob>> deliverJobs(ClaimRequest request, ClaimSession.Grant grant) {
        verifier.cacheKey(request.queue(), grant.tokenKey());
        return new JobDelivery(request, grant, workerStore, sender, this::logMissingKey).prepareJobs();
    }

    private void logMissingKey(MissingKeyException error) {
        if (loggedKeyErrors.add(String.valueOf(error.getMessage()))) {
            LOG.error("Postponing every claimed job that needs this key: {}", error.getMessage());
        }
    }

    @Override
    public CompletableFuture<List<ReportResult>> report(List<? extends Report> reports) {
        ReportResult[] results = new ReportResult[reports.size()];
        Arrays.fill(results, ReportSender.INVALID_TOKEN);
        Map<String, List<Integer>> indexesByQueue = new HashMap<>();
        for (int i = 0; i < reports.size(); i++) {
            String queue = PullStore.findQueue(reports.get(i).token());
            if (queue != null) {
                indexesByQueue.computeIfAbsent(queue, _ -> new ArrayList<>()).add(i);
            }
        }
        List<CompletableFuture<?>> futures = new ArrayList<>();
        indexesByQueue.forEach((queue, indexes) -> futures.add(reportToQueue(
                        queue, indexes.stream().<Report>map(reports::get).toList())
                .thenAccept(queueResults -> {
                    for (int i = 0; i < indexes.size(); i++) {
                        results[indexes.get(i)] = queueResults.get(i);
                    }
                })));
        return CompletableFuture.allOf(futures.toArray(CompletableFuture<?>[]::new))
                .thenApply(_ -> List.of(results));
    }

    private CompletableFuture<List<ReportResult>> reportToQueue(String queue, List<Report> reports) {
        return verifier.verifyTokens(queue, reports).thenCompose(leases -> {
            leases.stream()
                    .filter(Objects::nonNull)
                    .map(lease -> lease.claim().workerId())
                    .distinct()
                    .forEach(workerId -> queues.recordActivity(queue, workerId, 0));
            return sender.sendReports(queue, reports, leases);
        });
    }

    @Override
    public CompletableFuture<?> flushSeries() {
        return workerStore.flushSeries();
    }
}

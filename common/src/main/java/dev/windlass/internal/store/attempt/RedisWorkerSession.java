package dev.windlass.internal.store.attempt;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.windlass.internal.redis.ConnectionRole;
import dev.windlass.internal.redis.LuaTable;
import dev.windlass.internal.redis.MultiQueueBatcher;
import dev.windlass.internal.redis.Script;
import dev.windlass.internal.redis.ScriptCall;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.store.format.ClaimToken;
import dev.windlass.internal.store.queue.QueueScripts;
import dev.windlass.internal.store.queue.SeriesStore;
import dev.windlass.internal.store.queue.StoredSettings;
import dev.windlass.spi.worker.AckAndClaimRequest;
import dev.windlass.spi.worker.AttemptReport;
import dev.windlass.spi.worker.WorkerSession;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One worker's calls to one queue, and the versions of its lease and of the queue's settings that it last received. */
final class RedisWorkerSession implements WorkerSession {
    private static final Script RENEW_LEASE = QueueScripts.writing("attempt/renew_lease");
    private static final Script LIST_LEASED_JOBS = QueueScripts.reading("attempt/list_leased_jobs");

    /**
     * What a queue's request counts for in a batch, in jobs, which limits a call to 16 queues. A worker that cannot keep up
     * with its producers then visits each queue less often and finds more jobs there, which lowers its cost per job.
     */
    private static final int REQUEST_COST_IN_JOBS = 30;

    /** This queue's part of a call of {@code attempt/ack_and_claim.lua}. */
    final class AckAndClaim implements MultiQueueBatcher.Item, MultiQueueBatcher.QueueRequest {
        private final AckAndClaimRequest request;
        private final long sequence;
        private final int bytes;
        private final int cost;
        private final CompletableFuture<AckAndClaimRequest.Response> result = new CompletableFuture<>();

        AckAndClaim(AckAndClaimRequest request, long sequence) {
            this.request = request;
            this.sequence = sequence;
            int reportBytes = 0;
            int reportCost = 0;
            for (AttemptReport report : request.reports()) {
                reportBytes += report.bytes();
                reportCost += report.cost();
            }
            this.bytes = reportBytes;
            this.cost = reportCost;
        }

        @Override
        public String queue() {
            return queue;
        }

        @Override
        public int count() {
            return Math.max(REQUEST_COST_IN_JOBS, cost);
        }

        @Override
        public int bytes() {
            return bytes;
        }

        @Override
        public LuaTable encode() {
            return AttemptReportEncoder.encode(workerId, request.reports(), executor.cipher())
                    .put("worker", workerId)
                    .put("sequence", sequence)
                    .put("leaseMillis", leaseMillis)
                    .put("leaseVersion", leaseVersion)
                    .put("settingsVersion", settingsVersion)
                    .put("permits", request.permits())
                    .put("prefetch", request.prefetch())
                    .put("maxBytes", request.maxBytes())
                    .flag("suspect", request.suspect())
                    .flag("cold", cold)
                    .flag("polling", request.polling())
                    .flag("leaving", request.leaving());
        }

        @Override
        public void complete(Object response, LuaTable callResponse) {
            result.complete(decodeResponse(LuaTable.of(response), sequence, callResponse));
        }

        @Override
        public void fail(Throwable error) {
            result.completeExceptionally(error);
        }
    }

    private final ScriptExecutor executor;
    private final MultiQueueBatcher<AckAndClaim> batcher;
    private final String queue;
    private final String workerId;
    private final long leaseMillis;
    private long callCount;
    private boolean cold = true;
    private @Nullable Long leaseVersion;
    private @Nullable String settingsVersion;

    RedisWorkerSession(
            ScriptExecutor executor,
            MultiQueueBatcher<AckAndClaim> batcher,
            String queue,
            String workerId,
            Duration lease) {
        this.executor = executor;
        this.batcher = batcher;
        this.queue = queue;
        this.workerId = workerId;
        this.leaseMillis = lease.toMillis();
    }

    @Override
    public CompletableFuture<AckAndClaimRequest.Response> ackAndClaim(AckAndClaimRequest request) {
        AckAndClaim item = new AckAndClaim(request, ++callCount);
        batcher.add(item);
        return item.result;
    }

    @Override
    public boolean hasLease() {
        return leaseVersion != null;
    }

    @Override
    public boolean hasCalled() {
        return callCount > 0;
    }

    @Override
    public CompletableFuture<Boolean> renew() {
        LuaTable request = new LuaTable().put("worker", workerId).put("leaseMillis", leaseMillis);
        return executor.send(ScriptCall.of(RENEW_LEASE, queue, request).on(ConnectionRole.LEASE))
                .thenApply(response -> response.is("renewed"));
    }

    @Override
    public CompletableFuture<Map<String, LeasedJob>> listLeasedJobs() {
        return listLeasedJobs("0", new HashMap<>());
    }

    private CompletableFuture<Map<String, LeasedJob>> listLeasedJobs(String cursor, Map<String, LeasedJob> jobById) {
        LuaTable request = new LuaTable().put("worker", workerId).put("cursor", cursor);
        return executor.send(LIST_LEASED_JOBS, queue, request).thenCompose(page -> {
            List<String> marks = page.texts("marks");
            for (int i = 0; i < marks.size(); i += 2) {
                String mark = marks.get(i + 1);
                jobById.put(marks.get(i), new LeasedJob(ClaimToken.fromMark(mark), ClaimToken.isCancelled(mark)));
            }
            return page.has("cursor") ? listLeasedJobs(page.text("cursor"), jobById) : completedFuture(jobById);
        });
    }

    private AckAndClaimRequest.Response decodeResponse(LuaTable response, long sequence, LuaTable callResponse) {
        leaseVersion = response.has("leaseVersion") ? response.number("leaseVersion") : null;
        settingsVersion = response.has("settingsVersion") ? response.text("settingsVersion") : settingsVersion;
        if (response.has("workerLostDeaths")) {
            new SeriesStore(executor).addWorkerLostDeaths(queue, response.number("workerLostDeaths"));
        }
        cold &= !response.has("ids");
        return new AckAndClaimRequest.Response(
                response.has("ids")
                        ? ClaimDecoder.decodeJobs(
                                executor.cipher(),
                                queue,
                                response,
                                callResponse,
                                ClaimToken.format(workerId, sequence, callResponse.number("appliedAt")))
                        : List.of(),
                response.has("staleIds") ? response.texts("staleIds") : List.of(),
                response.is("idle"),
                response.is("urgent"),
                response.is("claimable"),
                response.has("suspects"),
                response.is("diverged"),
                response.has("wakeAt")
                        ? Duration.of(
                                response.number("wakeAt") * 1000 - callResponse.number("micros"), ChronoUnit.MICROS)
                        : null,
                response.has("settingsVersion") ? StoredSettings.in(response) : null);
    }
}

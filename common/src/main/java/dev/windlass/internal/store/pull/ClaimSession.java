package dev.windlass.internal.store.pull;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.windlass.internal.redis.Batcher;
import dev.windlass.internal.redis.ConnectionRole;
import dev.windlass.internal.redis.LuaTable;
import dev.windlass.internal.redis.MultiQueueBatcher;
import dev.windlass.internal.redis.Script;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.store.attempt.ClaimDecoder;
import dev.windlass.internal.store.namespace.QueueRegistry;
import dev.windlass.internal.store.queue.QueueScripts;
import dev.windlass.internal.store.queue.SeriesStore;
import dev.windlass.internal.store.queue.StoredSettings;
import dev.windlass.queue.QueueSettings;
import dev.windlass.spi.pull.ClaimRequest;
import dev.windlass.spi.pull.LeaseExpiry;
import dev.windlass.spi.worker.AckAndClaimRequest;
import dev.windlass.spi.worker.ClaimedJob;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One process's calls of {@code pull/claim_jobs.lua} for one queue. Only one call may be in flight. */
final class ClaimSession {
    private static final Script CLAIM_JOBS = QueueScripts.writing("pull/claim_jobs");
    private static final int CALL_COST_IN_JOBS = 3;

    /**
     * What the process asks of the queue.
     *
     * @param listening whether the process has long polls
     * @param handOff whether the process was woken, and has no claim to serve
     */
    record Request(List<ClaimRequest> claims, boolean listening, boolean handOff) {}

    /** The jobs of one claim, and the queue's settings and token key at that time. */
    record Grant(JobLease.Claim claim, List<ClaimedJob> jobs, QueueSettings settings, byte[] tokenKey) {}

    /**
     * What the queue responds.
     *
     * @param grants for each claim, its jobs or null
     * @param idle whether the queue will wake this process when there is work
     * @param wakeIn how long until the queue has maintenance to do
     */
    record Response(
            List<@Nullable Grant> grants,
            boolean claimable,
            boolean idle,
            boolean suspects,
            @Nullable Duration wakeIn) {}

    private final ScriptExecutor executor;
    private final MultiQueueBatcher<Call> batcher;
    private final String queue;
    private final String pollerId;
    private final PullWorkers workers;
    private QueueSettings settings = QueueSettings.NONE;
    private @Nullable String settingsVersion;
    private boolean registered;
    /** Is replaced once the queue has adopted it, so that a queue that is deleted and recreated gets another key. */
    private byte[] newTokenKey = TokenCodec.generateKey();

    ClaimSession(
            ScriptExecutor executor,
            MultiQueueBatcher<Call> batcher,
            String queue,
            String pollerId,
            PullWorkers workers) {
        this.executor = executor;
        this.batcher = batcher;
        this.queue = queue;
        this.pollerId = pollerId;
        this.workers = workers;
    }

    static MultiQueueBatcher<Call> createBatcher(ScriptExecutor executor) {
        return new MultiQueueBatcher<>(
                executor,
                executor::send,
                CLAIM_JOBS,
                ConnectionRole.WORK,
                new Batcher.Options(ScriptExecutor.BATCH, false),
                List::getFirst);
    }

    CompletableFuture<Response> send(Request request) {
        Call call = new Call(request);
        batcher.add(call);
        return call.result;
    }

    /** This queue's part of a call. */
    final class Call implements MultiQueueBatcher.Item, MultiQueueBatcher.QueueRequest {
        private final Request request;
        private final List<String> countedWorkers = workers.takeIdsToCount();
        private final CompletableFuture<Response> result = new CompletableFuture<>();

        private Call(Request request) {
            this.request = request;
        }

        @Override
        public String queue() {
            return queue;
        }

        @Override
        public int count() {
            return CALL_COST_IN_JOBS;
        }

        @Override
        public int bytes() {
            return 0;
        }

        /** As a Java worker does, the first claim lists the queue. */
        @Override
        public CompletableFuture<?> prepare() {
            return registered || request.claims().isEmpty()
                    ? completedFuture(null)
                    : new QueueRegistry(executor).add(queue).thenRun(() -> registered = true);
        }

        @Override
        public LuaTable encode() {
            return new LuaTable()
                    .put(
                            "claims",
                            request.claims().stream().map(Call::encodeClaim).toList())
                    .put("maxBytes", AckAndClaimRequest.MAX_RECORD_BYTES)
                    .put("poller", pollerId)
                    .flag("listening", request.listening())
                    .flag("handOff", request.handOff())
                    .put("settingsVersion", settingsVersion)
                    .put("newTokenKey", newTokenKey)
                    .put("countedWorkers", countedWorkers.isEmpty() ? null : countedWorkers);
        }

        private static LuaTable encodeClaim(ClaimRequest claim) {
            return new LuaTable()
                    .put("worker", claim.workerId())
                    .put("maxJobs", claim.maxJobs())
                    .put("leaseMillis", claim.lease().toMillis())
                    .flag("expiryFailsAttempt", claim.leaseExpiry() == LeaseExpiry.FAILS_ATTEMPT);
        }

        @Override
        public void complete(Object queueResponse, LuaTable callResponse) {
            LuaTable response = LuaTable.of(queueResponse);
            if (response.has("settingsVersion")) {
                settingsVersion = response.text("settingsVersion");
                settings = StoredSettings.in(response);
            }
            if (Arrays.equals(response.bytes("tokenKey"), newTokenKey)) {
                newTokenKey = TokenCodec.generateKey();
            }
            recordCounts(response);
            long wakeInMicros = response.number("wakeAt") * 1000 - callResponse.number("micros");
            result.complete(new Response(
                    decodeGrants(response, callResponse),
                    response.is("claimable"),
                    response.is("idle"),
                    response.has("suspects"),
                    response.has("wakeAt") ? Duration.of(wakeInMicros, ChronoUnit.MICROS) : null));
        }

        private void recordCounts(LuaTable response) {
            List<?> runningCounts = response.list("runningCounts");
            for (int i = 0; i < runningCounts.size(); i++) {
                int runningCount =
                        runningCounts.get(i) instanceof byte[] count ? Integer.parseInt(LuaTable.text(count)) : 0;
                workers.setRunningCount(countedWorkers.get(i), runningCount);
            }
            if (response.has("workerLostDeaths") || response.has("expiredAttempts")) {
                new SeriesStore(executor)
                        .addUnreportedFailures(
                                queue, response.number("expiredAttempts"), response.number("workerLostDeaths"));
            }
        }

        private List<@Nullable Grant> decodeGrants(LuaTable response, LuaTable callResponse) {
            // The jobs of all claims are decoded together, so their tokens are in the grants instead.
            List<ClaimedJob> jobs = response.has("ids")
                    ? ClaimDecoder.decodeJobs(executor.cipher(), queue, response, callResponse, "")
                    : List.of();
            List<@Nullable Grant> grants = new ArrayList<>();
            int offset = 0;
            for (LuaTable served : response.messages("claims")) {
                List<ClaimedJob> claimedJobs = jobs.subList(offset, offset + (int) served.number("jobCount"));
                offset += claimedJobs.size();
                JobLease.Claim claim = JobLease.Claim.parse(served.text("token"));
                if (served.has("runningCount")) {
                    workers.setRunningCount(claim.workerId(), (int) served.number("runningCount"));
                }
                grants.add(
                        claimedJobs.isEmpty()
                                ? null
                                : new Grant(claim, claimedJobs, settings, requireNonNull(response.bytes("tokenKey"))));
            }
            while (grants.size() < request.claims().size()) {
                grants.add(null);
            }
            return grants;
        }

        @Override
        public void fail(Throwable error) {
            // Unknown counts must not keep workers listed, and the queue polled, through an outage or after the client
            // closes.
            countedWorkers.forEach(workerId -> workers.setRunningCount(workerId, 0));
            result.completeExceptionally(error);
        }
    }
}

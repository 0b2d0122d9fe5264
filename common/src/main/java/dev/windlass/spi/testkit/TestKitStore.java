package dev.windlass.spi.testkit;

import static java.util.Objects.requireNonNull;

import dev.windlass.internal.client.RedisClientRuntime;
import dev.windlass.internal.payload.PayloadCodec;
import dev.windlass.internal.payload.ValueCipher;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.store.attempt.RedisWorkerStore;
import dev.windlass.internal.store.format.JobHeader;
import dev.windlass.internal.store.job.PreparedJob;
import dev.windlass.internal.store.namespace.WorkerRegistry;
import dev.windlass.internal.store.namespace.WorkerWakeups;
import dev.windlass.internal.util.Futures;
import dev.windlass.job.NewJob;
import dev.windlass.queue.WorkerInfo;
import dev.windlass.spi.ClientRuntime;
import dev.windlass.spi.worker.AckAndClaimRequest;
import dev.windlass.spi.worker.ClaimedJob;
import dev.windlass.spi.worker.JobId;
import dev.windlass.spi.worker.JobRecord;
import dev.windlass.spi.worker.WorkerSession;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The store operations that drive a namespace on a test clock. It is not thread-safe. */
public final class TestKitStore {
    /** Leases and heartbeats expire on the test clock but are renewed in real time, so they must outlast any test. */
    public static final Duration UNEXPIRING_LEASE = Duration.ofDays(3650);

    private static final AckAndClaimRequest EMPTY_REQUEST = new AckAndClaimRequest(List.of(), 0, 0, false, false);

    /**
     * What a worker would find in a queue.
     *
     * @param nextDueIn the time until a job or a lease of the queue is due, or null if none is
     */
    public record QueueProbe(
            boolean hasClaimableJobs, @Nullable Duration nextDueIn) {}

    private final ScriptExecutor redis;
    private final Map<String, WorkerSession> sessionsByQueue = new HashMap<>();

    public TestKitStore(ClientRuntime runtime) {
        this.redis = RedisClientRuntime.of(runtime).redis();
    }

    /** Encodes the job and returns it as a claim would, without Redis. {@code localId} is the id without its queue. */
    public static ClaimedJob simulateClaim(NewJob job, String localId, int failureCount, PayloadCodec codec) {
        JobRecord record = requireNonNull(
                JobRecord.decode(PreparedJob.of(job, codec, ValueCipher.NONE).record()));
        return new ClaimedJob(
                new JobId(job.queue(), localId),
                "test",
                record,
                JobHeader.unpackForHandler(job.queue(), record.header()),
                failureCount,
                0,
                0,
                false,
                false);
    }

    /** Promotes the queue's due jobs, and claims none. */
    public QueueProbe probeQueue(String queue) {
        WorkerSession session = sessionsByQueue.computeIfAbsent(
                queue, _ -> new RedisWorkerStore(redis).openSession(queue, "test-kit", UNEXPIRING_LEASE));
        AckAndClaimRequest.Response reply = Futures.join(session.ackAndClaim(EMPTY_REQUEST));
        return new QueueProbe(reply.claimable() || reply.suspects(), reply.wakeIn());
    }

    /** Records a heartbeat on the worker's behalf, valid for {@link #UNEXPIRING_LEASE}. */
    public void extendHeartbeat(WorkerInfo worker) {
        new WorkerRegistry(redis).recordHeartbeat(worker, UNEXPIRING_LEASE);
    }

    /** A queue does not wake a worker that has been idle for an hour on the test clock, so this does. */
    public void wakeWorkers(String queue, List<String> workerIds) {
        WorkerWakeups.wakeWorkers(redis, queue, workerIds);
    }
}

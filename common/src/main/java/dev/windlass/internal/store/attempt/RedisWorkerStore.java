package dev.windlass.internal.store.attempt;

import dev.windlass.error.MissingKeyException;
import dev.windlass.internal.redis.Batcher;
import dev.windlass.internal.redis.ConnectionRole;
import dev.windlass.internal.redis.LuaTable;
import dev.windlass.internal.redis.MultiQueueBatcher;
import dev.windlass.internal.redis.Script;
import dev.windlass.internal.redis.ScriptCall;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.store.namespace.WorkerRegistry;
import dev.windlass.internal.store.queue.QueueScripts;
import dev.windlass.internal.store.queue.SeriesWriter;
import dev.windlass.queue.WorkerInfo;
import dev.windlass.retry.RetryDecision;
import dev.windlass.spi.worker.AttemptStateStore;
import dev.windlass.spi.worker.ClaimedJob;
import dev.windlass.spi.worker.JobRecord;
import dev.windlass.spi.worker.WorkerSession;
import dev.windlass.spi.worker.WorkerStore;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;

/** Owns the batchers that one worker's sessions and attempts share. */
public final class RedisWorkerStore implements WorkerStore {
    private static final Script ACK_AND_CLAIM = QueueScripts.writing("attempt/ack_and_claim");
    private static final Script SAVE_ATTEMPT_DATA = QueueScripts.writing("attempt/save_attempt_data");

    private final ScriptExecutor executor;
    private final SeriesWriter series;
    private final MultiQueueBatcher<RedisWorkerSession.AckAndClaim> claimBatcher;
    private final MultiQueueBatcher<AttemptDataUpdate> durableUpdateBatcher;
    private final MultiQueueBatcher<AttemptDataUpdate> updateBatcher;

    public RedisWorkerStore(ScriptExecutor executor) {
        this(executor, executor::send);
    }

    /** {@code transport} sends the batched calls, so that a test can repeat them. */
    public RedisWorkerStore(ScriptExecutor executor, Function<ScriptCall, CompletableFuture<LuaTable>> transport) {
        this.executor = executor;
        series = new SeriesWriter(executor);
        claimBatcher = new MultiQueueBatcher<>(
                executor,
                transport,
                ACK_AND_CLAIM,
                ConnectionRole.WORK,
                new Batcher.Options(ScriptExecutor.BATCH, false),
                requests -> requests.getFirst());
        Function<ConnectionRole, MultiQueueBatcher<AttemptDataUpdate>> createUpdateBatcher =
                role -> new MultiQueueBatcher<>(
                        executor,
                        transport,
                        SAVE_ATTEMPT_DATA,
                        role,
                        new Batcher.Options(ScriptExecutor.BATCH, role == ConnectionRole.DURABLE),
                        AttemptDataUpdate::combine);
        durableUpdateBatcher = createUpdateBatcher.apply(ConnectionRole.DURABLE);
        updateBatcher = createUpdateBatcher.apply(ConnectionRole.WORK);
    }

    @Override
    public WorkerSession openSession(String queue, String workerId, Duration lease) {
        return new RedisWorkerSession(executor, claimBatcher, queue, workerId, lease);
    }

    @Override
    public AttemptStateStore.Persistent openAttemptState(ClaimedJob job, BooleanSupplier stopped) {
        return new RedisAttemptStateStore(
                executor,
                update -> (update.isDurable() ? durableUpdateBatcher : updateBatcher).add(update),
                job,
                stopped);
    }

    @Override
    public long toEpochMillis(long nanoTime) {
        return executor.millisAt(nanoTime);
    }

    @Override
    public MissingKeyException createMissingKeyError(JobRecord record) {
        return executor.cipher().createMissingKeyError(record.payload());
    }

    @Override
    public Runnable subscribeToWakeups(String workerId, Consumer<String> onWakeup, Runnable onSubscribed) {
        return executor.wakeups().listen("worker:" + workerId, onWakeup, onSubscribed)::close;
    }

    @Override
    public long recordHeartbeat(WorkerInfo worker, Duration validFor) {
        return new WorkerRegistry(executor).recordHeartbeat(worker, validFor);
    }

    @Override
    public CompletableFuture<?> removeWorker(String workerId) {
        return new WorkerRegistry(executor).removeWorker(workerId);
    }

    @Override
    public void addToSeries(String queue, RetryDecision decision, long waitedMillis, long ranNanos) {
        series.getCounters(queue).add(decision, waitedMillis, ranNanos);
    }

    @Override
    public CompletableFuture<?> flushSeries() {
        return series.flush();
    }
}

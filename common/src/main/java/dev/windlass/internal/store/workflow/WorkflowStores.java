package dev.windlass.internal.store.workflow;

import dev.windlass.internal.payload.PayloadCodec;
import dev.windlass.internal.redis.MultiQueueBatcher;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.store.namespace.QueueRegistry;
import dev.windlass.spi.worker.ClaimedJob;
import dev.windlass.spi.workflow.WorkflowStore;
import dev.windlass.trace.Tracing;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The workflow components that one client shares between its callers, its workers and its relay. */
public final class WorkflowStores implements AutoCloseable {
    private static final Duration MAX_CLOSE_DELAY = Duration.ofSeconds(2);

    private final ScriptExecutor redis;
    private final PayloadCodec codec;
    private final @Nullable Tracing tracing;
    private final WorkflowReader reader;
    private final MultiQueueBatcher<WorkflowSave> saveBatcher;
    private final OutboxStore outboxes;
    private final OutboxRelay relay;

    public WorkflowStores(ScriptExecutor redis, PayloadCodec codec, @Nullable Tracing tracing) {
        this.redis = redis;
        this.codec = codec;
        this.tracing = tracing;
        reader = new WorkflowReader(redis);
        saveBatcher = WorkflowSave.createBatcher(redis);
        outboxes = new OutboxStore(redis);
        relay = new OutboxRelay(outboxes);
        redis.setOutboxListener(relay::relayQueue);
    }

    public WorkflowReader reader() {
        return reader;
    }

    public WorkflowSender createSender() {
        return new WorkflowSender(redis, codec, tracing);
    }

    public WorkflowStore openAttemptStore(ClaimedJob job, BooleanSupplier stopped) {
        var encoder = new ChildEncoder(redis, codec, tracing, job.id(), job.options());
        return new RedisWorkflowStore(redis, reader, saveBatcher::add, encoder, job, stopped);
    }

    /** Delivers the entries of every queue, and those that they cause. Returns whether there were any. */
    public boolean flushOutboxes() {
        for (boolean hadEntries = false; ; hadEntries = true) {
            boolean delivered = false;
            for (String queue : new QueueRegistry(redis).names()) {
                delivered |= outboxes.drain(queue);
            }
            if (!delivered) {
                return hadEntries;
            }
        }
    }

    @Override
    public void close() {
        relay.close(MAX_CLOSE_DELAY);
    }
}

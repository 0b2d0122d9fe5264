package dev.windlass.internal.store.workflow;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.windlass.error.InvalidInputException;
import dev.windlass.error.StorageException;
import dev.windlass.internal.redis.LuaTable;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.store.format.ClaimToken;
import dev.windlass.internal.util.Futures;
import dev.windlass.internal.util.Timers;
import dev.windlass.retry.Outcome;
import dev.windlass.spi.worker.AttemptStateStore;
import dev.windlass.spi.worker.ClaimedJob;
import dev.windlass.spi.workflow.WorkflowEntry;
import dev.windlass.spi.workflow.WorkflowEntry.ChildKind;
import dev.windlass.spi.workflow.WorkflowKeys;
import dev.windlass.spi.workflow.WorkflowSnapshot;
import dev.windlass.spi.workflow.WorkflowStore;
import dev.windlass.spi.workflow.WorkflowUpdate;
import dev.windlass.workflow.ChildCounts;
import io.github.resilience4j.core.IntervalFunction;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One attempt's workflow state in Redis. Updates are buffered for a few milliseconds, so that those of a handler which then
 * suspends its job travel in the attempt's report and need no call of their own.
 */
final class RedisWorkflowStore implements WorkflowStore {
    private static final long MAX_BUFFER_NANOS = TimeUnit.MILLISECONDS.toNanos(10);
    private static final int MAX_BUFFER_COST = ScriptExecutor.BATCH / 4;
    private static final int MAX_BUFFER_BYTES = 256 * 1024;
    private static final int MAX_REPORT_COST = 8;
    private static final int MAX_REPORT_BYTES = 8 * 1024;
    private static final IntervalFunction RETRY_MILLIS = IntervalFunction.ofRandomized(100);

    private final ScriptExecutor redis;
    private final WorkflowReader reader;
    private final Consumer<WorkflowSave> sender;
    private final ChildEncoder encoder;
    private final ClaimedJob job;
    private final BooleanSupplier stopped;
    private @Nullable String batchQueue;
    private List<LuaTable> buffer = new ArrayList<>();
    private int bufferCost;
    private int bufferBytes;
    private @Nullable Future<?> flushTimer;

    /** Completes when every update that has left the buffer is stored. A failure is passed on to all later updates. */
    private CompletableFuture<Void> stored = completedFuture(null);

    RedisWorkflowStore(
            ScriptExecutor redis,
            WorkflowReader reader,
            Consumer<WorkflowSave> sender,
            ChildEncoder encoder,
            ClaimedJob job,
            BooleanSupplier stopped) {
        this.redis = redis;
        this.reader = reader;
        this.sender = sender;
        this.encoder = encoder;
        this.job = job;
        this.stopped = stopped;
    }

    /** A handler that is being stopped must still be able to register the compensation of a step that it has completed. */
    static <T> T awaitUninterruptibly(CompletableFuture<T> future) {
        try {
            return future.join();
        } catch (CompletionException e) {
            throw Futures.cause(e) instanceof RuntimeException failure ? failure : e;
        }
    }

    @Override
    public WorkflowSnapshot load() {
        List<String> keys = WorkflowKeys.split(job.workflowKeys());
        Map<String, WorkflowEntry> entries = reader.readEntries(job.id(), keys);
        if (entries.size() < keys.size()) {
            throw new CorruptStateException();
        }
        return new WorkflowSnapshot(entries, ClaimToken.getClaimTime(job.token()));
    }

    @Override
    public long nowMillis() {
        return redis.nowMillis();
    }

    @Override
    public void add(WorkflowUpdate update) {
        switch (update) {
            case WorkflowUpdate.Put(String key, WorkflowEntry.Saved entry) ->
                addToBuffer(createUpdate("put", key)
                        .put("entry", WorkflowCodec.encodeEntry(entry, redis.cipher()))
                        .flag(
                                "consumesSignal",
                                entry instanceof WorkflowEntry.SignalReceiver receiver
                                        && receiver.signalKey() != null));
            case WorkflowUpdate.AddChildren children -> addChildren(children);
            case WorkflowUpdate.AddCompensation compensation -> addCompensation(compensation);
            case WorkflowUpdate.ClearCompensations(String key, WorkflowEntry.Decision marker) ->
                addToBuffer(createUpdate("clearCompensations", key)
                        .put("entry", WorkflowCodec.encodeEntry(marker, redis.cipher())));
            case WorkflowUpdate.SetHandledCounts(String key, ChildCounts counts) ->
                addToBuffer(createUpdate("setHandledCounts", key)
                        .put("counts", counts == null ? null : WorkflowCodec.encodeCounts(counts)));
            case WorkflowUpdate.CancelChildren(String key) -> addToBuffer(createUpdate("cancelChildren", key));
        }
    }

    private static LuaTable createUpdate(String action, String key) {
        return new LuaTable().put("action", action).put("key", key);
    }

    private static LuaTable createUpdate(String action, String key, String name, ChildKind kind, String idPrefix) {
        return createUpdate(action, key)
                .put("name", name)
                .put("kind", WorkflowCodec.encodeKind(kind))
                .put("prefix", idPrefix);
    }

    private void addChildren(WorkflowUpdate.AddChildren children) {
        List<ChildEncoder.Part> parts =
                encoder.encodeParts(children.jobs(), children.offset() == 0 ? null : batchQueue);
        long offset = children.offset();
        for (int i = 0; i < parts.size(); i++) {
            ChildEncoder.Part part = parts.get(i);
            addToBuffer(part.addTo(createUpdate(
                            "addChildren", children.key(), children.name(), children.kind(), children.idPrefix()))
                    .put("offset", offset)
                    .flag("start", children.start() && i == parts.size() - 1));
            offset += part.count();
            batchQueue = part.queue();
        }
        // The script may reject these updates, and a report has no response.
        if (children.kind() == ChildKind.OPEN_BATCH || children.offset() > 0 || parts.size() > 1) {
            awaitUninterruptibly(children.start() ? flush() : completedFuture(null));
        }
    }

    private void addCompensation(WorkflowUpdate.AddCompensation compensation) {
        ChildEncoder.Part part = encoder.encodeCompensation(compensation.job());
        addToBuffer(part.addTo(createUpdate(
                        "addCompensation",
                        compensation.key(),
                        compensation.name(),
                        ChildKind.COMPENSATION,
                        compensation.idPrefix()))
                .put("childKey", compensation.childKey())
                .put("resultsField", compensation.resultsField()));
    }

    /** A full buffer is sent at once, and the handler then waits for the previous call, so one call overlaps its work. */
    private void addToBuffer(LuaTable update) {
        CompletableFuture<Void> previous;
        synchronized (this) {
            byte[] jobs = update.bytes("jobs");
            buffer.add(update);
            bufferCost += 1 + (int) update.number("count") / 2;
            bufferBytes += jobs == null ? 0 : jobs.length;
            if (bufferCost < MAX_BUFFER_COST && bufferBytes < MAX_BUFFER_BYTES) {
                flushTimer = flushTimer != null ? flushTimer : Timers.after(MAX_BUFFER_NANOS, this::flushAfterDelay);
                return;
            }
            previous = stored;
            flush();
        }
        awaitUninterruptibly(previous);
    }

    private synchronized void flushAfterDelay() {
        if (flushTimer != null) {
            flush();
        }
    }

    private synchronized void cancelFlushTimer() {
        if (flushTimer != null) {
            flushTimer.cancel(false);
            flushTimer = null;
        }
    }

    @Override
    public synchronized CompletableFuture<Void> flush() {
        cancelFlushTimer();
        if (!buffer.isEmpty()) {
            var save = new WorkflowSave(job, buffer, bufferCost, bufferBytes, new CompletableFuture<>());
            buffer = new ArrayList<>();
            bufferCost = 0;
            bufferBytes = 0;
            stored = stored.thenCompose(_ -> sendUntilStopped(save)).thenAccept(RedisWorkflowStore::checkResult);
        }
        return stored;
    }

    private CompletableFuture<String> sendUntilStopped(WorkflowSave save) {
        CompletableFuture<String> attempt = new CompletableFuture<>();
        attempt.whenComplete((result, error) -> {
            if (error == null) {
                save.result().complete(result);
            } else if (stopped.getAsBoolean()) {
                save.fail(error);
            } else {
                Timers.after(TimeUnit.MILLISECONDS.toNanos(RETRY_MILLIS.apply(1)), () -> sendUntilStopped(save));
            }
        });
        sender.accept(new WorkflowSave(job, save.updates(), save.count(), save.bytes(), attempt));
        return save.result();
    }

    private static void checkResult(String result) {
        switch (result) {
            case "saved" -> {}
            case "stale" -> throw new AttemptStateStore.StaleClaimException();
            case "out-of-memory" ->
                throw new StorageException("Redis has reached its maxmemory, so it accepts no new batch", null);
            default -> throw new InvalidInputException("jobs", WorkflowSender.describeBatchRejection(result));
        }
    }

    @Override
    public Outcome.Suspended suspend(List<String> waitKeys, long deadline) {
        CompletableFuture<Void> earlierUpdates;
        LuaTable request = new LuaTable().put("keys", String.join("", waitKeys)).put("deadline", deadline);
        synchronized (this) {
            cancelFlushTimer();
            earlierUpdates = bufferCost > MAX_REPORT_COST || bufferBytes > MAX_REPORT_BYTES ? flush() : stored;
            request.put("updates", List.copyOf(buffer));
        }
        awaitUninterruptibly(earlierUpdates);
        return new Outcome.Suspended(request.pack());
    }
}

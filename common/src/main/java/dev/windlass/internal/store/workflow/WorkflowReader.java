package dev.windlass.internal.store.workflow;

import static java.util.Objects.requireNonNull;

import dev.windlass.error.WindlassException;
import dev.windlass.internal.redis.Batcher;
import dev.windlass.internal.redis.ConnectionRole;
import dev.windlass.internal.redis.LuaTable;
import dev.windlass.internal.redis.MultiQueueBatcher;
import dev.windlass.internal.redis.Script;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.store.format.WorkflowLimits;
import dev.windlass.internal.store.job.AttemptData;
import dev.windlass.internal.store.queue.QueueScripts;
import dev.windlass.internal.util.Futures;
import dev.windlass.spi.worker.JobId;
import dev.windlass.spi.workflow.WorkflowEntry;
import dev.windlass.spi.workflow.WorkflowKeys;
import dev.windlass.spi.workflow.WorkflowSnapshot;
import dev.windlass.workflow.ChildInfo;
import dev.windlass.workflow.ChildState;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Reads jobs' workflow entries. Reads of many jobs and queues share calls. */
public final class WorkflowReader {
    private static final Script READ_ENTRIES = QueueScripts.reading("workflow/read_entries");
    private static final Script READ_JOBS = QueueScripts.reading("job/read_jobs");
    private static final Script INSPECT_QUEUE = QueueScripts.reading("workflow/inspect_queue");
    private static final int MAX_PAGES_PER_LISTING = 400;
    private static final int PAGES_PER_READ = 20;

    /** A job's workflow entries, and what its status says of them. */
    public record StoredWorkflow(WorkflowSnapshot snapshot, List<String> waitKeys, boolean compensated) {}

    /**
     * What may show that a queue's workflows have stalled.
     *
     * @param outboxSince since when the queue's outbox has had entries and delivered none
     * @param parents the longest suspended jobs that have unfinished children and no deadline
     */
    public record Inspection(@Nullable Instant outboxSince, List<JobId> parents) {}

    private record Read(String queue, List<String> fields, CompletableFuture<List<byte[]>> values)
            implements MultiQueueBatcher.Item {
        @Override
        public int count() {
            return fields.size();
        }

        @Override
        public int bytes() {
            return 0;
        }

        @Override
        public void fail(Throwable error) {
            values.completeExceptionally(error);
        }
    }

    private record QueueReads(List<Read> reads) implements MultiQueueBatcher.QueueRequest {
        @Override
        public LuaTable encode() {
            return new LuaTable()
                    .put(
                            "fields",
                            reads.stream().flatMap(read -> read.fields.stream()).toList());
        }

        @Override
        public void complete(Object response, LuaTable callResponse) {
            int offset = ((Number) response).intValue();
            for (Read read : reads) {
                read.values.complete(callResponse.attachments().subList(offset, offset + read.count()));
                offset += read.count();
            }
        }
    }

    private final ScriptExecutor redis;
    private final MultiQueueBatcher<Read> batcher;

    public WorkflowReader(ScriptExecutor redis) {
        this.redis = redis;
        batcher = new MultiQueueBatcher<>(
                redis,
                redis::send,
                READ_ENTRIES,
                ConnectionRole.WORK,
                new Batcher.Options(ScriptExecutor.BATCH, false),
                QueueReads::new);
    }

    public Inspection inspectQueue(String queue, Instant suspendedBefore) {
        LuaTable response =
                redis.run(INSPECT_QUEUE, queue, new LuaTable().put("suspendedBefore", suspendedBefore.toEpochMilli()));
        return new Inspection(
                response.time("outboxSince"),
                response.texts("parentIds").stream()
                        .map(id -> new JobId(queue, id))
                        .toList());
    }

    /** Returns empty if there is no such job. */
    public Optional<StoredWorkflow> findWorkflow(JobId id) {
        LuaTable response = redis.run(READ_JOBS, id.queue(), new LuaTable().put("ids", List.of(id.local())));
        LuaTable status = response.messages("jobs").getFirst();
        if (!status.has("id")) {
            return Optional.empty();
        }
        Map<String, WorkflowEntry> entries = readEntries(id, WorkflowKeys.split(status.text("workflow")));
        List<String> waitKeys =
                status.text("state").equals("suspended") ? WorkflowKeys.split(status.text("waits")) : List.of();
        return Optional.of(new StoredWorkflow(
                new WorkflowSnapshot(entries, response.number("micros") / 1000), waitKeys, status.is("compensated")));
    }

    /** Returns the entries with these keys, in order, without those that are missing or corrupt. */
    Map<String, WorkflowEntry> readEntries(JobId id, List<String> keys) {
        Map<String, WorkflowEntry> entries = new LinkedHashMap<>();
        for (int from = 0; from < keys.size(); from += ScriptExecutor.BATCH) {
            List<String> window = keys.subList(from, Math.min(keys.size(), from + ScriptExecutor.BATCH));
            var read = new Read(
                    id.queue(),
                    window.stream().map(key -> id.local() + ":w" + key).toList(),
                    new CompletableFuture<>());
            batcher.add(read);
            List<byte[]> values = RedisWorkflowStore.awaitUninterruptibly(read.values);
            for (int i = 0; i < window.size(); i++) {
                String key = window.get(i);
                decodeEntry(id, key, values.get(i)).ifPresent(entry -> entries.put(key, entry));
            }
        }
        return entries;
    }

    private Optional<WorkflowEntry> decodeEntry(JobId id, String key, byte @Nullable [] packed) {
        try {
            LuaTable entry = LuaTable.unpack(requireNonNull(packed));
            if (entry.is("hasLargeValue")) {
                var read = AttemptData.read(redis, id, List.of("v" + key));
                entry.put(
                        "value",
                        requireNonNull(
                                RedisWorkflowStore.awaitUninterruptibly(read).get("v" + key)));
            }
            return Optional.of(WorkflowCodec.decodeEntry(entry, redis.cipher()));
        } catch (WindlassException e) {
            throw e;
        } catch (RuntimeException corrupt) {
            return Optional.empty();
        }
    }

    /**
     * Appends the entry's children in {@code state}, from index {@code from}, until {@code children} has {@code limit} elements
     * or a bounded number has been examined. Returns the index to continue from.
     */
    public long listChildren(
            JobId parent,
            String key,
            WorkflowEntry.Children entry,
            @Nullable ChildState state,
            long from,
            int limit,
            List<ChildInfo> children) {
        long total = entry.counts().total();
        long end = Math.min(total, from + (long) MAX_PAGES_PER_LISTING * WorkflowLimits.PAGE_SIZE);
        Map<String, byte[]> pages = Map.of();
        long loadedUntil = 0;
        long index = from;
        for (; index < end && children.size() < limit; index++) {
            long page = index / WorkflowLimits.PAGE_SIZE;
            if (entry.isBatch() && page >= loadedUntil) {
                loadedUntil = page + PAGES_PER_READ;
                List<String> names = LongStream.range(page, loadedUntil)
                        .mapToObj(number -> "p" + key + number)
                        .toList();
                pages = Futures.join(AttemptData.read(redis, parent, names));
            }
            ChildState childState = entry.isBatch() ? getState(pages.get("p" + key + page), index) : entry.getState();
            if (state == null || childState == state) {
                children.add(new ChildInfo(entry.getChildId(index), entry.name(), childState));
            }
        }
        return index;
    }

    private static ChildState getState(byte @Nullable [] page, long index) {
        int position = (int) (index % WorkflowLimits.PAGE_SIZE);
        return page == null || position >= page.length
                ? ChildState.UNFINISHED
                : WorkflowCodec.decodeState(page[position]);
    }
}

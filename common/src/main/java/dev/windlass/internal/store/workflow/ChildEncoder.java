package dev.windlass.internal.store.workflow;

import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.payload.PayloadCodec;
import dev.windlass.internal.redis.LuaTable;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.store.job.PreparedJob;
import dev.windlass.job.JobOptions;
import dev.windlass.job.NewJob;
import dev.windlass.job.Origin;
import dev.windlass.spi.worker.JobId;
import dev.windlass.spi.worker.JobRecord;
import dev.windlass.spi.workflow.WorkflowKeys;
import dev.windlass.spi.workflow.WorkflowStore;
import dev.windlass.trace.Tracing;
import dev.windlass.workflow.Workflows;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Encodes the children of one parent as {@code lib/child_commands.lua} takes them. */
final class ChildEncoder {
    private static final int MAX_PART_BYTES = 512 * 1024;
    private static final int MAX_PACK_BYTES = 16 * 1024;

    /**
     * Jobs of one queue that one message creates.
     *
     * @param queue null if there are no jobs
     * @param cost what creating the jobs counts for in a batch
     */
    record Part(@Nullable String queue, int count, int cost, byte[] jobs) {
        LuaTable addTo(LuaTable request) {
            return request.put("queue", queue)
                    .put("count", count)
                    .put("cost", cost)
                    .put("jobs", jobs);
        }
    }

    private final ScriptExecutor redis;
    private final PayloadCodec codec;
    private final @Nullable Tracing tracing;
    private final JobOptions parentOptions;
    private final Origin.Parent parent;

    ChildEncoder(
            ScriptExecutor redis,
            PayloadCodec codec,
            @Nullable Tracing tracing,
            JobId parentId,
            JobOptions parentOptions) {
        this.redis = redis;
        this.codec = codec;
        this.tracing = tracing;
        this.parentOptions = parentOptions;
        Origin.Parent grandparent = parentOptions.origin().parent();
        parent = new Origin.Parent(parentId.toString(), grandparent == null ? 1 : grandparent.depth() + 1);
    }

    /**
     * Encodes the jobs as one part or more.
     *
     * @param queue the queue of the batch's earlier jobs, if it has any
     */
    List<Part> encodeParts(List<NewJob> jobs, @Nullable String queue) {
        checkDepth();
        String batchQueue = queue == null && !jobs.isEmpty() ? jobs.getFirst().queue() : queue;
        JobOptions defaultOptions = inheritOptions(JobOptions.NONE);
        List<Part> parts = new ArrayList<>();
        List<PreparedJob> pending = new ArrayList<>();
        int pendingBytes = 0;
        int pendingCost = 0;
        for (NewJob job : jobs) {
            if (!job.queue().equals(batchQueue)) {
                throw createOtherQueueError(String.valueOf(batchQueue), job.queue());
            }
            if (pendingCost >= WorkflowStore.MAX_JOBS_PER_UPDATE || pendingBytes > MAX_PART_BYTES) {
                parts.add(createPart(batchQueue, pending));
                pending.clear();
                pendingBytes = 0;
                pendingCost = 0;
            }
            JobOptions options = job.options().isEmpty() ? defaultOptions : inheritOptions(job.options());
            pending.add(PreparedJob.of(new NewJob(job.queue(), job.payload(), options), codec, redis.cipher()));
            pendingBytes += pending.getLast().record().length;
            pendingCost += pending.getLast().getCost();
        }
        parts.add(createPart(batchQueue, pending));
        return parts;
    }

    /** A compensation must run, so an earlier job with its keys, such as its own from before a restart, does not prevent it. */
    Part encodeCompensation(NewJob job) {
        checkDepth();
        NewJob child = new NewJob(job.queue(), job.payload(), inheritOptions(job.options()));
        return createPart(
                job.queue(),
                List.of(PreparedJob.of(child, codec, redis.cipher()).withoutDeduplication()));
    }

    private void checkDepth() {
        if (parent.depth() > Workflows.MAX_DEPTH) {
            throw new InvalidInputException(
                    "job", "children nest at most " + Workflows.MAX_DEPTH + " deep; enqueue an independent job");
        }
    }

    static InvalidInputException createOtherQueueError(String batchQueue, String jobQueue) {
        return new InvalidInputException(
                "queue",
                "a batch has jobs of one queue: expected \"" + batchQueue + "\", got \"" + jobQueue
                        + "\"; use a batch for each");
    }

    /** A child continues the current span's trace, or else its parent's. It gets its parent's tags, so that an erase by tag reaches it. */
    private JobOptions inheritOptions(JobOptions own) {
        JobOptions options = tracing == null ? own : tracing.inject(own);
        Origin origin = options.origin();
        if (origin.traceparent() == null) {
            origin = origin.trace(
                    parentOptions.origin().traceparent(), parentOptions.origin().tracestate());
        }
        options = parentOptions.tags().isEmpty() ? options : options.addTags(parentOptions.tags());
        return options.origin(origin.parent(parent));
    }

    private Part createPart(@Nullable String queue, List<PreparedJob> jobs) {
        long now = redis.nowMillis();
        boolean hasOptions = jobs.stream().anyMatch(job -> job.status() != null || job.key() != null);
        List<byte[]> records =
                jobs.stream().map(job -> JobRecord.stamp(job.record(), now)).toList();
        List<byte[]> packs = hasOptions ? List.of() : packLeadingRecords(records);
        LuaTable content = new LuaTable()
                .put("packs", packs.isEmpty() ? null : packs)
                .put("records", records.subList(packs.size() * WorkflowKeys.PACK_SIZE, records.size()))
                .put(
                        "options",
                        hasOptions
                                ? jobs.stream().map(PreparedJob::encodeOptions).toList()
                                : null);
        return new Part(
                queue, jobs.size(), jobs.stream().mapToInt(PreparedJob::getCost).sum(), content.pack());
    }

    /** Only whole packs are made, since a later part could otherwise have ids in the same pack. */
    private static List<byte[]> packLeadingRecords(List<byte[]> records) {
        return IntStream.range(0, records.size() / WorkflowKeys.PACK_SIZE)
                .mapToObj(index -> LuaTable.pack(
                        records.subList(index * WorkflowKeys.PACK_SIZE, (index + 1) * WorkflowKeys.PACK_SIZE)))
                .takeWhile(pack -> pack.length <= MAX_PACK_BYTES)
                .toList();
    }
}

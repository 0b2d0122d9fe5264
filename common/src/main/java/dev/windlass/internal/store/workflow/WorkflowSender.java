package dev.windlass.internal.store.workflow;

import static java.util.Objects.requireNonNull;

import dev.windlass.error.ConflictException;
import dev.windlass.error.KeyReusedException;
import dev.windlass.error.NotFoundException;
import dev.windlass.error.PartialBatchException;
import dev.windlass.error.QueueFullException;
import dev.windlass.error.WindlassException;
import dev.windlass.internal.json.Json;
import dev.windlass.internal.json.Validation;
import dev.windlass.internal.payload.IdempotencyDigest;
import dev.windlass.internal.payload.PayloadCodec;
import dev.windlass.internal.redis.LuaTable;
import dev.windlass.internal.redis.Script;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.store.format.WorkflowLimits;
import dev.windlass.internal.store.job.StoredJob;
import dev.windlass.internal.store.queue.QueueScripts;
import dev.windlass.internal.text.Strings;
import dev.windlass.internal.util.Ids;
import dev.windlass.job.NewJob;
import dev.windlass.job.Signal;
import dev.windlass.job.Signalled;
import dev.windlass.spi.worker.JobId;
import dev.windlass.spi.workflow.WorkflowKeys;
import dev.windlass.trace.Tracing;
import dev.windlass.workflow.Workflows;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Sends a client's signals and batch changes to a job. */
public final class WorkflowSender {
    private static final Script SEND_TO_JOB = QueueScripts.writing("workflow/send_to_job");

    private final ScriptExecutor redis;
    private final PayloadCodec codec;
    private final @Nullable Tracing tracing;

    public WorkflowSender(ScriptExecutor redis, PayloadCodec codec, @Nullable Tracing tracing) {
        this.redis = redis;
        this.codec = codec;
        this.tracing = tracing;
    }

    public Signalled sendSignal(JobId id, Signal signal) {
        return toSignalled(id.queue(), sendToJob(id, encodeSignal(signal)));
    }

    /** The key's holder may end between two tries, so the queue's idempotency keys record which job got the signal. */
    public Signalled sendSignalByUniqueKey(String queue, String uniqueKey, Signal signal) {
        String key = signal.idempotencyKey();
        LuaTable request = encodeSignal(signal)
                .put("unique", Ids.digest(uniqueKey))
                .put("dedupKey", key == null ? null : createDedupKey("signal", uniqueKey, signal.name(), key));
        return toSignalled(
                queue,
                send(
                        queue,
                        request,
                        () -> new NotFoundException("queue \"" + queue + "\" has no unfinished job with unique key "
                                + Strings.quote(uniqueKey))));
    }

    private LuaTable encodeSignal(Signal signal) {
        byte[] value = PayloadCodec.checkSize(
                "value", codec.encode("value", signal.value()).bytes());
        String key = signal.idempotencyKey();
        return new LuaTable()
                .put(
                        "signal",
                        new LuaTable()
                                .put(
                                        "key",
                                        key == null
                                                ? WorkflowKeys.createUniqueKey()
                                                : WorkflowKeys.createKey("signal", createDedupKey(signal.name(), key)))
                                .put("waitKey", WorkflowKeys.createSignalWaitKey(signal.name()))
                                .put("name", signal.name())
                                .put("value", redis.cipher().encrypt(value)));
    }

    private static Signalled toSignalled(String queue, LuaTable response) {
        return new Signalled(new JobId(queue, response.text("id")).toString(), response.is("duplicate"));
    }

    /** The prefix keeps these keys apart from the digests of jobs' idempotency keys. */
    private static String createDedupKey(String... parts) {
        return "w" + Ids.digest(Json.bytes(parts));
    }

    /** Returns the ids of the added jobs. */
    public List<String> addToBatch(StoredJob parent, String name, List<NewJob> jobs, @Nullable String idempotencyKey) {
        List<ChildEncoder.Part> parts =
                new ChildEncoder(redis, codec, tracing, parent.id(), parent.options()).encodeParts(jobs, null);
        List<String> digests =
                idempotencyKey == null ? List.of() : redis.cipher().listDigestForms(digestContent(jobs));
        List<String> ids = new ArrayList<>(jobs.size());
        for (ChildEncoder.Part part : parts) {
            LuaTable request = new LuaTable().put("batch", part.addTo(encodeBatch(name)));
            if (idempotencyKey != null) {
                request.put(
                                "dedupKey",
                                createDedupKey(
                                        "batch", parent.id().local(), name, idempotencyKey, String.valueOf(ids.size())))
                        .put("contentDigest", digests.getFirst())
                        .put("equalDigests", String.join(" ", digests));
            }
            LuaTable response = sendPart(parent.id(), request, ids, jobs.size());
            for (int i = 0; i < part.count(); i++) {
                ids.add(WorkflowKeys.formatChildId(
                        requireNonNull(part.queue()), response.text("prefix"), response.number("first") + i));
            }
        }
        return ids;
    }

    private LuaTable sendPart(JobId parent, LuaTable request, List<String> addedIds, int jobCount) {
        try {
            return sendToJob(parent, request);
        } catch (WindlassException e) {
            throw addedIds.isEmpty() ? e : new PartialBatchException(addedIds, jobCount, e);
        }
    }

    private String digestContent(List<NewJob> jobs) {
        return Ids.digest(jobs.stream()
                .map(job -> job.queue()
                        + IdempotencyDigest.digest(
                                codec.encode("payload", job.payload()).bytes(), job.options()))
                .collect(Collectors.joining(" ")));
    }

    public void closeBatch(JobId parent, String name) {
        sendToJob(parent, new LuaTable().put("batch", encodeBatch(name).put("close", true)));
    }

    private static LuaTable encodeBatch(String name) {
        return new LuaTable()
                .put("key", WorkflowKeys.createOpenBatchKey(Validation.key("name", name)))
                .put("name", name)
                .put("prefix", WorkflowKeys.createUniqueKey());
    }

    private LuaTable sendToJob(JobId id, LuaTable request) {
        return send(id.queue(), request.put("id", id.local()), id::notFound);
    }

    private LuaTable send(String queue, LuaTable request, Supplier<NotFoundException> notFound) {
        LuaTable response = redis.runDurably(SEND_TO_JOB, queue, request);
        String rejection = response.textOrNull("rejection");
        if (rejection == null) {
            return response;
        }
        String job = "job \"" + new JobId(queue, response.text("id")) + "\"";
        throw switch (rejection) {
            case "missing" -> notFound.get();
            case "corrupt" -> new ConflictException("the status of " + job + " is corrupt");
            case "ended" -> new ConflictException(job + " is " + response.text("state") + ", and will not run again");
            case "key-reused" ->
                new KeyReusedException("idempotencyKey", "was already used for other jobs; give these their own key");
            case "backlog-full" ->
                new QueueFullException(job + " has " + Workflows.MAX_SIGNAL_BACKLOG
                        + " unconsumed signals, which is the limit; retry when its handler has consumed some");
            case "too-much-data" -> new ConflictException(job + " keeps at most 16 MiB of signals and child results");
            case "too-many-entries" ->
                new ConflictException(
                        job + " has " + WorkflowLimits.MAX_ENTRIES + " signals and operations, which is the limit");
            case "other-queue" ->
                ChildEncoder.createOtherQueueError(
                        response.text("queue"), request.message("batch").text("queue"));
            default -> new ConflictException(describeBatchRejection(rejection));
        };
    }

    static String describeBatchRejection(String rejection) {
        return switch (rejection) {
            case "closed" -> "the batch is closed, so it accepts no more jobs";
            case "other-queue" -> "a batch has jobs of one queue, and this batch already has jobs of another";
            case "batch-full" -> "a batch has at most " + Workflows.MAX_BATCH_SIZE + " jobs; use several batches";
            default ->
                "a batch holds at most " + WorkflowLimits.MAX_HELD_PARTS
                        + " additions of up to 512 KiB before it starts; add more jobs at a time, or use smaller payloads";
        };
    }
}

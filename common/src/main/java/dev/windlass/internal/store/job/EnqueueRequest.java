package dev.windlass.internal.store.job;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.windlass.error.WindlassException;
import dev.windlass.internal.redis.LuaTable;
import dev.windlass.internal.redis.MultiQueueBatcher;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.store.format.PackedRecords;
import dev.windlass.internal.store.job.QueueWriter.Part;
import dev.windlass.job.Enqueued;
import dev.windlass.job.JobState;
import dev.windlass.spi.worker.JobId;
import dev.windlass.spi.worker.JobRecord;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** One queue's part of a call of {@code job/enqueue.lua}. */
final class EnqueueRequest implements MultiQueueBatcher.QueueRequest {
    /** A pack needs a second field, and a claim reads all of it, so packing fewer jobs costs more than it saves. */
    private static final int MIN_JOBS_TO_PACK = 3;

    private static final LuaTable USUAL_RESPONSE = new LuaTable();

    private final ScriptExecutor executor;
    private final List<Part> parts;
    private final QueueWriter writer;
    private final String queue;
    private final List<byte[]> fields = new ArrayList<>();

    EnqueueRequest(ScriptExecutor executor, List<Part> parts) {
        this.executor = executor;
        this.parts = parts;
        this.writer = parts.getFirst().writer();
        this.queue = parts.getFirst().queue();
    }

    @Override
    public CompletableFuture<?> prepare() {
        return writer.ensureRegistered();
    }

    @Override
    public LuaTable encode() {
        List<PreparedJob> jobs = new ArrayList<>();
        parts.forEach(part -> jobs.addAll(part.jobs()));
        LuaTable request = new LuaTable();
        boolean fastPath = addOptions(request, jobs);
        List<String> ids = addRecords(request, jobs, fastPath && jobs.size() >= MIN_JOBS_TO_PACK);
        Iterator<String> nextId = ids.iterator();
        parts.forEach(part -> part.jobs().forEach(_ -> part.ids().add(new JobId(queue, nextId.next()).toString())));
        return request.put(
                "partSizes",
                parts.size() > 1
                        ? parts.stream().map(part -> part.jobs().size()).toList()
                        : null);
    }

    /** Returns whether the jobs can take the fast path: either none has a key, or all have different keys. */
    private static boolean addOptions(LuaTable request, List<PreparedJob> jobs) {
        List<String> keys = new ArrayList<>();
        List<Object> contentDigests = new ArrayList<>();
        boolean fastPath = true;
        for (PreparedJob job : jobs) {
            fastPath &=
                    job.status() == null && job.mark() == null && job.keyMillis() == 0 && job.equalDigests() == null;
            if (job.key() != null) {
                keys.add(job.key());
                contentDigests.add(job.content() == null ? false : job.content());
            }
        }
        if (fastPath && keys.isEmpty()) {
            return true;
        }
        Set<String> distinctKeys = new HashSet<>(keys);
        if (fastPath && distinctKeys.size() == jobs.size()) {
            request.put("keys", keys).put("contentDigests", contentDigests);
            return true;
        }
        request.put("options", jobs.stream().map(PreparedJob::encodeOptions).toList());
        return false;
    }

    /** Returns the jobs' ids. */
    private List<String> addRecords(LuaTable request, List<PreparedJob> jobs, boolean packed) {
        long now = executor.nowMillis();
        List<byte[]> records = new ArrayList<>(jobs.size());
        jobs.forEach(job -> records.add(JobRecord.stamp(job.record(), now)));
        List<String> ids = new ArrayList<>(jobs.size());
        if (packed) {
            PackedRecords.pack(records, ids, fields);
        } else {
            for (PreparedJob job : jobs) {
                ids.add(job.id());
                fields.add(job.id().getBytes(US_ASCII));
                fields.add(job.record());
            }
        }
        request.put("ids", ids).flag("packed", packed);
        return ids;
    }

    @Override
    public List<byte[]> getAttachments() {
        return fields;
    }

    @Override
    public void complete(Object response, LuaTable callResponse) {
        LuaTable details = response instanceof LuaTable table ? table : USUAL_RESPONSE;
        if (details.is("unregistered")) {
            writer.markUnregistered();
        }
        // The queue may be new, or deleted or lost since this client registered it. The jobs are stored either way.
        writer.ensureRegistered().whenComplete((_, _) -> completeParts(details, callResponse.number("appliedAt")));
    }

    private void completeParts(LuaTable response, long appliedAt) {
        String warning = response.is("neverServed") ? EnqueueErrors.neverServed(queue) : null;
        Map<Long, LuaTable> exceptionByIndex = new HashMap<>();
        for (Object item : response.list("exceptions")) {
            exceptionByIndex.put(LuaTable.of(item).number("index"), LuaTable.of(item));
        }
        long firstIndex = 0;
        for (Part part : parts) {
            List<Enqueued> accepted = new ArrayList<>(part.jobs().size());
            WindlassException rejection = null;
            for (PreparedJob job : part.jobs()) {
                LuaTable exception =
                        exceptionByIndex.isEmpty() ? null : exceptionByIndex.get(firstIndex + accepted.size());
                if (exception == null) {
                    accepted.add(new Enqueued(
                            part.ids().get(accepted.size()), queue, job.stateAt(appliedAt), false, warning));
                } else if (exception.has("rejection")) {
                    rejection = EnqueueErrors.of(exception.text("rejection"), queue, response.number("maxWaiting"));
                    break;
                } else {
                    JobState state = exception.has("state") ? JobState.parse(exception.text("state")) : null;
                    String id = new JobId(queue, exception.text("id")).toString();
                    accepted.add(new Enqueued(id, queue, state, exception.is("duplicate"), warning));
                }
            }
            firstIndex += part.jobs().size();
            part.written().complete(new QueueWriter.Written(accepted, rejection));
        }
    }
}

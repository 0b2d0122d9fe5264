package dev.windlass.internal.store.schedule;

import dev.windlass.error.ConflictException;
import dev.windlass.error.PartialBatchException;
import dev.windlass.error.WindlassException;
import dev.windlass.internal.json.JsonField;
import dev.windlass.internal.redis.LuaTable;
import dev.windlass.internal.redis.Script;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.store.job.EnqueueErrors;
import dev.windlass.internal.store.namespace.QueueRegistry;
import dev.windlass.internal.store.queue.QueueScripts;
import dev.windlass.internal.util.Futures;
import dev.windlass.internal.util.Ids;
import dev.windlass.job.Enqueued;
import dev.windlass.job.JobState;
import dev.windlass.schedule.Schedule;
import dev.windlass.schedule.Tick;
import dev.windlass.spi.worker.JobId;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Gatherers;
import org.jspecify.annotations.Nullable;

/** Enqueues the runs of a trigger or a backfill. Each has a new job id, since its tick may already have had a run. */
public final class ManualRunStore {
    private static final Script ADD = QueueScripts.writing("schedule/add_manual_runs");

    private final ScriptExecutor redis;

    public ManualRunStore(ScriptExecutor redis) {
        this.redis = redis;
    }

    /**
     * Enqueues one run for each of {@code tickTimes}.
     *
     * @throws PartialBatchException if a call failed after an earlier one had stored runs
     */
    public List<Enqueued> addRuns(
            StoredSchedule stored, Tick.Kind kind, List<Long> tickTimes, @Nullable String idempotencyKey) {
        List<Enqueued> added = new ArrayList<>();
        for (List<Long> batch : tickTimes.stream()
                .gather(Gatherers.windowFixed(stored.maxRunsPerCall()))
                .toList()) {
            try {
                added.addAll(addBatch(stored, kind, batch, idempotencyKey));
            } catch (WindlassException e) {
                throw added.isEmpty()
                        ? e
                        : new PartialBatchException(
                                added.stream().map(Enqueued::id).toList(), tickTimes.size(), e);
            }
        }
        return added;
    }

    private List<Enqueued> addBatch(
            StoredSchedule stored, Tick.Kind kind, List<Long> tickTimes, @Nullable String idempotencyKey) {
        String queue = stored.queue();
        Schedule schedule = stored.requireSchedule();
        Futures.join(new QueueRegistry(redis).add(queue));
        long now = redis.nowMillis();
        List<LuaTable> runs = tickTimes.stream()
                .map(time -> new LuaTable()
                        .put("time", time)
                        .put("id", Ids.next())
                        .put("record", stored.encodeJob(schedule, time, now))
                        .put("key", idempotencyKey == null ? null : deriveRunKey(stored, kind, time, idempotencyKey)))
                .toList();
        LuaTable response = redis.runDurably(
                ADD,
                queue,
                new LuaTable()
                        .put("id", stored.id())
                        .put("kind", kind.toString())
                        .put("runs", runs));
        if (response.is("absent")) {
            throw new ConflictException("schedule \"" + stored.id() + "\" has just been moved or deleted; try again");
        }
        if (response.has("maxWaiting")) {
            throw EnqueueErrors.of("full", queue, response.number("maxWaiting"));
        }
        String warning = response.is("served") ? null : EnqueueErrors.neverServed(queue);
        return response.messages("jobs").stream()
                .map(job -> new Enqueued(
                        new JobId(queue, job.text("id")).toString(),
                        queue,
                        job.has("state") ? JsonField.choice("state", job.text("state"), JobState.class) : null,
                        job.is("duplicate"),
                        warning))
                .toList();
    }

    /** A trigger's tick time is the time of the call, which differs on a retry, so its key leaves the time out. */
    private static String deriveRunKey(StoredSchedule stored, Tick.Kind kind, long tickTime, String idempotencyKey) {
        String run = kind == Tick.Kind.TRIGGER ? kind.toString() : Long.toString(tickTime);
        return Ids.digest(
                "\0run " + stored.id() + " " + stored.state().createdRevision() + " " + run + " " + idempotencyKey);
    }
}

package dev.windlass.internal.store.schedule;

import dev.windlass.internal.redis.LuaTable;
import dev.windlass.internal.redis.Script;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.store.namespace.QueueRegistry;
import dev.windlass.internal.store.queue.QueueScripts;
import dev.windlass.spi.scheduler.DueSchedule;
import dev.windlass.spi.scheduler.SchedulerStore.DuePage;
import dev.windlass.spi.scheduler.SchedulerStore.FireResult;
import dev.windlass.spi.scheduler.SchedulerStore.StepResult;
import dev.windlass.spi.scheduler.TickStep;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The leader's calls that read due schedules and fire their ticks. */
final class TickStore {
    private static final Script FIRE = QueueScripts.writing("schedule/fire_ticks");

    private final ScriptExecutor redis;
    private final QueueRegistry queueRegistry;
    private final Set<String> queuesToRegister = ConcurrentHashMap.newKeySet();

    TickStore(ScriptExecutor redis) {
        this.redis = redis;
        this.queueRegistry = new QueueRegistry(redis);
    }

    CompletableFuture<DuePage> readDueSchedules(String queue, long from, @Nullable String afterId, long to) {
        LuaTable request = new LuaTable()
                .put("view", "due")
                .put("from", from)
                .put("after", afterId)
                .put("to", to);
        return redis.send(ScheduleStore.READ, queue, request).thenCompose(response -> {
            List<DueSchedule> schedules = response.messages("states").stream()
                    .<DueSchedule>map(state -> StoredSchedule.decode(queue, state, response, redis.cipher()))
                    .toList();
            // A deleted queue is registered again before it gets a job, so that a crash cannot leave it unlisted.
            return registerQueueIf(!schedules.isEmpty() && !response.is("listed"), queue)
                    .thenApply(_ -> new DuePage(schedules, response.number("following")));
        });
    }

    /** A tick and its cursor are one write, so a failover loses both or neither, and no replica need confirm it. */
    CompletableFuture<FireResult> fireTicks(String queue, List<TickStep> steps) {
        LuaTable request = new LuaTable()
                .put("steps", steps.stream().map(TickStore::encodeStep).toList());
        return redis.send(FIRE, queue, request).thenCompose(response -> {
            List<?> applied = response.list("applied");
            List<?> dueTimes = response.list("dues");
            List<StepResult> results = IntStream.range(0, dueTimes.size())
                    .mapToObj(i -> new StepResult((Boolean) applied.get(i), ((Number) dueTimes.get(i)).longValue()))
                    .toList();
            return registerQueueIf(response.is("unlisted"), queue)
                    .thenApply(_ -> new FireResult(
                            results, response.number("fired"), response.number("skipped"), response.number("missed")));
        });
    }

    private static LuaTable encodeStep(TickStep step) {
        LuaTable encoded = new LuaTable().put("id", step.scheduleId()).put("revision", step.revision());
        return switch (step) {
            case TickStep.Fail fail -> encoded.put("error", fail.error());
            case TickStep.Advance advance ->
                encoded.put("from", advance.fromCursor())
                        .put("cursor", advance.plan().cursor())
                        .put("due", advance.plan().dueAt())
                        .put("missed", advance.plan().missedTimes())
                        .put("firstMissed", advance.plan().firstMissedTime())
                        .put(
                                "runs",
                                advance.runs().stream()
                                        .map(run -> encodeRun(step.scheduleId(), run))
                                        .toList());
        };
    }

    private static LuaTable encodeRun(String scheduleId, TickStep.Run run) {
        return new LuaTable()
                .put("time", run.tickTime())
                .put("id", run.jobId())
                .put("record", run.record())
                .put("catchUpGroup", run.catchUp() ? StoredSchedule.getGroupName(scheduleId) : null);
    }

    /** A failed registration stops no tick: the queue's next call retries it. */
    private CompletableFuture<?> registerQueueIf(boolean unregistered, String queue) {
        if (!unregistered && !queuesToRegister.contains(queue)) {
            return CompletableFuture.completedFuture(queue);
        }
        return queueRegistry
                .add(queue)
                .handle((_, error) -> error == null ? queuesToRegister.remove(queue) : queuesToRegister.add(queue));
    }
}

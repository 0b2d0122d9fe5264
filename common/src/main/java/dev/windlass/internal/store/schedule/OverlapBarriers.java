package dev.windlass.internal.store.schedule;

import dev.windlass.internal.redis.LuaTable;
import dev.windlass.internal.redis.Script;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.store.queue.QueueScripts;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Releases the barriers that keep a schedule's new runs waiting for runs from before an edit, which its group does not cover:
 * those in a previous queue, and those created under {@code overlap: allow}. No script can read two queues, so the leader polls.
 */
final class OverlapBarriers {
    private static final Script UPDATE = QueueScripts.writing("schedule/update_overlap_barrier");

    private final ScriptExecutor redis;

    OverlapBarriers(ScriptExecutor redis) {
        this.redis = redis;
    }

    /** Returns whether the queue had any barrier. It reads one page of them, so the caller polls until there is none. */
    boolean releaseUnblocked(String queue, Predicate<String> hasWorker) {
        List<LuaTable> barriers = redis.run(ScheduleStore.READ, queue, new LuaTable().put("view", "barriers"))
                .messages("barriers");
        for (LuaTable barrier : barriers) {
            if (!isBlocked(queue, barrier, hasWorker)) {
                LuaTable request = new LuaTable().put("action", "release").put("id", barrier.text("id"));
                redis.run(UPDATE, queue, request.put("revision", barrier.number("revision")));
            }
        }
        return !barriers.isEmpty();
    }

    private boolean isBlocked(String queue, LuaTable barrier, Predicate<String> hasWorker) {
        Map<String, List<LuaTable>> blockersByQueue =
                barrier.messages("blockers").stream().collect(Collectors.groupingBy(run -> run.text("queue")));
        boolean blocked = false;
        for (Map.Entry<String, List<LuaTable>> entry : blockersByQueue.entrySet()) {
            String runQueue = entry.getKey();
            List<String> replacedIds = listJobIds(entry.getValue(), run -> run.is("replaced"));
            if (!replacedIds.isEmpty()) {
                redis.run(
                        UPDATE, runQueue, new LuaTable().put("action", "cancel").put("ids", replacedIds));
            }
            LuaTable request = new LuaTable().put("view", "runs").put("ids", listJobIds(entry.getValue(), _ -> true));
            LuaTable runs = redis.run(ScheduleStore.READ, runQueue, request);
            // A run that waits in a queue with no worker, such as a mistyped one, would block the schedule forever.
            blocked |= runs.is("running")
                    || (runs.is("unfinished") && (runQueue.equals(queue) || hasWorker.test(runQueue)));
        }
        return blocked;
    }

    private static List<String> listJobIds(List<LuaTable> blockers, Predicate<LuaTable> filter) {
        return blockers.stream().filter(filter).map(run -> run.text("id")).toList();
    }
}

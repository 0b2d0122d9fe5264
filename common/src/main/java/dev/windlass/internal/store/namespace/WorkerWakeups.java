package dev.windlass.internal.store.namespace;

import dev.windlass.internal.redis.LuaTable;
import dev.windlass.internal.redis.RedisKeys;
import dev.windlass.internal.redis.Script;
import dev.windlass.internal.redis.ScriptExecutor;
import java.util.List;

/** Notifies specific workers that a queue has work, whether or not the queue lists them as idle. */
public final class WorkerWakeups {
    private static final Script WAKE_WORKERS = Script.writing("namespace/wake_workers", RedisKeys.of("workers"));

    private WorkerWakeups() {}

    public static void wakeWorkers(ScriptExecutor redis, String queue, List<String> workerIds) {
        redis.run(
                WAKE_WORKERS,
                RedisKeys.SHARED,
                new LuaTable().put("queue", queue).put("workers", workerIds));
    }
}

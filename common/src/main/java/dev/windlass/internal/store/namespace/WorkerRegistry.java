package dev.windlass.internal.store.namespace;

import dev.windlass.internal.redis.LuaTable;
import dev.windlass.internal.redis.RedisKeys;
import dev.windlass.internal.redis.Script;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.util.Futures;
import dev.windlass.queue.WorkerInfo;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** What workers say of themselves, and how it is stored. */
public final class WorkerRegistry {
    private static final RedisKeys KEYS = RedisKeys.of("workers", "workerExpiry", "lastSilence");
    private static final Script BEAT = Script.writing("namespace/record_heartbeat", KEYS);
    private static final Script LIST = Script.reading("namespace/list_workers", KEYS);

    private final ScriptExecutor redis;

    public WorkerRegistry(ScriptExecutor redis) {
        this.redis = redis;
    }

    /** Every living worker, by id. */
    public List<WorkerInfo> list() {
        List<WorkerInfo> workers = new ArrayList<>();
        LuaTable page;
        do {
            page = redis.run(LIST, RedisKeys.SHARED, new LuaTable().put("offset", workers.size()));
            page.list("infos").forEach(packed -> workers.add(read(LuaTable.unpack((byte[]) packed))));
        } while (page.is("more"));
        return workers;
    }

    /**
     * A worker's heartbeat, which counts for {@code validFor}.
     *
     * @return a number that changes whenever a worker is found to have fallen silent
     */
    public long recordHeartbeat(WorkerInfo worker, Duration validFor) {
        return Futures.join(recordHeartbeats(List.of(worker), validFor));
    }

    /** As {@link #recordHeartbeat}, for at most one batch of workers. */
    public CompletableFuture<Long> recordHeartbeats(List<WorkerInfo> workers, Duration validFor) {
        LuaTable infos = new LuaTable();
        workers.forEach(worker -> infos.put(worker.id(), write(worker).pack()));
        LuaTable request = new LuaTable().put("infos", infos).put("millis", validFor.toMillis());
        return redis.send(BEAT, RedisKeys.SHARED, request).thenApply(response -> response.number("lastSilence"));
    }

    /** Takes a worker off the list at once. */
    public CompletableFuture<?> removeWorker(String workerId) {
        return redis.send(BEAT, RedisKeys.SHARED, new LuaTable().put("worker", workerId));
    }

    private static LuaTable write(WorkerInfo worker) {
        List<List<Object>> queues = worker.queues().stream()
                .map(load -> List.<Object>of(load.name(), load.concurrency(), load.running()))
                .toList();
        return new LuaTable()
                .put("id", worker.id())
                .put("host", worker.host())
                .put("pid", worker.pid())
                .put("startedAt", worker.startedAt().toEpochMilli())
                .put("seenAt", worker.seenAt().toEpochMilli())
                .flag("draining", worker.draining())
                .put("running", worker.running())
                .put("capacity", worker.capacity())
                .put("loopLagMs", worker.loopLagMs())
                .put("queues", queues)
                .put("stuck", worker.stuck());
    }

    private static WorkerInfo read(LuaTable worker) {
        List<WorkerInfo.Load> queues = worker.list("queues").stream()
                .map(item -> (List<?>) item)
                .map(load -> new WorkerInfo.Load(
                        LuaTable.text(load.get(0)),
                        ((Number) load.get(1)).intValue(),
                        ((Number) load.get(2)).intValue()))
                .toList();
        return new WorkerInfo(
                worker.text("id"),
                worker.text("host"),
                worker.number("pid"),
                Instant.ofEpochMilli(worker.number("startedAt")),
                Instant.ofEpochMilli(worker.number("seenAt")),
                worker.is("draining"),
                (int) worker.number("running"),
                worker.has("capacity")
                        ? (int) worker.number("capacity")
                        : queues.stream().mapToInt(WorkerInfo.Load::concurrency).sum(),
                worker.number("loopLagMs"),
                queues,
                worker.texts("stuck"));
    }
}

package dev.windlass.internal.store.queue;

import dev.windlass.internal.redis.ScriptExecutor;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** Collects one worker's attempt counters, and adds them to the time series. */
public final class SeriesWriter {
    private final SeriesStore store;
    private final Map<String, AttemptCounters> countersByQueue = new ConcurrentHashMap<>();
    private CompletableFuture<?> lastFlush = CompletableFuture.completedFuture(null);

    public SeriesWriter(ScriptExecutor redis) {
        store = new SeriesStore(redis);
    }

    public AttemptCounters getCounters(String queue) {
        return countersByQueue.computeIfAbsent(queue, _ -> new AttemptCounters());
    }

    /** Sends the counters after any flush that is in progress, without blocking. It makes no call if they are all zero. */
    public synchronized CompletableFuture<?> flush() {
        lastFlush = lastFlush.thenCompose(_ -> store.drainCounters(countersByQueue));
        return lastFlush;
    }
}

package dev.windlass.internal.store.schedule;

import dev.windlass.internal.redis.LuaTable;
import dev.windlass.internal.redis.Script;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.store.queue.QueueScripts;
import dev.windlass.internal.util.Futures;
import dev.windlass.spi.scheduler.PingCursor;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Gatherers;

/** Stores how many of each schedule's successes have been reported, so that a new leader continues from there. */
final class PingCursorStore {
    private static final Script UPDATE = QueueScripts.writing("schedule/update_ping_cursors");

    private final ScriptExecutor redis;

    PingCursorStore(ScriptExecutor redis) {
        this.redis = redis;
    }

    /** Sends its batches concurrently. */
    CompletableFuture<List<PingCursor>> updateCursors(
            String queue, List<String> scheduleIds, Collection<PingCursor> pinged, long since) {
        LuaTable pingedById = new LuaTable();
        pinged.forEach(cursor -> pingedById.put(
                cursor.scheduleId(),
                new LuaTable().put("born", cursor.createdRevision()).put("count", cursor.successCount())));
        List<CompletableFuture<LuaTable>> calls = scheduleIds.stream()
                .gather(Gatherers.windowFixed(ScriptExecutor.BATCH))
                .map(ids -> redis.send(
                        UPDATE,
                        queue,
                        new LuaTable().put("ids", ids).put("pinged", pingedById).put("since", since)))
                .toList();
        return Futures.all(calls)
                .thenApply(responses -> responses.stream()
                        .flatMap(response -> response.messages("cursors").stream())
                        .map(cursor -> new PingCursor(
                                cursor.text("id"),
                                cursor.number("born"),
                                cursor.number("successes"),
                                cursor.is("pingDue")))
                        .toList());
    }
}

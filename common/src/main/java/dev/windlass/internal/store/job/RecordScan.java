package dev.windlass.internal.store.job;

import dev.windlass.error.ConflictException;
import dev.windlass.internal.redis.LuaTable;
import dev.windlass.internal.redis.Script;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.store.queue.QueueScripts;
import dev.windlass.internal.util.Ids;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the ids of all of a queue's jobs in an order that does not depend on their states, so it misses none that moves. */
final class RecordScan {
    static final String CURSOR_PATTERN = "(\\p{XDigit}{0,8}-(\\d{1,19}|end)-(?:\\p{Alnum}{16}){0,500}-\\w{0,200})?";

    private static final Script SCAN = QueueScripts.reading("job/scan_records");
    private static final String END = "end";
    private static final int MAX_RECENT_FIELDS = 8;

    /** Entries, and the cursor after them, which is null at the end. */
    record Batch(List<IndexScan.Entry> entries, @Nullable String next) {}

    /**
     * A decoded cursor.
     *
     * @param server identifies the Redis process whose order {@code hashCursor} refers to
     * @param pendingIds the rest of a bucket that has been read
     * @param recentFields the latest fields read. After a hash has shrunk, HSCAN can return those again
     */
    private record Position(String server, String hashCursor, List<String> pendingIds, List<String> recentFields) {
        static Position decode(@Nullable String cursor) {
            if (cursor == null) {
                return new Position("", "0", List.of(), List.of());
            }
            String[] parts = cursor.split("-", -1);
            return new Position(parts[0], parts[1], Ids.split(parts[2]), List.of(parts[3].split("_")));
        }

        String encode(int consumedIdCount) {
            String remainingIds = String.join("", pendingIds.subList(consumedIdCount, pendingIds.size()));
            return String.join("-", server, hashCursor, remainingIds, String.join("_", recentFields));
        }

        Position advance(String newServer, LuaTable bucket) {
            List<String> ids = new ArrayList<>();
            List<String> recent = new ArrayList<>(recentFields);
            List<String> fields = bucket.texts("fields");
            for (int i = 0; i < fields.size(); i += 2) {
                String field = fields.get(i);
                String members = fields.get(i + 1);
                if (!recent.contains(field)) {
                    recent.add(field);
                    Stream.of(members.split("")).forEach(member -> ids.add(field + member));
                }
            }
            String next = bucket.text("next");
            return new Position(
                    newServer,
                    next.equals("0") ? END : next,
                    ids,
                    recent.subList(Math.max(0, recent.size() - MAX_RECENT_FIELDS), recent.size()));
        }
    }

    private RecordScan() {}

    /** Reads about {@code limit} entries. The batch may be empty although the scan has not ended. */
    static CompletableFuture<Batch> readBatch(ScriptExecutor redis, String queue, @Nullable String cursor, int limit) {
        Position start = Position.decode(cursor);
        if (start.hashCursor().equals(END)) {
            return CompletableFuture.completedFuture(toBatch(queue, start, new LuaTable()));
        }
        LuaTable request =
                new LuaTable().put("cursor", start.hashCursor()).put("limit", Math.min(limit, ScriptExecutor.BATCH));
        return redis.send(SCAN, queue, request).thenApply(response -> {
            if (cursor != null && !start.server().equals(response.text("server"))) {
                throw new ConflictException("Redis restarted or failed over while the jobs of queue \"" + queue
                        + "\" were being read, so some could be missed; start again from the beginning");
            }
            return toBatch(queue, start, response);
        });
    }

    private static Batch toBatch(String queue, Position start, LuaTable response) {
        List<IndexScan.Entry> entries = new ArrayList<>();
        Position position = start;
        addEntries(queue, position, entries);
        for (LuaTable bucket : response.messages("buckets")) {
            position = position.advance(response.text("server"), bucket);
            addEntries(queue, position, entries);
        }
        return new Batch(
                entries,
                position.hashCursor().equals(END)
                        ? null
                        : position.encode(position.pendingIds().size()));
    }

    private static void addEntries(String queue, Position position, List<IndexScan.Entry> entries) {
        for (int i = 0; i < position.pendingIds().size(); i++) {
            entries.add(new IndexScan.Entry(queue, position.pendingIds().get(i), position.encode(i + 1)));
        }
    }
}

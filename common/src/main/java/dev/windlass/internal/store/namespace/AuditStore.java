package dev.windlass.internal.store.namespace;

import dev.windlass.audit.Change;
import dev.windlass.internal.redis.LuaTable;
import dev.windlass.internal.redis.RedisKeys;
import dev.windlass.internal.redis.Script;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.text.Strings;
import java.time.Instant;
import java.util.List;

/** Reads and appends to the namespace's audit log. */
public final class AuditStore {
    public static final int MAX_ENTRIES = 1000;

    private static final Script APPEND = Script.writing("namespace/add_audit_entry", RedisKeys.withReceipts("audit"));
    private static final Script READ = Script.reading("namespace/read_audit_log", RedisKeys.of("audit"));

    private final ScriptExecutor redis;

    public AuditStore(ScriptExecutor redis) {
        this.redis = redis;
    }

    /** Appends an entry, which Redis stamps with its own time. */
    public void append(String actor, String action, String target, String detail) {
        LuaTable request = new LuaTable()
                .put("entry", encodeEntry(actor, action, target, detail))
                .put("maxEntries", MAX_ENTRIES);
        redis.run(APPEND, RedisKeys.SHARED, request);
    }

    /** The latest {@code limit} entries, newest first. */
    public List<Change> readLatest(int limit) {
        return redis.run(READ, RedisKeys.SHARED, new LuaTable().put("limit", limit)).list("entries").stream()
                .map(packed -> LuaTable.unpack((byte[]) packed))
                .map(entry -> new Change(
                        Instant.ofEpochMilli(entry.number("at")),
                        entry.text("actor"),
                        entry.text("action"),
                        entry.text("target"),
                        entry.text("detail")))
                .toList();
    }

    /** An entry's stored form, without its time. */
    public static LuaTable encodeEntry(String actor, String action, String target, String detail) {
        return new LuaTable()
                .put("actor", Strings.shorten(actor, 200))
                .put("action", action)
                .put("target", Strings.shorten(target, 300))
                .put("detail", Strings.shorten(detail, 500));
    }
}

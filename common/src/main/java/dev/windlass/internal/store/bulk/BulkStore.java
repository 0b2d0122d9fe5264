package dev.windlass.internal.store.bulk;

import dev.windlass.audit.Change;
import dev.windlass.error.ConflictException;
import dev.windlass.error.NotFoundException;
import dev.windlass.internal.redis.LuaTable;
import dev.windlass.internal.redis.NotificationSubscriber;
import dev.windlass.internal.redis.RedisKeys;
import dev.windlass.internal.redis.Script;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.store.namespace.AuditStore;
import dev.windlass.internal.text.Strings;
import java.util.List;
import java.util.Optional;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.json.JsonMapper;

/**
 * Stores bulk changes. Every write is a compare-and-set on the record's version, and is replicated like an enqueue. A
 * selection is stored in chunks of one batch, so no call is long and no process holds a whole selection.
 */
public final class BulkStore {
    private static final RedisKeys KEYS = RedisKeys.of("bulkChanges", "bulkData");
    private static final Script SAVE =
            Script.writing("namespace/save_bulk_change", KEYS.and(RedisKeys.withReceipts("audit")));
    private static final Script READ = Script.reading("namespace/read_bulk_changes", KEYS);
    private static final Script DELETE = Script.writing("namespace/delete_bulk_data", KEYS);
    private static final int CHUNKS_PER_DELETE = 100;

    private static final ObjectMapper MAPPER = JsonMapper.builder()
            .enable(MapperFeature.INFER_RECORD_GETTERS_FROM_COMPONENTS_ONLY)
            .build();

    /** A record, and the version that a write must name to replace it. Version 0 is a record that is not stored yet. */
    public record Versioned(long version, BulkRecord record) {}

    /** A transition of a record at a time in epoch milliseconds. */
    @FunctionalInterface
    public interface Transition {
        BulkRecord apply(BulkRecord record, long now);
    }

    private final ScriptExecutor redis;

    public BulkStore(ScriptExecutor redis) {
        this.redis = redis;
    }

    /** Redis's time, which is accurate once this client has had a reply. */
    public long nowMillis() {
        return redis.nowMillis();
    }

    public BulkRecord read(String id) {
        return readVersioned(id).record();
    }

    public List<BulkRecord> readAll() {
        return readChanges(new LuaTable()).stream().map(Versioned::record).toList();
    }

    /** Applies {@code transition} atomically, and returns the stored result. Finishing a change deletes its chunks. */
    public BulkRecord update(String id, Transition transition) {
        while (true) {
            Versioned current = readVersioned(id);
            BulkRecord next = transition.apply(current.record(), nowMillis());
            if (next.equals(current.record())) {
                return next;
            }
            if (compareAndSet(current.version(), next, new LuaTable())) {
                if (next.end() != null && current.record().end() == null) {
                    deleteChunks(next);
                }
                return next;
            }
        }
    }

    /** Saves a selection that is being built, with its latest chunk. */
    public Versioned saveChunk(Versioned selection, SelectionChunk chunk) {
        return saveWithData(selection, selection.record().position().chunkCount() - 1, chunk);
    }

    /** Saves a complete selection, with its queues. They are kept apart from the record, which every step rewrites. */
    public Versioned saveQueues(Versioned selection, List<String> queues) {
        return saveWithData(selection, "queues", queues);
    }

    public Optional<SelectionChunk> readChunk(String id, int chunkIndex) {
        return readData(id, chunkIndex).map(json -> MAPPER.readValue(json, SelectionChunk.class));
    }

    public List<String> readQueues(String id) {
        return readData(id, "queues")
                .map(json -> List.of(MAPPER.readValue(json, String[].class)))
                .orElse(List.of());
    }

    /** Deletes a finished change and all of its data. Its audit entry stays in the log. */
    public void delete(BulkRecord record) {
        deleteChunks(record);
        List<String> fields = List.of(toField(record.id(), "queues"), toField(record.id(), "audit"));
        redis.run(DELETE, RedisKeys.SHARED, new LuaTable().put("fields", fields).put("id", record.id()));
    }

    /** Calls {@code listener}, on the I/O thread, when a change may need an executor. */
    public NotificationSubscriber.Subscription subscribe(Runnable listener) {
        return redis.wakeups().listen("bulk", message -> listener.run(), listener);
    }

    public static NotFoundException createNotFoundError(String id) {
        return new NotFoundException("there is no bulk change " + Strings.quote(id)
                + "; an unconfirmed selection expires within an hour, and a finished change within 24 hours");
    }

    private Versioned saveWithData(Versioned selection, Object name, Object value) {
        String id = selection.record().id();
        LuaTable request = new LuaTable().put("field", toField(id, name)).put("value", MAPPER.writeValueAsBytes(value));
        if (!compareAndSet(selection.version(), selection.record(), request)) {
            throw new ConflictException("selection " + id
                    + " was lost or evicted while it was being stored, and no job was changed; retry");
        }
        return new Versioned(selection.version() + 1, selection.record());
    }

    private boolean compareAndSet(long expectedVersion, BulkRecord record, LuaTable request) {
        request.put("id", record.id())
                .put("expectedVersion", expectedVersion)
                .put("record", MAPPER.writeValueAsBytes(record))
                .flag("notify", record.isActive() && record.lease() == null);
        Change entry = record.toAuditEntry();
        if (entry != null) {
            LuaTable encoded = AuditStore.encodeEntry(entry.actor(), entry.action(), entry.target(), entry.detail())
                    .put("at", entry.at().toEpochMilli())
                    // The id makes the entry unique, so that the script finds it by value.
                    .put("bulkChange", record.id());
            request.put("auditEntry", encoded).put("maxAuditEntries", AuditStore.MAX_ENTRIES);
        }
        return redis.runDurably(SAVE, RedisKeys.SHARED, request).is("saved");
    }

    private Versioned readVersioned(String id) {
        return readChanges(new LuaTable().put("id", id)).stream()
                .findFirst()
                .orElseThrow(() -> createNotFoundError(id));
    }

    private List<Versioned> readChanges(LuaTable request) {
        return redis.run(READ, RedisKeys.SHARED, request).list("changes").stream()
                .map(packed -> LuaTable.unpack((byte[]) packed))
                .map(stored -> new Versioned(
                        stored.number("version"), MAPPER.readValue(stored.text("record"), BulkRecord.class)))
                .toList();
    }

    private Optional<byte[]> readData(String id, Object name) {
        return Optional.ofNullable(redis.run(READ, RedisKeys.SHARED, new LuaTable().put("field", toField(id, name)))
                .bytes("value"));
    }

    private void deleteChunks(BulkRecord record) {
        IntStream.range(0, record.position().chunkCount())
                .mapToObj(index -> toField(record.id(), index))
                .gather(Gatherers.windowFixed(CHUNKS_PER_DELETE))
                .forEach(fields -> redis.run(DELETE, RedisKeys.SHARED, new LuaTable().put("fields", fields)));
    }

    private static String toField(String id, Object name) {
        return id + ":" + name;
    }
}

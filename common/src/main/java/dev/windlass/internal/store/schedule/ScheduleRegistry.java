package dev.windlass.internal.store.schedule;

import dev.windlass.internal.redis.LuaTable;
import dev.windlass.internal.redis.RedisKeys;
import dev.windlass.internal.redis.Script;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.job.Page;
import dev.windlass.schedule.SchedulerInfo;
import java.util.List;
import java.util.Optional;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The namespace's index of schedules: each one's queue, its last declaration, and its pending change. */
public final class ScheduleRegistry {
    private static final Script UPDATE = Script.writing(
            "schedule/update_schedule_registry",
            RedisKeys.withReceipts(
                    "scheduler",
                    "scheduleEntries",
                    "scheduleIds",
                    "scheduleChanges",
                    "unsettledSchedules",
                    "scheduleQueues",
                    "scheduleCounts"));
    private static final Script READ = Script.reading(
            "schedule/read_schedule_registry",
            RedisKeys.of("scheduler", "scheduleEntries", "scheduleIds", "scheduleChanges", "scheduleQueues"));

    /**
     * The registry's record of one id.
     *
     * @param revision that of its latest change, or 0 if there is no record
     * @param queue null if there is no such schedule
     * @param declaration outlasts a deletion, so it is null only if the id was never declared or Redis lost its data
     * @param previousQueue while a change is pending, the queue that had the schedule before it
     */
    record Entry(
            String id,
            long revision,
            @Nullable String queue,
            @Nullable DeclarationDigests declaration,
            boolean hasPendingChange,
            @Nullable String previousQueue) {

        static Entry decode(String id, LuaTable entry) {
            return new Entry(
                    id,
                    entry.number("revision"),
                    entry.textOrNull("queue"),
                    entry.has("declared") ? DeclarationDigests.decode(entry.message("declared")) : null,
                    entry.has("unsettled"),
                    entry.message("unsettled").textOrNull("from"));
        }
    }

    /**
     * A change that has yet to be applied to the queues.
     *
     * @param fencingToken sent with each step, so that a queue can reject a step that arrives late
     * @param putRequest the stored request for the schedule's queue
     */
    record PendingChange(Entry entry, long fencingToken, LuaTable putRequest) {}

    private final ScriptExecutor redis;

    public ScheduleRegistry(ScriptExecutor redis) {
        this.redis = redis;
    }

    /** The queues that have schedules, by name. */
    public List<String> listQueues() {
        return read(new LuaTable().put("queues", true)).texts("queues").stream()
                .sorted()
                .toList();
    }

    /** Those of the ids for which the registry has no declaration. */
    public List<String> listUndeclaredIds(List<String> ids) {
        return getEntries(ids).stream()
                .filter(entry -> entry.declaration() == null)
                .map(Entry::id)
                .toList();
    }

    public SchedulerInfo getSchedulerInfo() {
        LuaTable response = read(new LuaTable().put("lock", true));
        LuaTable lock = response.packed("lock");
        return new SchedulerInfo(
                lock.number("expires") > response.number("micros") / 1000,
                lock.textOrNull("holder"),
                lock.time("seen"));
    }

    Entry getEntry(String id) {
        return getEntries(List.of(id)).getFirst();
    }

    List<Entry> getEntries(List<String> ids) {
        return ids.stream()
                .gather(Gatherers.windowFixed(ScriptExecutor.BATCH))
                .flatMap(batch -> readEntries(new LuaTable().put("ids", batch)).stream())
                .toList();
    }

    Page<Entry> listEntries(String afterId, int limit) {
        List<Entry> entries = readEntries(new LuaTable().put("after", afterId).put("maxCount", limit + 1));
        return entries.size() > limit
                ? new Page<>(entries.subList(0, limit), entries.get(limit - 1).id())
                : new Page<>(entries, null);
    }

    /**
     * Records a change. The result is empty if the entry is no longer {@code expected}.
     *
     * @param queue null for a deletion
     * @param declaration null to keep the last one
     */
    Optional<PendingChange> beginChange(
            Entry expected, @Nullable String queue, @Nullable DeclarationDigests declaration, LuaTable putRequest) {
        LuaTable request = new LuaTable()
                .put("expected", expected.revision())
                .put("queue", queue)
                .put(
                        "declared",
                        declaration == null
                                ? null
                                : declaration.encrypt(redis.cipher()).encode())
                .put("change", putRequest.pack());
        LuaTable response = update("begin", expected.id(), request);
        return response.is("conflict")
                ? Optional.empty()
                : Optional.of(new PendingChange(
                        Entry.decode(expected.id(), response.message("entry")), response.number("stamp"), putRequest));
    }

    /** Takes over a pending change. The result is empty if the change has been committed meanwhile. */
    Optional<PendingChange> resumeChange(String id) {
        LuaTable response = update("resume", id, new LuaTable());
        if (!response.has("stamp")) {
            return Optional.empty();
        }
        Entry entry = Entry.decode(id, response.message("entry"));
        LuaTable stored = read(new LuaTable().put("change", id));
        return stored.has("change") && stored.packed("entry").number("revision") == entry.revision()
                ? Optional.of(new PendingChange(entry, response.number("stamp"), stored.packed("change")))
                : Optional.empty();
    }

    void commitChange(PendingChange change) {
        update(
                "commit",
                change.entry().id(),
                new LuaTable().put("revision", change.entry().revision()));
    }

    private LuaTable update(String action, String id, LuaTable request) {
        return redis.runDurably(
                UPDATE, RedisKeys.SHARED, request.put("action", action).put("id", id));
    }

    private LuaTable read(LuaTable request) {
        return redis.run(READ, RedisKeys.SHARED, request);
    }

    private List<Entry> readEntries(LuaTable request) {
        LuaTable response = read(request);
        List<String> ids = response.texts("ids");
        List<?> entries = response.list("entries");
        return IntStream.range(0, ids.size())
                .mapToObj(i -> Entry.decode(
                        ids.get(i), entries.get(i) instanceof byte[] packed ? LuaTable.unpack(packed) : new LuaTable()))
                .toList();
    }
}

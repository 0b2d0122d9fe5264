package dev.windlass.internal.store.queue;

import dev.windlass.error.ConflictException;
import dev.windlass.internal.redis.LuaTable;
import dev.windlass.internal.redis.Script;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.store.namespace.UpdateMode;
import dev.windlass.internal.store.queue.QueueStore.ConfigureResponse;
import dev.windlass.queue.GroupSettings;
import dev.windlass.queue.Groups;
import dev.windlass.queue.OpenCircuit;
import dev.windlass.queue.Rate;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads and configures the groups of a queue. A {@code digest} is the name that scripts have for a group. */
public final class GroupStore {
    private static final Script CONFIGURE = QueueScripts.writing("queue/configure_group");
    private static final Script READ = QueueScripts.reading("queue/read_groups");

    /**
     * What one query returns of a group; {@code read_groups.lua} says which parts each query fills.
     *
     * @param name null unless the group has settings of its own
     * @param jobId the local id of one of the group's jobs, whose record has the name
     */
    public record StoredGroup(
            String digest,
            @Nullable String name,
            @Nullable String jobId,
            GroupSettings settings,
            long waiting,
            long running,
            @Nullable Instant throttledUntil,
            @Nullable OpenCircuit circuit) {}

    public record ConfigureRequest(
            String digest, String name, GroupSettings settings, UpdateMode mode, boolean closeCircuit) {}

    private final ScriptExecutor redis;

    public GroupStore(ScriptExecutor redis) {
        this.redis = redis;
    }

    public ConfigureResponse configure(String queue, ConfigureRequest request) {
        List<LuaTable> fields = request.settings().asMap().entrySet().stream()
                .map(setting -> new LuaTable()
                        .put("name", setting.getKey().jsonName())
                        .put(
                                "value",
                                setting.getValue().map(GroupStore::encodeValue).orElse(null)))
                .toList();
        LuaTable response = redis.runDurably(
                CONFIGURE,
                queue,
                new LuaTable()
                        .put("group", request.digest())
                        .put("name", request.name())
                        .put("fields", fields)
                        .put("maxConfigured", Groups.MAX_CONFIGURED_GROUPS)
                        .put("maxDeclared", Groups.MAX_DECLARED_GROUPS)
                        .flag("declaring", request.mode() == UpdateMode.DECLARE)
                        .flag("applying", request.mode() == UpdateMode.APPLY)
                        .flag("closeCircuit", request.closeCircuit()));
        if (response.is("full")) {
            throw new ConflictException(
                    "queue \"" + queue + "\" has reached the limit of " + Groups.MAX_CONFIGURED_GROUPS
                            + " groups with settings of their own, or of " + Groups.MAX_DECLARED_GROUPS
                            + " declared groups; remove some, or use groupMaxRunning and groupRateLimit");
        }
        return new ConfigureResponse(response.texts("changed"), response.is("unlisted"));
    }

    public List<StoredGroup> read(String queue, List<String> digests) {
        return runQuery(queue, "named", new LuaTable().put("groups", digests));
    }

    public List<StoredGroup> readOpenCircuits(String queue, int limit) {
        return runQuery(queue, "open", new LuaTable().put("limit", limit));
    }

    public List<StoredGroup> readLargestBacklogs(String queue) {
        return runQuery(queue, "busiest", new LuaTable());
    }

    /** May list a group twice. */
    public List<StoredGroup> readSettings(String queue) {
        return runQuery(queue, "settings", new LuaTable());
    }

    /** Lists a group once for each page that has any of its running jobs. */
    public List<StoredGroup> readRunningCounts(String queue) {
        return runQuery(queue, "running", new LuaTable());
    }

    private List<StoredGroup> runQuery(String queue, String query, LuaTable arguments) {
        List<StoredGroup> groups = new ArrayList<>();
        String cursor = null;
        do {
            LuaTable response =
                    redis.run(READ, queue, arguments.put("query", query).put("cursor", cursor));
            long now = response.number("micros") / 1000;
            response.messages("groups").forEach(group -> groups.add(decodeGroup(queue, group, now)));
            cursor = response.textOrNull("next");
        } while (cursor != null);
        return groups;
    }

    private static Object encodeValue(Object value) {
        return value instanceof Rate rate ? StoredSettings.encodeRate(rate) : value;
    }

    private static StoredGroup decodeGroup(String queue, LuaTable group, long now) {
        return new StoredGroup(
                group.text("group"),
                group.message("settings").textOrNull("name"),
                group.textOrNull("jobId"),
                decodeSettings(group.message("settings")),
                group.number("waiting"),
                group.number("running"),
                group.number("heldUntil") > now ? group.time("heldUntil") : null,
                QueueSnapshot.decodeCircuit(queue, group));
    }

    private static GroupSettings decodeSettings(LuaTable stored) {
        GroupSettings settings = stored.is("paused") ? GroupSettings.NONE.paused(true) : GroupSettings.NONE;
        if (stored.has("maxRunning")) {
            settings = settings.maxRunning((int) stored.number("maxRunning"));
        }
        LuaTable rate = stored.message("rateLimit");
        return stored.has("rateLimit")
                ? settings.rateLimit(new Rate((int) rate.number("count"), Duration.ofMillis(rate.number("millis"))))
                : settings;
    }
}

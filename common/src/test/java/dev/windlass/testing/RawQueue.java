package dev.windlass.testing;

import dev.windlass.Windlass;
import dev.windlass.internal.client.RedisClientRuntime;
import dev.windlass.internal.redis.LuaTable;
import dev.windlass.internal.redis.RedisKeys;
import dev.windlass.internal.redis.Script;
import dev.windlass.internal.util.Ids;
import dev.windlass.spi.worker.JobId;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What a queue's keys held at one moment, read past all of the store's own code. */
public record RawQueue(LuaTable keys) {
    private static final Script DUMP = Script.reading("dump", RedisKeys.QUEUE);
    private static final Script FOOTPRINT = Script.reading("footprint", RedisKeys.QUEUE);
    private static final Script TAMPER = Script.writing("tamper", RedisKeys.QUEUE);

    public static RawQueue read(Windlass windlass, String queue) {
        return new RawQueue(RedisClientRuntime.of(windlass.runtime())
                .redis()
                .run(DUMP, queue, new LuaTable())
                .message("keys"));
    }

    /** The bytes of Redis's memory that a queue takes. */
    public static long footprint(Windlass windlass, String queue) {
        return RedisClientRuntime.of(windlass.runtime())
                .redis()
                .run(FOOTPRINT, queue, new LuaTable())
                .number("bytes");
    }

    /** Overwrites a job's field in one of its queue's hashes, or with null, removes it. */
    public static void tamper(Windlass windlass, String key, String jobId, @Nullable String value) {
        JobId id = JobId.parse(jobId);
        LuaTable request =
                new LuaTable().put("key", key).put("field", id.local()).put("value", value);
        RedisClientRuntime.of(windlass.runtime()).redis().run(TAMPER, id.queue(), request);
    }

    /** The members of a list or a set, in order. */
    public List<String> members(String key) {
        return keys.texts(key);
    }

    /** A hash, without the padding that some have. */
    public Map<String, byte[]> hash(String key) {
        List<?> flat = keys.list(key);
        Map<String, byte[]> fields = new HashMap<>();
        for (int i = 0; i < flat.size(); i += 2) {
            fields.put(LuaTable.text(flat.get(i)), (byte[]) flat.get(i + 1));
        }
        fields.remove("");
        return fields;
    }

    /** The ids of the jobs that a hash has something of, in a field of their own or in a pack. */
    public Set<String> owners(String key) {
        Map<String, byte[]> fields = hash(key);
        Set<String> ids = new TreeSet<>();
        fields.keySet().forEach(field -> {
            if (field.length() < Ids.LENGTH) {
                listMembers(fields, field).chars().forEach(member -> ids.add(field + (char) member));
            } else if (!field.endsWith(":members") || !fields.containsKey(field.substring(0, Ids.LENGTH - 1))) {
                ids.add(field.substring(0, Ids.LENGTH));
            }
        });
        return ids;
    }

    private static String listMembers(Map<String, byte[]> fields, String pack) {
        if (fields.containsKey(pack + ":members")) {
            return LuaTable.text(fields.get(pack + ":members"));
        }
        List<?> splitPack = LuaTable.unpackList(fields.get(pack));
        return IntStream.range(0, splitPack.size())
                .filter(index -> splitPack.get(index) instanceof byte[])
                .mapToObj(index -> Integer.toString(index, 32).toUpperCase(Locale.ROOT))
                .collect(Collectors.joining());
    }

    /** The queue's counters and flags. */
    public LuaTable counters() {
        return LuaTable.unpack(hash("meta").get("queue"));
    }

    /** The keys that hold more than those of a queue that has never had a job. */
    public Set<String> leftovers() {
        Set<String> names = new TreeSet<>(keys.fields().keySet());
        names.removeIf(name -> Set.of("records", "status", "running").contains(name)
                && hash(name).isEmpty());
        names.remove("meta");
        return names;
    }
}

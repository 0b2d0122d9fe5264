package dev.windlass.internal.redis;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The names of the keys that Windlass stores. A queue is a fixed set of keys under one hash tag, and the namespace's own
 * keys share another. Only the time series have a TTL, so {@code volatile-*} eviction removes nothing else.
 *
 * @param names the stored suffixes of some keys
 */
public record RedisKeys(List<String> names) {
    /** The newest store format that this release reads. A queue stays at format 1 until it stores what needs a later one. */
    public static final int FORMAT = 2;

    /** The scope of the namespace's own keys. No queue can have this name. */
    public static final String SHARED = "@";

    /** A queue's keys. {@code docs/store.md} says what each holds. */
    public static final RedisKeys QUEUE = of(
            "meta",
            "records",
            "status",
            "notes",
            "results",
            "waiting",
            "gone",
            "lines",
            "ages",
            "turns",
            "parked",
            "groups",
            "groupSettings",
            "declaredGroups",
            "openCircuits",
            "suspects",
            "scheduled",
            "retrying",
            "expiring",
            "running",
            "leases",
            "leaseDeadlines",
            "leaseData",
            "leaseCounts",
            "idle",
            "dead",
            "causes",
            "causeCounts",
            "history",
            "unique",
            "keys",
            "keyExpiry",
            "watched",
            "receipts",
            "receiptExpiry",
            "schedules",
            "ticks",
            "suspended",
            "parents",
            "outbox",
            "outboxEntries",
            "deliveries");

    /** The time series of a queue, or of the namespace. */
    public static final RedisKeys SERIES = of("hour", "day", "week");

    /**
     * A key that never exists. While a slot migrates, Redis rejects a script that declares a missing key. It would otherwise
     * start the script, and abort it at the first key that the script empties and uses again.
     */
    static final RedisKeys ABSENT = of("absent");

    /** The queue keys whose name in code, as in {@code KEY.attemptData}, differs from their stored suffix. */
    private static final Map<String, String> SUFFIX_BY_CODE_NAME = Map.ofEntries(
            Map.entry("attemptData", "notes"),
            Map.entry("tombstones", "gone"),
            Map.entry("subQueues", "lines"),
            Map.entry("waitingSince", "ages"),
            Map.entry("roundRobin", "turns"),
            Map.entry("blocked", "parked"),
            Map.entry("idleWorkers", "idle"),
            Map.entry("uniqueKeys", "unique"),
            Map.entry("idempotencyKeys", "keys"),
            Map.entry("idempotencyExpiry", "keyExpiry"),
            Map.entry("outcomes", "receipts"),
            Map.entry("outcomeExpiry", "receiptExpiry"));

    public static RedisKeys of(String... names) {
        return new RedisKeys(List.of(names));
    }

    /** Some of the namespace's own keys, and those that {@code request_dedup.lua} uses. */
    public static RedisKeys withReceipts(String... names) {
        return of(names).and(of(getSuffix("outcomes"), getSuffix("outcomeExpiry")));
    }

    public RedisKeys and(RedisKeys others) {
        return new RedisKeys(
                Stream.concat(names.stream(), others.names.stream()).toList());
    }

    /** The full name of one key, where the scope is a queue's name or {@link #SHARED}. */
    public static String key(String namespace, String scope, String suffix) {
        return namespace + ":{" + scope + "}:" + suffix;
    }

    static String getSuffix(String codeName) {
        String suffix = SUFFIX_BY_CODE_NAME.getOrDefault(codeName, codeName);
        if (!QUEUE.names.contains(suffix) && !SERIES.names.contains(suffix)) {
            throw new IllegalArgumentException("KEY." + codeName + " is not a key of a queue");
        }
        return suffix;
    }

    String toLuaModule() {
        return IntStream.range(0, names.size())
                .mapToObj(i -> names.get(i) + " = KEYS[" + (i + 1) + "]")
                .collect(Collectors.joining(", ", "return {", "}"));
    }
}

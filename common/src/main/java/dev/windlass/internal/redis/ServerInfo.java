package dev.windlass.internal.redis;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** What one Redis server says of itself in {@code INFO}. */
public record ServerInfo(String address, Map<String, String> fields) {
    static ServerInfo parse(String address, String info) {
        Map<String, String> fields = new HashMap<>();
        info.lines().forEach(line -> {
            int colon = line.indexOf(':');
            if (colon > 0) {
                fields.put(line.substring(0, colon), line.substring(colon + 1));
            }
        });
        return new ServerInfo(address, fields);
    }

    public String text(String field) {
        return fields.getOrDefault(field, "");
    }

    public long number(String field) {
        return Long.parseLong(fields.getOrDefault(field, "0"));
    }

    /** The replicas that are in step, and so can confirm a write. */
    public int replicas() {
        return (int) IntStream.range(0, (int) number("connected_slaves"))
                .filter(i -> text("slave" + i).contains("state=online"))
                .count();
    }

    boolean inCluster() {
        return number("cluster_enabled") == 1;
    }

    boolean isReplica() {
        return text("role").equals("slave");
    }

    /** Throws if no call should be sent to this server. */
    void checkUsable() {
        if (fields.containsKey("sentinel_masters")) {
            throw RedisCallException.permanentError(
                    "is a sentinel; write its URL as redis-sentinel://" + address + "#NAME");
        }
        if (fields.containsKey("dragonfly_version")) {
            throw RedisCallException.permanentError(
                    "is Dragonfly, which Windlass does not support; use Redis or Valkey");
        }
        if (text("redis_version").matches("[1-6]\\..*")) {
            throw RedisCallException.permanentError(
                    "is version " + text("redis_version") + "; Windlass needs 7.0 or later");
        }
        if (isReplica() && !inCluster()) {
            throw new RedisCallException(RedisCallException.RecoveryAction.RECONNECT, RedisCallException.IS_REPLICA);
        }
    }

    /** Why no job may be entrusted to this server, if there is a reason. */
    public Optional<String> unfit() {
        return eviction().map(reason -> "Redis at " + address + " " + reason);
    }

    Optional<String> eviction() {
        String policy = text("maxmemory_policy");
        // A proxy may hide maxmemory, so only an explicit 0 shows that there is no limit.
        return !text("maxmemory").equals("0") && policy.startsWith("allkeys")
                ? Optional.of("has maxmemory-policy " + policy
                        + ", so it would delete jobs when it is full; set the policy to noeviction")
                : Optional.empty();
    }

    /** What a crash of this server can lose, in words. */
    public String describeDurability(boolean waitsForReplicas) {
        String disk = number("aof_enabled") == 1
                ? "a restart keeps what its append-only file has synced (everything with appendfsync always, all but"
                        + " about the last second with everysec)"
                : "it has no append-only file, so a restart loses every job since its last snapshot, if it takes any";
        String copies = !waitsForReplicas
                ? "waitForReplicas is false, so a failover can lose accepted jobs"
                : replicas() > 0
                        ? "each enqueue waits for a replica, so a failover to that replica loses no accepted job"
                        : "it has no replica";
        return "Redis at " + address + ": " + disk + "; " + copies;
    }
}

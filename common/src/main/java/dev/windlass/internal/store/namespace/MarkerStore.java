package dev.windlass.internal.store.namespace;

import dev.windlass.internal.json.Durations;
import dev.windlass.internal.json.Validation;
import dev.windlass.internal.redis.LuaTable;
import dev.windlass.internal.redis.RedisKeys;
import dev.windlass.internal.redis.Script;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.util.Futures;
import dev.windlass.spi.Markers;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Markers in a hash, with their expiry in a sorted set: keys with a TTL would be subject to volatile-* eviction. */
public final class MarkerStore implements Markers {
    private static final Script WRITE =
            Script.writing("namespace/write_marker", RedisKeys.withReceipts("markers", "markerExpiry"));
    private static final Script READ = Script.reading("namespace/read_marker", RedisKeys.of("markers", "markerExpiry"));

    private final ScriptExecutor redis;

    public MarkerStore(ScriptExecutor redis) {
        this.redis = redis;
    }

    @Override
    public Optional<String> putIfAbsent(String key, String value, Duration ttl) {
        LuaTable reply = redis.runDurably(
                WRITE, RedisKeys.SHARED, buildPutRequest(key, value, ttl).put("ifAbsent", true));
        return Optional.ofNullable(reply.textOrNull("existing"));
    }

    @Override
    public void put(String key, String value, Duration ttl) {
        redis.runDurably(WRITE, RedisKeys.SHARED, buildPutRequest(key, value, ttl));
    }

    @Override
    public void remove(String key) {
        redis.runDurably(WRITE, RedisKeys.SHARED, buildRequest(key));
    }

    @Override
    public Optional<String> get(String key) {
        return Futures.join(getAsync(key));
    }

    @Override
    public CompletableFuture<Optional<String>> getAsync(String key) {
        return redis.send(READ, RedisKeys.SHARED, buildRequest(key))
                .thenApply(reply -> Optional.ofNullable(reply.textOrNull("value")));
    }

    private static LuaTable buildRequest(String key) {
        Validation.range("key.length", key.length(), 1, MAX_KEY_LENGTH);
        return new LuaTable().put("key", key);
    }

    private static LuaTable buildPutRequest(String key, String value, Duration ttl) {
        Validation.range("value.length", value.length(), 0, MAX_VALUE_LENGTH);
        return buildRequest(key)
                .put("value", value)
                .put("ttlMillis", Durations.positive("ttl", ttl).toMillis());
    }
}

package dev.windlass.internal.store.pull;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.windlass.internal.redis.LuaTable;
import dev.windlass.internal.redis.Script;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.store.queue.QueueScripts;
import dev.windlass.spi.pull.Report;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Verifies tokens with cached keys. A queue gets a new key after it is deleted, so a mismatch reloads the key. */
final class TokenVerifier {
    private static final Script READ_TOKEN_KEY = QueueScripts.reading("pull/read_token_key");

    private final ScriptExecutor executor;
    private final Map<String, byte[]> keyByQueue = new ConcurrentHashMap<>();

    TokenVerifier(ScriptExecutor executor) {
        this.executor = executor;
    }

    void cacheKey(String queue, byte[] key) {
        keyByQueue.put(queue, key);
    }

    /** Returns the lease of each report, or null for a token that {@code queue} did not issue. */
    CompletableFuture<List<@Nullable JobLease>> verifyTokens(String queue, List<Report> reports) {
        byte[] cachedKey = keyByQueue.get(queue);
        List<@Nullable JobLease> leases = decodeTokens(queue, cachedKey, reports);
        if (!leases.contains(null)) {
            return completedFuture(leases);
        }
        return executor.send(READ_TOKEN_KEY, queue, new LuaTable()).thenApply(response -> {
            byte[] key = response.bytes("tokenKey");
            if (key == null || Arrays.equals(key, cachedKey)) {
                return leases;
            }
            cacheKey(queue, key);
            return decodeTokens(queue, key, reports);
        });
    }

    private static List<@Nullable JobLease> decodeTokens(String queue, byte @Nullable [] key, List<Report> reports) {
        TokenCodec codec = key == null ? null : new TokenCodec(queue, key);
        List<@Nullable JobLease> leases = new ArrayList<>(reports.size());
        for (Report report : reports) {
            leases.add(codec == null ? null : codec.decode(report.token()));
        }
        return leases;
    }
}

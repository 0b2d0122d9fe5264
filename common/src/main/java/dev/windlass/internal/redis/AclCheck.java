package dev.windlass.internal.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.failedFuture;

import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Checks an ACL user as it connects. Redis would reject a command only when a script reached it, and would keep what the
 * script had written until then.
 */
final class AclCheck {
    private static final Script CHECK = Script.reading("namespace/check_acl", RedisKeys.of());
    private static final String WAIT_RULE = "+wait";

    private AclCheck() {}

    /**
     * The script uses no key, but declares one, because ElastiCache Serverless rejects a script that has none. A cluster
     * node that lacks the key's slot, or an ACL that denies the key, rejects that call, so the keyless form follows it.
     */
    static CompletableFuture<Void> checkPermissions(RedisConnection connection, String namespace, boolean needsWait) {
        Script.Source source = CHECK.getSource(false);
        List<byte[]> keys =
                List.of(RedisKeys.key(namespace, RedisKeys.SHARED, "format").getBytes(UTF_8));
        List<byte[]> arguments = List.of(namespace.getBytes(UTF_8));
        return connection
                .evaluateSource(source, keys, arguments)
                .exceptionallyCompose(keyedError -> connection
                        .evaluateSource(source, List.of(), arguments)
                        .exceptionallyCompose(_ -> failedFuture(keyedError)))
                .thenAccept(response -> checkMissingRules(new String(response.getFirst(), UTF_8), needsWait));
    }

    private static void checkMissingRules(String reportedRules, boolean needsWait) {
        String rules =
                needsWait ? reportedRules : reportedRules.replace(WAIT_RULE, "").strip();
        if (!rules.isEmpty()) {
            String message = createError("it lacks " + rules).getMessage();
            throw RedisCallException.permanentError(
                    rules.equals(WAIT_RULE) ? message + ". " + ReplicaAckPolicy.NO_WAIT_ADVICE : message);
        }
    }

    static RedisCallException createError(String reason) {
        return RedisCallException.permanentError(
                "denies the user a permission (" + reason + "); the manual's page on Redis gives the ACL to set");
    }
}

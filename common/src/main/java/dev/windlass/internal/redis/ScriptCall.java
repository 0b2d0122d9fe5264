package dev.windlass.internal.redis;

import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One run of a script.
 *
 * @param scopes the queue names, or {@link RedisKeys#SHARED}, whose keys the script uses. The first one routes the call
 *     and caches its outcome
 * @param request creates the request, once, when Redis's clock is known
 * @param sender numbers the call, and has one call in flight per scope; if null, the call is its own sender
 */
public record ScriptCall(
        Script script,
        List<String> scopes,
        ConnectionRole role,
        Supplier<LuaTable> request,
        @Nullable String sender,
        long number) {
    public static ScriptCall of(Script script, String scope, LuaTable request) {
        return new ScriptCall(script, List.of(scope), ConnectionRole.WORK, () -> request, null, 1);
    }

    public String scope() {
        return scopes.getFirst();
    }

    public ScriptCall on(ConnectionRole newRole) {
        return new ScriptCall(script, scopes, newRole, request, sender, number);
    }

    public ScriptCall numbered(String newSender, long newNumber) {
        return new ScriptCall(script, scopes, role, request, newSender, newNumber);
    }
}

package dev.windlass.internal.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.codec.Base16;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A Lua script from {@code dev/windlass/lua}. It is assembled when it is first sent. */
public final class Script {
    /** What is sent to Redis. */
    record Source(byte[] text, String sha, LuaAssembler.Chunk chunk) {}

    private final String name;
    private final RedisKeys keys;
    private final boolean writes;
    private final Map<String, String> generatedModules;
    private final Map<String, Source> sourceByFlags = new ConcurrentHashMap<>();

    private Script(String name, RedisKeys keys, boolean writes, Map<String, String> generatedModules) {
        this.name = name;
        this.keys = keys;
        this.writes = writes;
        this.generatedModules = generatedModules;
    }

    /** The script gets the full names of {@code keys} from {@code require('keys')}. */
    public static Script reading(String name, RedisKeys keys) {
        return new Script(name, keys, false, Map.of("keys", keys.toLuaModule()));
    }

    /** If Redis is out of memory, the script is sent again with {@code call.outOfMemory} set, and decides what it may do. */
    public static Script writing(String name, RedisKeys keys) {
        return new Script(name, keys, true, Map.of("keys", keys.toLuaModule()));
    }

    /** The same script with a module whose source Java generates, for values that Java defines. */
    public Script withModule(String moduleName, String source) {
        Map<String, String> modules = new HashMap<>(generatedModules);
        modules.put(moduleName, source);
        return new Script(name, keys, writes, Map.copyOf(modules));
    }

    RedisKeys keys() {
        return keys;
    }

    boolean writes() {
        return writes;
    }

    Source getSource(boolean allowOom) {
        return sourceByFlags.computeIfAbsent(
                writes ? (allowOom ? " flags=allow-oom" : "") : " flags=no-writes", flags -> {
                    LuaAssembler.Chunk chunk = LuaAssembler.assemble(name, generatedModules);
                    byte[] text = ("#!lua" + flags + "\n" + chunk.text()).getBytes(UTF_8);
                    return new Source(text, Base16.digest(text), chunk);
                });
    }

    /** Replaces the line numbers in an error of this script with files and their lines. */
    String locateError(String error) {
        return getSource(false).chunk().locateError(error);
    }
}

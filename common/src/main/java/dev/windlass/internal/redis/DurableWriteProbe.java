package dev.windlass.internal.redis;

/** A write that is confirmed exactly as an enqueue is, and stores nothing. {@code INFO} cannot show that one would fail. */
public final class DurableWriteProbe {
    private static final Script PROBE = Script.writing("namespace/probe_write", RedisKeys.of("probe"));

    private DurableWriteProbe() {}

    /** Throws the {@code StorageException} that an enqueue would get, unless Redis is only out of memory. */
    public static void checkDurableWrite(ScriptExecutor redis) {
        redis.runDurably(PROBE, RedisKeys.SHARED, new LuaTable());
    }
}

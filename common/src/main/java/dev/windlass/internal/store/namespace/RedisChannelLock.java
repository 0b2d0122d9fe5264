package dev.windlass.internal.store.namespace;

import dev.windlass.internal.redis.LuaTable;
import dev.windlass.internal.redis.RedisKeys;
import dev.windlass.internal.redis.Script;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.util.Ids;
import dev.windlass.spi.scheduler.ChannelLock;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** An alert channel's lock and notification state, in the namespace's {@code alerts} hash. The state quotes causes of death. */
public final class RedisChannelLock implements ChannelLock {
    private static final Script LOCK = Script.writing("namespace/channel_lock", RedisKeys.of("alerts"));

    private final ScriptExecutor redis;
    private final String channelDigest;
    private final String ownerId = Ids.next();

    public RedisChannelLock(ScriptExecutor redis, String channelDigest) {
        this.redis = redis;
        this.channelDigest = channelDigest;
    }

    @Override
    public Status acquire(Duration timeToLive) {
        LuaTable response = redis.run(LOCK, RedisKeys.SHARED, createRequest("acquire", timeToLive));
        Role role = response.is("owner") ? Role.OWNER : response.is("backup") ? Role.BACKUP : Role.STANDBY;
        byte[] state = response.bytes("state");
        // Without the key, alerts that have been sent are sent again, which is better than sending none.
        return new Status(
                role,
                state == null || redis.cipher().lacksKeyOf(state)
                        ? null
                        : redis.cipher().decrypt(state));
    }

    @Override
    public boolean saveState(byte[] state, Duration timeToLive) {
        return redis.run(
                        LOCK,
                        RedisKeys.SHARED,
                        createRequest("save", timeToLive)
                                .put("state", redis.cipher().encrypt(state)))
                .is("owner");
    }

    @Override
    public CompletableFuture<?> release() {
        return redis.send(LOCK, RedisKeys.SHARED, createRequest("release", Duration.ZERO));
    }

    private LuaTable createRequest(String action, Duration timeToLive) {
        return new LuaTable()
                .put("action", action)
                .put("channel", channelDigest)
                .put("scheduler", ownerId)
                .put("millis", timeToLive.toMillis());
    }
}

package dev.windlass.internal.store.schedule;

import dev.windlass.internal.redis.ConnectionRole;
import dev.windlass.internal.redis.LuaTable;
import dev.windlass.internal.redis.RedisKeys;
import dev.windlass.internal.redis.Script;
import dev.windlass.internal.redis.ScriptCall;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.util.Futures;
import dev.windlass.spi.scheduler.LeaderLock;
import java.time.Duration;

/** The leader lock, which also reports what has changed in the schedule registry. */
final class RedisLeaderLock implements LeaderLock {
    private static final Script ACQUIRE = Script.writing(
            "schedule/acquire_leader_lock", RedisKeys.of("scheduler", "scheduleQueues", "unsettledSchedules"));
    private static final Duration PENDING_CHANGE_TIMEOUT = Duration.ofSeconds(1);

    private final ScriptExecutor redis;
    private final String schedulerId;
    private long registryRevision;

    RedisLeaderLock(ScriptExecutor redis, String schedulerId) {
        this.redis = redis;
        this.schedulerId = schedulerId;
    }

    @Override
    public Status acquire(Duration timeToLive, Duration maxGap, boolean listAllQueues) {
        LuaTable response = send(new LuaTable()
                .put("millis", timeToLive.toMillis())
                .put("gap", maxGap.toMillis())
                .put("revision", listAllQueues ? 0 : registryRevision)
                .put("changeTimeout", PENDING_CHANGE_TIMEOUT.toMillis()));
        if (response.has("wait")) {
            return new Standby(Duration.ofMillis(response.number("wait")));
        }
        registryRevision = response.number("revision");
        return new Leader(
                response.number("expires"),
                response.is("renewed"),
                response.number("since"),
                response.texts("queues"),
                response.texts("abandoned"));
    }

    @Override
    public void release() {
        send(new LuaTable());
    }

    private LuaTable send(LuaTable request) {
        return Futures.join(redis.send(ScriptCall.of(ACQUIRE, RedisKeys.SHARED, request.put("scheduler", schedulerId))
                .on(ConnectionRole.LEASE)));
    }
}

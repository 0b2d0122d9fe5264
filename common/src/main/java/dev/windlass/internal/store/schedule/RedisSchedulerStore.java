package dev.windlass.internal.store.schedule;

import dev.windlass.event.Subscription;
import dev.windlass.internal.json.Validation;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.store.namespace.RedisChannelLock;
import dev.windlass.internal.store.queue.QueueStore;
import dev.windlass.spi.scheduler.ChannelLock;
import dev.windlass.spi.scheduler.LeaderLock;
import dev.windlass.spi.scheduler.PingCursor;
import dev.windlass.spi.scheduler.SchedulerStore;
import dev.windlass.spi.scheduler.TickSequence;
import dev.windlass.spi.scheduler.TickStep;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Routes the scheduler module's calls to the stores that implement them. */
public final class RedisSchedulerStore implements SchedulerStore {
    /** A queue name, after an optional time. */
    private static final Pattern NOTIFICATION = Pattern.compile("(?:(\\d{1,15}) )?(.+)");

    private final ScriptExecutor redis;
    private final TickStore ticks;

    public RedisSchedulerStore(ScriptExecutor redis) {
        this.redis = redis;
        this.ticks = new TickStore(redis);
    }

    @Override
    public String namespace() {
        return redis.options().namespace();
    }

    @Override
    public long nowMillis() {
        return redis.nowMillis();
    }

    @Override
    public long getMillisAt(long nanoTime) {
        return redis.millisAt(nanoTime);
    }

    @Override
    public Subscription subscribe(Topic topic, ObjLongConsumer<String> onQueueAndTime, Runnable onSubscribed) {
        String channel = switch (topic) {
            case TICK_DUE -> "schedules";
            case MAINTENANCE_DUE -> "alarms";
            case RUN_SUCCEEDED -> "successes";
        };
        Consumer<String> onMessage = message -> {
            Matcher parts = NOTIFICATION.matcher(message);
            if (parts.matches() && Validation.isName(parts.group(2))) {
                onQueueAndTime.accept(parts.group(2), parts.group(1) == null ? 0 : Long.parseLong(parts.group(1)));
            }
        };
        return redis.wakeups().listen(channel, onMessage, onSubscribed)::close;
    }

    @Override
    public Subscription subscribeToLeaderRelease(Runnable listener) {
        return redis.wakeups().listen("leader", _ -> listener.run(), listener)::close;
    }

    @Override
    public LeaderLock createLeaderLock(String schedulerId) {
        return new RedisLeaderLock(redis, schedulerId);
    }

    @Override
    public ChannelLock createChannelLock(String channelDigest) {
        return new RedisChannelLock(redis, channelDigest);
    }

    @Override
    public CompletableFuture<DuePage> readDueSchedules(String queue, long from, @Nullable String afterId, long to) {
        return ticks.readDueSchedules(queue, from, afterId, to);
    }

    @Override
    public CompletableFuture<FireResult> fireTicks(String queue, List<TickStep> steps) {
        return ticks.fireTicks(queue, steps);
    }

    @Override
    public void completePendingChange(String scheduleId) {
        new ScheduleChanges(redis).completePendingChange(scheduleId);
    }

    @Override
    public boolean releaseOverlapBarriers(String queue, Predicate<String> hasWorker) {
        return new OverlapBarriers(redis).releaseUnblocked(queue, hasWorker);
    }

    @Override
    public CompletableFuture<Long> maintainQueue(String queue) {
        return new QueueStore(redis).maintain(queue).thenApply(response -> {
            Instant dueAt = response.hasMoreWork() ? Instant.EPOCH : response.nextMaintenanceAt();
            return dueAt == null ? TickSequence.NEVER : dueAt.toEpochMilli();
        });
    }

    @Override
    public Map<String, List<String>> groupIdsByQueue(List<String> scheduleIds) {
        return ScheduleStore.groupIdsByQueue(new ScheduleRegistry(redis).getEntries(scheduleIds).stream());
    }

    @Override
    public CompletableFuture<List<PingCursor>> updatePingCursors(
            String queue, List<String> scheduleIds, Collection<PingCursor> pinged, long since) {
        return new PingCursorStore(redis).updateCursors(queue, scheduleIds, pinged, since);
    }
}

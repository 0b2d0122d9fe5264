package dev.windlass.internal.client;

import dev.windlass.audit.Audit;
import dev.windlass.check.Checkup;
import dev.windlass.internal.client.check.Diagnostics;
import dev.windlass.internal.client.schedule.RedisSchedules;
import dev.windlass.internal.client.schedule.ScheduleRestorer;
import dev.windlass.internal.payload.PayloadCodec;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.store.schedule.RedisSchedulerStore;
import dev.windlass.internal.store.schedule.ScheduleRegistry;
import dev.windlass.queue.Queues;
import dev.windlass.queue.Workers;
import dev.windlass.schedule.Schedules;
import dev.windlass.series.Series;
import dev.windlass.spi.scheduler.SchedulerStore;

/** The schedule services of one client, and the state that they share. */
public final class ScheduleClient implements AutoCloseable {
    private final ScriptExecutor redis;
    private final PayloadCodec codec;
    private final ScheduleRestorer restorer;

    public ScheduleClient(ScriptExecutor redis, PayloadCodec codec) {
        this.redis = redis;
        this.codec = codec;
        this.restorer = new ScheduleRestorer(new ScheduleRegistry(redis));
    }

    public Schedules createSchedules(Audit audit) {
        return new RedisSchedules(redis, codec, audit, restorer);
    }

    public Checkup createCheckup(Queues queues, Schedules schedules, Workers workers, Series series) {
        return new Diagnostics(redis, queues, schedules, workers, series);
    }

    public SchedulerStore createSchedulerStore() {
        return new RedisSchedulerStore(redis);
    }

    @Override
    public void close() {
        restorer.close();
    }
}

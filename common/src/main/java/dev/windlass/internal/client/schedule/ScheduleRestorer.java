package dev.windlass.internal.client.schedule;

import dev.windlass.internal.store.schedule.ScheduleRegistry;
import dev.windlass.internal.util.BackgroundTask;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Stores a client's declared schedules again after Redis has lost them. Its thread starts with the first declaration. */
public final class ScheduleRestorer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ScheduleRestorer.class);
    private static final Duration POLL_INTERVAL = Duration.ofSeconds(5);

    private final ScheduleRegistry registry;
    private final Map<String, Runnable> restoreActionById = new ConcurrentHashMap<>();
    private @Nullable BackgroundTask task;
    private boolean closed;

    public ScheduleRestorer(ScheduleRegistry registry) {
        this.registry = registry;
    }

    synchronized void register(String scheduleId, Runnable restoreAction) {
        restoreActionById.put(scheduleId, restoreAction);
        if (task == null && !closed) {
            task = BackgroundTask.start("schedule restorer", POLL_INTERVAL, this::restoreLostSchedules);
        }
    }

    void unregister(String scheduleId) {
        restoreActionById.remove(scheduleId);
    }

    private Duration restoreLostSchedules() {
        List<String> lostIds = registry.listUndeclaredIds(List.copyOf(restoreActionById.keySet()));
        if (!lostIds.isEmpty()) {
            LOG.warn(
                    "Redis has lost {} declared schedules, and maybe jobs. Storing the schedules again",
                    lostIds.size());
            lostIds.stream()
                    .map(restoreActionById::get)
                    .filter(Objects::nonNull)
                    .forEach(Runnable::run);
        }
        return POLL_INTERVAL;
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (task != null) {
            task.close();
        }
    }
}

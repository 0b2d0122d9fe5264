package dev.windlass.scheduler.internal.alert;

import dev.windlass.Windlass;
import dev.windlass.check.Finding;
import dev.windlass.error.StorageException;
import dev.windlass.queue.QueueInfo;
import java.util.List;

/** Runs the checks once for all of a scheduler's channels, and less often the more queues there are. */
public final class FindingsCache {
    private static final long MILLIS_PER_QUEUE = 20;
    private static final long MIN_TIME_TO_LIVE_MILLIS = 4000;
    private static final long MAX_TIME_TO_LIVE_MILLIS = 60_000;

    /** The findings at a time of Redis's clock. */
    public record Snapshot(List<Finding> findings, long checkedAt) {}

    private final Windlass windlass;
    private Snapshot latest = new Snapshot(List.of(), 0);
    private long timeToLiveMillis;

    public FindingsCache(Windlass windlass) {
        this.windlass = windlass;
    }

    public synchronized Snapshot getSnapshot() {
        if (windlass.runtime().now().toEpochMilli() - latest.checkedAt() >= timeToLiveMillis) {
            timeToLiveMillis = MIN_TIME_TO_LIVE_MILLIS;
            latest = new Snapshot(runChecks(), windlass.runtime().now().toEpochMilli());
        }
        return latest;
    }

    private List<Finding> runChecks() {
        try {
            List<QueueInfo> queues = windlass.queues().list();
            timeToLiveMillis =
                    Math.clamp(queues.size() * MILLIS_PER_QUEUE, MIN_TIME_TO_LIVE_MILLIS, MAX_TIME_TO_LIVE_MILLIS);
            return windlass.checks().findings(queues);
        } catch (StorageException e) {
            return List.of(Finding.unreachable(e));
        }
    }
}

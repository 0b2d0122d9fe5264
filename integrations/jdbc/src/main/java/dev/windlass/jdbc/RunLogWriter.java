package dev.windlass.jdbc;

import dev.windlass.health.Health;
import dev.windlass.internal.util.BackgroundTask;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;

/** Writes finished jobs to the run log in the background. Any number may run, and one writes at a time. Close it before the client. */
public final class RunLogWriter implements AutoCloseable {
    private static final Duration POLL_INTERVAL = Duration.ofSeconds(1);

    private final BackgroundTask task;

    RunLogWriter(RunLogTransfer transfer, boolean createsTable) {
        AtomicBoolean tablePending = new AtomicBoolean(createsTable);
        task = BackgroundTask.start("run log writer", POLL_INTERVAL, () -> {
            if (tablePending.get()) {
                RunLog.createTable(transfer.database());
                tablePending.set(false);
            }
            return transfer.writeBatches() ? Duration.ZERO : POLL_INTERVAL;
        });
    }

    /** Not ready while the database or Redis is unavailable. */
    public Health health() {
        return task.health();
    }

    /** Jobs that have no row yet wait in Redis for another writer. */
    @Override
    public void close() {
        task.close();
    }
}

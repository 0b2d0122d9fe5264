package dev.windlass.scheduler.internal;

import dev.windlass.internal.util.BackgroundTask;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Wakes a background task, for a component that must be constructed before its task can start. */
final class TaskWaker implements Runnable {
    private static final Duration RETRY_DELAY = Duration.ofSeconds(1);

    private volatile @Nullable BackgroundTask task;

    BackgroundTask startTask(String name, BackgroundTask.Iteration iteration) {
        BackgroundTask started = BackgroundTask.start(name, RETRY_DELAY, iteration);
        task = started;
        // A wake-up may have come before the task was assigned.
        started.wake();
        return started;
    }

    @Override
    public void run() {
        BackgroundTask started = task;
        if (started != null) {
            started.wake();
        }
    }
}

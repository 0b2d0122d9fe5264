package dev.windlass.jdbc;

import dev.windlass.health.Health;
import dev.windlass.internal.util.BackgroundTask;
import java.time.Duration;

/**
 * Forwards an outbox's jobs to Redis, each once and each queue's in order. Any number may run, and one forwards at a time. Close
 * it before the client.
 */
public final class Relay implements AutoCloseable {
    private static final Duration POLL_INTERVAL = Duration.ofMillis(200);

    private final Forwarding forwarding;
    private final BackgroundTask task;

    Relay(Forwarding forwarding) {
        this.forwarding = forwarding;
        this.task = BackgroundTask.start(
                "outbox relay", Duration.ofSeconds(1), () -> forwarding.forwardBatch() ? Duration.ZERO : POLL_INTERVAL);
    }

    /** Looks for jobs now. Call it after a commit to save the wait for the next look. */
    public void nudge() {
        task.wake();
    }

    /** Not ready while the database is unavailable, or a queue cannot take its jobs for now. */
    public Health health() {
        return task.health().and(forwarding.health());
    }

    /** Jobs that are still in the outbox wait there for another relay. */
    @Override
    public void close() {
        task.close();
    }
}

package dev.windlass.scheduler;

import dev.windlass.Windlass;
import dev.windlass.health.Health;
import dev.windlass.scheduler.internal.SchedulerEngine;
import dev.windlass.scheduler.internal.tick.TickCounts;
import java.util.concurrent.CompletableFuture;

/**
 * Fires a namespace's schedules, and does the maintenance of queues that have no worker. Run as many as you like: one leads,
 * and another takes over within five seconds if it dies, or at once if it is closed. No tick fires twice, whatever
 * happens to them.
 *
 * <pre>{@code
 * Scheduler.on(windlass).run();
 * }</pre>
 */
public final class Scheduler implements AutoCloseable {
    private final SchedulerEngine engine;
    private final CompletableFuture<Void> closed = new CompletableFuture<>();

    Scheduler(SchedulerEngine engine) {
        this.engine = engine;
    }

    public static SchedulerBuilder on(Windlass windlass) {
        return new SchedulerBuilder(windlass);
    }

    /** The name under which it leads. */
    public String id() {
        return engine.getId();
    }

    /** Whether it holds the lock now. */
    public boolean isLeader() {
        return engine.isLeader();
    }

    /** A standby is ready too. It does not ask Redis, so it answers at once. */
    public Health health() {
        return closed.isDone() ? Health.notReady("the scheduler is closed") : engine.getHealth();
    }

    /** Blocks until another thread has closed it. */
    public void awaitClosed() {
        closed.join();
    }

    /** Lets pings that are under way finish, stops, and hands the lock to a standby. */
    @Override
    public synchronized void close() {
        if (!closed.isDone()) {
            try {
                engine.close();
            } finally {
                closed.complete(null);
            }
        }
    }

    TickCounts counts() {
        return engine.getCounts();
    }
}

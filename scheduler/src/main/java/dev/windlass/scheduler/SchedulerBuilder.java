package dev.windlass.scheduler;

import dev.windlass.Windlass;
import dev.windlass.internal.json.Validation;
import dev.windlass.internal.util.ShutdownHooks;
import dev.windlass.scheduler.internal.SchedulerEngine;
import dev.windlass.scheduler.internal.SynchronousRun;
import java.net.URI;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Says what a {@link Scheduler} does besides firing, and starts it. */
public final class SchedulerBuilder {
    private final Windlass windlass;
    private final Map<String, URI> pings = new LinkedHashMap<>();

    SchedulerBuilder(Windlass windlass) {
        this.windlass = windlass;
    }

    /**
     * Sends a GET to the URL after a success of the schedule, and retries until it gets a 2xx or a later run fails. Give every
     * scheduler the same pings, since only the leader sends them. The URL is never stored or logged.
     */
    public SchedulerBuilder ping(String scheduleId, URI url) {
        pings.put(Validation.name("id", scheduleId), Validation.url("pingUrl", url));
        return this;
    }

    /**
     * Starts it in the background. Redis need not be up yet.
     *
     * @throws ConflictException if Redis is not fit to keep jobs
     */
    public Scheduler start() {
        windlass.checkRedis();
        return new Scheduler(
                new SchedulerEngine(windlass, windlass.runtime().createSchedulerStore(), Map.copyOf(pings)));
    }

    /** Starts it, and blocks until the JVM is told to stop. Then it hands over to a standby. */
    public void run() {
        ShutdownHooks.untilShutdown("windlass-hand-over", this::start, Scheduler::close)
                .awaitClosed();
    }

    /**
     * Does on the calling thread all that is due now, for tests that move a clock: ticks, maintenance and pings. More than
     * five seconds since the last call count as downtime, so to see every tick fire on time, move the clock no further
     * than to the time that this returns.
     *
     * @return when a schedule is next due, if any is
     * @throws ConflictException if another scheduler leads
     */
    public Optional<Instant> runOnce() {
        return SynchronousRun.runDueWork(windlass, windlass.runtime().createSchedulerStore(), Map.copyOf(pings));
    }
}

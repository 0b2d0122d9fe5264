package dev.windlass.scheduler;

import dev.windlass.scheduler.internal.tick.TickCounts;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/** A scheduler's meters. It is a class of its own so that Micrometer stays optional. */
public final class SchedulerMetrics implements MeterBinder {
    private final Scheduler scheduler;

    public SchedulerMetrics(Scheduler scheduler) {
        this.scheduler = scheduler;
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        Gauge.builder("windlass.scheduler.leader", () -> scheduler.isLeader() ? 1 : 0)
                .description("1 if this scheduler leads")
                .register(registry);
        TickCounts counts = scheduler.counts();
        Map.of("fired", counts.fired(), "skipped", counts.skipped(), "missed", counts.missed())
                .forEach((outcome, count) -> FunctionCounter.builder("windlass.scheduler.ticks", count, AtomicLong::get)
                        .description("Ticks that this scheduler has dealt with")
                        .tag("outcome", outcome)
                        .register(registry));
    }
}

package dev.windlass.scheduler.internal.tick;

import dev.windlass.spi.scheduler.SchedulerStore;
import java.util.concurrent.atomic.AtomicLong;

/** The ticks that one scheduler has handled, by outcome. */
public record TickCounts(AtomicLong fired, AtomicLong skipped, AtomicLong missed) {
    TickCounts() {
        this(new AtomicLong(), new AtomicLong(), new AtomicLong());
    }

    void add(SchedulerStore.FireResult result) {
        fired.addAndGet(result.firedCount());
        skipped.addAndGet(result.skippedCount());
        missed.addAndGet(result.missedCount());
    }
}

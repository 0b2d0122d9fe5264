package dev.windlass.spi.scheduler;

import static java.util.Objects.requireNonNull;

import dev.windlass.cron.Cron;
import dev.windlass.schedule.Schedule;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.Optional;

/** The times of a schedule's ticks, in milliseconds. */
public sealed interface TickSequence {
    /** Later than any tick, as in the scripts. */
    long NEVER = 0xffffffffffffL;

    /** Earlier than any tick. */
    long NONE = Long.MIN_VALUE;

    /** The first tick strictly after a time, or {@link #NEVER}. */
    long next(long after);

    /** The last tick at or before a time, or {@link #NONE}. */
    long previous(long atOrBefore);

    /**
     * The ticks of a schedule.
     *
     * @param anchor when its timing was set, from which {@code every} counts
     * @param cursor when its last run ended, from which {@code after} counts
     */
    static TickSequence of(Schedule schedule, long anchor, long cursor) {
        if (schedule.cron() != null) {
            return new CronTicks(schedule.cron());
        }
        return schedule.every() != null
                ? new FixedRate(anchor, schedule.every().toMillis())
                : new SingleTick(cursor + requireNonNull(schedule.after()).toMillis());
    }

    /** The ticks of a cron expression. */
    record CronTicks(Cron cron) implements TickSequence {
        @Override
        public long next(long after) {
            return toMillis(cron.next(Instant.ofEpochMilli(after)), NEVER);
        }

        @Override
        public long previous(long atOrBefore) {
            return toMillis(cron.previous(Instant.ofEpochMilli(atOrBefore)), NONE);
        }

        private static long toMillis(Optional<ZonedDateTime> tick, long defaultMillis) {
            return tick.isPresent() ? tick.get().toEpochSecond() * 1000 : defaultMillis;
        }
    }

    /** Ticks a fixed interval apart. They reach back before the anchor, for a backfill. */
    record FixedRate(long anchor, long interval) implements TickSequence {
        @Override
        public long next(long after) {
            return previous(after) + interval;
        }

        @Override
        public long previous(long atOrBefore) {
            return atOrBefore - Math.floorMod(atOrBefore - anchor, interval);
        }
    }

    /** The one tick that can be known of a schedule that waits for its runs. */
    record SingleTick(long time) implements TickSequence {
        @Override
        public long next(long after) {
            return after < time ? time : NEVER;
        }

        @Override
        public long previous(long atOrBefore) {
            return atOrBefore >= time ? time : NONE;
        }
    }
}

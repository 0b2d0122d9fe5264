package dev.windlass.scheduler.internal.tick;

import dev.windlass.schedule.Missed;
import dev.windlass.schedule.Schedules;
import dev.windlass.spi.scheduler.TickSequence;
import dev.windlass.spi.scheduler.TickStep;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides which of a schedule's ticks run. It is pure, and its work is bounded however far behind the schedule is.
 *
 * @param maxRuns the most runs in one plan; the next plan continues from its cursor
 */
record TickPlanner(
        TickSequence ticks, Missed missedPolicy, @Nullable Duration startWithin, int maxRuns) {

    /** Plans the ticks after {@code cursor}, up to and including {@code now}. */
    TickStep.Plan planTicks(long cursor, long now, long downtimeEndedAt) {
        long first = ticks.next(cursor);
        long runFrom = first >= downtimeEndedAt || first > now ? first : findFirstToRun(first, now, downtimeEndedAt);
        if (startWithin != null) {
            runFrom = Math.max(runFrom, now - startWithin.toMillis() + 1);
        }
        List<Long> missedTimes =
                runFrom > first ? listLatest(first, Math.min(runFrom - 1, now), Schedules.TICKS_KEPT) : List.of();
        long last = missedTimes.isEmpty() ? cursor : missedTimes.getLast();
        long dueAt = missedTimes.isEmpty() ? first : ticks.next(last);
        List<Long> runTimes = new ArrayList<>(1);
        for (; dueAt <= now && runTimes.size() < maxRuns; dueAt = ticks.next(dueAt)) {
            runTimes.add(dueAt);
            last = dueAt;
        }
        return new TickStep.Plan(missedTimes.isEmpty() ? null : first, missedTimes, runTimes, last, dueAt);
    }

    private long findFirstToRun(long first, long now, long downtimeEndedAt) {
        return switch (missedPolicy) {
            case SKIP -> downtimeEndedAt;
            case ONCE -> Math.min(downtimeEndedAt, ticks.previous(now));
            case ALL ->
                listLatest(first, Math.min(now, downtimeEndedAt - 1), Missed.MOST_CAUGHT_UP)
                        .getFirst();
        };
    }

    /** The latest {@code maxCount} ticks from {@code from} to {@code to}, oldest first. */
    private List<Long> listLatest(long from, long to, int maxCount) {
        List<Long> times = new ArrayList<>();
        for (long time = ticks.previous(to); time >= from && times.size() < maxCount; time = ticks.previous(time - 1)) {
            times.add(time);
        }
        return times.reversed();
    }
}

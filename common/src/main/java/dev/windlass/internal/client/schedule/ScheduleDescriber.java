package dev.windlass.internal.client.schedule;

import dev.windlass.internal.store.schedule.ScheduleDefinition;
import dev.windlass.internal.store.schedule.StoredSchedule;
import dev.windlass.schedule.Schedule;
import dev.windlass.schedule.ScheduleInfo;
import dev.windlass.spi.scheduler.DueSchedule;
import dev.windlass.spi.scheduler.TickSequence;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Converts a stored schedule to a {@link ScheduleInfo}. */
final class ScheduleDescriber {
    private static final int NEXT_TICK_COUNT = 5;

    private ScheduleDescriber() {}

    static ScheduleInfo describe(StoredSchedule stored) {
        Schedule schedule;
        List<OffsetDateTime> nextTicks;
        try {
            schedule = stored.parseSchedule();
            nextTicks = stored.state().paused() || stored.isAwaitingRun() ? List.of() : listNextTicks(stored, schedule);
        } catch (RuntimeException e) {
            return createInfo(stored, null, List.of(), DueSchedule.describeError(e));
        }
        return createInfo(stored, schedule, nextTicks, stored.error());
    }

    private static List<OffsetDateTime> listNextTicks(StoredSchedule stored, Schedule schedule) {
        TickSequence ticks = stored.createTickSequence(schedule);
        long from = stored.isFixedDelay()
                ? stored.cursor()
                : Math.max(stored.readAt().toEpochMilli(), stored.cursor());
        return LongStream.iterate(ticks.next(from), time -> time < TickSequence.NEVER, ticks::next)
                .limit(NEXT_TICK_COUNT)
                .mapToObj(time -> OffsetDateTime.ofInstant(Instant.ofEpochMilli(time), schedule.zone()))
                .toList();
    }

    /** {@code schedule} is null if the definition cannot be evaluated. */
    private static ScheduleInfo createInfo(
            StoredSchedule stored,
            @Nullable Schedule schedule,
            List<OffsetDateTime> nextTicks,
            @Nullable String error) {
        ScheduleDefinition definition = stored.definition();
        return new ScheduleInfo(
                stored.id(),
                stored.queue(),
                definition.payload(),
                definition.cronExpression(),
                schedule == null ? null : schedule.every(),
                schedule == null ? null : schedule.after(),
                definition.zoneName(),
                definition.overlap(),
                definition.missed(),
                schedule == null ? null : schedule.startWithin(),
                schedule == null ? null : schedule.expectSuccessWithin(),
                stored.state().paused(),
                stored.state().owner(),
                nextTicks.isEmpty() ? null : nextTicks.getFirst().toInstant(),
                stored.state().lastSuccessAt(),
                nextTicks,
                error,
                ScheduleProblems.listTroubles(stored),
                schedule == null
                        ? null
                        : ScheduleExplainer.explain(
                                schedule, stored.queueSettings().get(), stored.readAt()),
                stored.computeVersion());
    }
}

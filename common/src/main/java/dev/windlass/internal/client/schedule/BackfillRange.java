package dev.windlass.internal.client.schedule;

import dev.windlass.error.ConflictException;
import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.json.Durations;
import dev.windlass.internal.store.schedule.StoredSchedule;
import dev.windlass.schedule.BackfillPreview;
import dev.windlass.schedule.Schedule;
import dev.windlass.schedule.Schedules;
import dev.windlass.spi.scheduler.TickSequence;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.LongStream;

/** The range of a backfill. Both ends are inclusive. */
record BackfillRange(Instant from, Instant to) {
    BackfillRange {
        if (Durations.checkTime("to", to).isBefore(Durations.checkTime("from", from))) {
            throw new InvalidInputException("to", "expected a time no earlier than from (" + from + "), got " + to);
        }
    }

    /** The ticks in the range that were in the past when the schedule was read. */
    List<Long> listTickTimes(StoredSchedule stored) {
        Schedule schedule = stored.requireSchedule();
        if (schedule.after() != null) {
            throw new ConflictException(
                    "schedule \"" + schedule.id() + "\" fires after its last run, so it has no past ticks; trigger it");
        }
        TickSequence ticks = stored.createTickSequence(schedule);
        long end = Math.min(to.toEpochMilli(), stored.readAt().toEpochMilli());
        List<Long> times = LongStream.iterate(ticks.next(from.toEpochMilli() - 1), time -> time <= end, ticks::next)
                .limit(Schedules.MAX_BACKFILL + 1L)
                .boxed()
                .toList();
        if (times.size() > Schedules.MAX_BACKFILL) {
            throw new InvalidInputException(
                    "to",
                    "the range has more than " + Schedules.MAX_BACKFILL + " ticks, which is the limit; end it at "
                            + Instant.ofEpochMilli(times.get(Schedules.MAX_BACKFILL - 1)));
        }
        return times;
    }

    BackfillPreview createPreview(StoredSchedule stored) {
        ZoneId zone = stored.zone();
        List<OffsetDateTime> times = listTickTimes(stored).stream()
                .map(time -> OffsetDateTime.ofInstant(Instant.ofEpochMilli(time), zone))
                .toList();
        return times.isEmpty()
                ? new BackfillPreview(0, zone.getId(), null, null)
                : new BackfillPreview(times.size(), zone.getId(), times.getFirst(), times.getLast());
    }
}

package dev.windlass.cron;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The readings of a calendar and a clock that an expression matches. It knows nothing of zones.
 *
 * @param eitherDay whether a day need match only one of the two day fields
 * @param fixedTime whether the expression names times of day, as opposed to following elapsed time
 */
record WallClockPattern(
        long seconds,
        long minutes,
        long hours,
        MonthDays monthDays,
        long months,
        Weekdays weekdays,
        boolean eitherDay,
        boolean fixedTime) {

    /** Every month comes in every shape sooner or later, so the searches below end whenever this is true. */
    boolean matchesSomeDay() {
        return anyMonthMatches(month -> daysIn(month) != 0);
    }

    /** Whether the condition holds for any shape of any month in the month field. */
    boolean anyMonthMatches(Predicate<MonthShape> condition) {
        for (Month month : Month.values()) {
            for (int weekday = 0; weekday < 7 && Bits.has(months, month.getValue()); weekday++) {
                if (condition.test(new MonthShape(month.minLength(), weekday))
                        || condition.test(new MonthShape(month.maxLength(), weekday))) {
                    return true;
                }
            }
        }
        return false;
    }

    LocalDateTime atOrAfter(LocalDateTime from) {
        return search(from, Direction.FORWARD);
    }

    LocalDateTime atOrBefore(LocalDateTime from) {
        return search(from, Direction.BACKWARD);
    }

    private LocalDateTime search(LocalDateTime from, Direction direction) {
        LocalDate date = searchDate(from.toLocalDate(), direction);
        if (date.equals(from.toLocalDate())) {
            LocalTime time = searchTime(from.toLocalTime(), direction);
            if (time != null) {
                return date.atTime(time);
            }
            date = searchDate(date.plusDays(direction.step), direction);
        }
        return date.atTime(direction.start(hours), direction.start(minutes), direction.start(seconds));
    }

    private LocalDate searchDate(LocalDate from, Direction direction) {
        int year = from.getYear();
        int month = from.getMonthValue();
        int day = direction.seek(daysIn(year, month), from.getDayOfMonth());
        while (day == Bits.NONE) {
            month = direction.seekPast(months, month);
            if (month == Bits.NONE) {
                year += direction.step;
                month = direction.start(months);
            }
            day = direction.start(daysIn(year, month));
        }
        return LocalDate.of(year, month, day);
    }

    private @Nullable LocalTime searchTime(LocalTime from, Direction direction) {
        if (Bits.has(hours, from.getHour())) {
            int second = direction.seek(seconds, from.getSecond());
            if (Bits.has(minutes, from.getMinute()) && second != Bits.NONE) {
                return from.withSecond(second);
            }
            int minute = direction.seekPast(minutes, from.getMinute());
            if (minute != Bits.NONE) {
                return LocalTime.of(from.getHour(), minute, direction.start(seconds));
            }
        }
        int hour = direction.seekPast(hours, from.getHour());
        return hour == Bits.NONE ? null : LocalTime.of(hour, direction.start(minutes), direction.start(seconds));
    }

    private long daysIn(int year, int month) {
        return Bits.has(months, month) ? daysIn(MonthShape.of(year, month)) : 0;
    }

    private long daysIn(MonthShape month) {
        return eitherDay ? monthDays.in(month) | weekdays.in(month) : monthDays.in(month) & weekdays.in(month);
    }

    private enum Direction {
        FORWARD(1),
        BACKWARD(-1);

        final int step;

        Direction(int step) {
            this.step = step;
        }

        int start(long set) {
            return this == FORWARD ? Bits.first(set) : Bits.last(set);
        }

        int seek(long set, int value) {
            return this == FORWARD ? Bits.atOrAfter(set, value) : Bits.atOrBefore(set, value);
        }

        int seekPast(long set, int value) {
            return seek(set, value + step);
        }
    }
}

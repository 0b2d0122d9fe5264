package dev.windlass.cron;

import java.time.LocalDate;

/** All that the day fields need to know of a month. Weekdays count from Sunday, which is 0. */
record MonthShape(int length, int firstWeekday) {
    static MonthShape of(int year, int month) {
        LocalDate first = LocalDate.of(year, month, 1);
        return new MonthShape(first.lengthOfMonth(), first.getDayOfWeek().getValue() % 7);
    }

    long days() {
        return Bits.range(1, length);
    }

    int firstDayOn(int weekday) {
        return 1 + (weekday - firstWeekday + 7) % 7;
    }

    /** The Monday to Friday that is nearest to a day, without leaving the month. */
    int nearestWeekday(int day) {
        return switch ((firstWeekday + day - 1) % 7) {
            case 6 -> day == 1 ? 3 : day - 1;
            case 0 -> day == length ? day - 2 : day + 1;
            default -> day;
        };
    }
}

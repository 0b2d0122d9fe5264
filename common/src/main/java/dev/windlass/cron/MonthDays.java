package dev.windlass.cron;

import java.util.Locale;

/**
 * The day-of-month field, as sets of {@link Bits}.
 *
 * @param plain each {@code n}
 * @param beforeLast the n of each {@code L-n}, and 0 for {@code L}
 * @param nearPlain the n of each {@code nW}
 * @param nearBeforeLast the n of each {@code L-nW}, and 0 for {@code LW}
 */
record MonthDays(long plain, long beforeLast, long nearPlain, long nearBeforeLast) {
    private static final Field FIELD = Field.DAY_OF_MONTH;

    static MonthDays parse(String text) {
        long plain = 0;
        long beforeLast = 0;
        long nearPlain = 0;
        long nearBeforeLast = 0;
        for (String item : FIELD.items(text.equals("?") ? "*" : text)) {
            String upper = item.toUpperCase(Locale.ROOT);
            boolean near = upper.endsWith("W");
            String day = near ? upper.substring(0, upper.length() - 1) : upper;
            if (day.startsWith("L") && near) {
                nearBeforeLast |= Bits.of(distanceFromLast(day, item));
            } else if (day.startsWith("L")) {
                beforeLast |= Bits.of(distanceFromLast(day, item));
            } else if (near) {
                nearPlain |= Bits.of(singleDay(day, item));
            } else {
                plain |= FIELD.parseItem(item);
            }
        }
        return new MonthDays(plain, beforeLast, nearPlain, nearBeforeLast);
    }

    private static int distanceFromLast(String day, String item) {
        int distance = day.startsWith("L-") ? Field.number(day.substring(2)) : day.equals("L") ? 0 : -1;
        if (distance < 0 || distance > 30) {
            throw FIELD.expected("L, LW, or L-n with n up to 30", item);
        }
        return distance;
    }

    private static int singleDay(String day, String item) {
        if (Field.number(day) < 0) {
            throw FIELD.expected("one day before the W, such as 15W", item);
        }
        return FIELD.value(day, item);
    }

    boolean isEveryDay() {
        return plain == FIELD.all();
    }

    long in(MonthShape month) {
        long days = (plain | countBack(beforeLast, month)) & month.days();
        long near = (nearPlain | countBack(nearBeforeLast, month)) & month.days();
        for (; near != 0; near &= near - 1) {
            days |= Bits.of(month.nearestWeekday(Bits.first(near)));
        }
        return days;
    }

    /** Turns each distance n into the day {@code length - n}. */
    private static long countBack(long distances, MonthShape month) {
        return Long.reverse(distances) >>> (63 - month.length());
    }
}

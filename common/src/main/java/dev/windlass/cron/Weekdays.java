package dev.windlass.cron;

/**
 * The day-of-week field, as sets of {@link Bits} in which Sunday is 0.
 *
 * @param plain each {@code DAY}
 * @param last each {@code DAYL}
 * @param nth {@code 7 * (n - 1) + DAY} for each {@code DAY#n}
 */
record Weekdays(long plain, long last, long nth) {
    private static final Field FIELD = Field.DAY_OF_WEEK;

    static Weekdays parse(String text) {
        long plain = 0;
        long last = 0;
        long nth = 0;
        for (String item : FIELD.items(text.equals("?") ? "*" : text)) {
            int hash = item.indexOf('#');
            if (hash >= 0) {
                int week = Field.number(item.substring(hash + 1));
                if (week < 1 || week > 5) {
                    throw FIELD.expected("a week from 1 to 5 after the #, such as FRI#3", item);
                }
                nth |= Bits.of(7 * (week - 1) + FIELD.value(item.substring(0, hash), item) % 7);
            } else if (item.equalsIgnoreCase("L")) {
                throw FIELD.expected("a day before the L, such as FRIL for the last Friday", item);
            } else if (item.endsWith("L") || item.endsWith("l")) {
                last |= Bits.of(FIELD.value(item.substring(0, item.length() - 1), item) % 7);
            } else {
                plain |= FIELD.parseItem(item);
            }
        }
        return new Weekdays(plain, last, nth);
    }

    boolean isEveryDay() {
        return plain == FIELD.all();
    }

    long in(MonthShape month) {
        long days = 0;
        for (int weekday = 0; weekday < 7; weekday++) {
            for (int week = 0, day = month.firstDayOn(weekday); day <= month.length(); week++, day += 7) {
                if (Bits.has(plain, weekday)
                        || Bits.has(nth, 7 * week + weekday)
                        || (Bits.has(last, weekday) && day + 7 > month.length())) {
                    days |= Bits.of(day);
                }
            }
        }
        return days;
    }
}

package dev.windlass.cron;

import static java.util.stream.Collectors.joining;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Finds six-field expressions whose day fields select other days in Spring's {@code CronExpression}. */
final class SpringDialect {
    private static final Field DAY_OF_WEEK = Field.DAY_OF_WEEK;
    private static final Pattern STEP_WITHOUT_END = Pattern.compile("([^-/]+)/(\\d+)");

    private SpringDialect() {}

    static void checkSameDays(String expression, WallClockPattern pattern) {
        String[] fields = expression.split(" ", -1);
        if (fields.length != 6) {
            return;
        }
        String monthDays = fields[3];
        String weekdays = fields[5];
        if (pattern.eitherDay()
                && pattern.anyMonthMatches(month ->
                        pattern.monthDays().in(month) != pattern.weekdays().in(month))) {
            throw DAY_OF_WEEK.refusal(Words.quote(monthDays) + " with " + Words.quote(weekdays)
                    + " is ambiguous, since Spring requires both fields to match and cron either one; for the nth"
                    + " weekday of a month write ? and " + Words.quote(suggestNthWeekday(pattern))
                    + ", or for either day use five fields or two schedules");
        }
        long springWeekdays = parseSpringWeekdays(weekdays);
        if (springWeekdays != pattern.weekdays().plain()) {
            throw DAY_OF_WEEK.refusal(Words.quote(weekdays)
                    + " is ambiguous, since Spring's week ends on Sunday and cron's on Saturday; write "
                    + Words.quote(formatWeekdays(springWeekdays, "")) + " if it comes from Spring, or "
                    + Words.quote(formatWeekdays(pattern.weekdays().plain(), "")) + " if not");
        }
    }

    /** The {@code DAY#n} for the week in which the day-of-month field starts. */
    private static String suggestNthWeekday(WallClockPattern pattern) {
        int firstDay = Bits.first(pattern.monthDays().in(new MonthShape(31, 0)));
        long weekdays = pattern.weekdays().plain();
        return weekdays == 0 ? "DAY#n" : formatWeekdays(weekdays, "#" + Math.max(1, (firstDay + 6) / 7));
    }

    /** Spring's week runs from Monday, 1, to Sunday, 7, which matters to a step that has no explicit end. */
    private static long parseSpringWeekdays(String field) {
        long weekdays = 0;
        for (String item : DAY_OF_WEEK.items(field)) {
            Matcher step = STEP_WITHOUT_END.matcher(item.toUpperCase(Locale.ROOT));
            String springItem = !step.matches()
                    ? item
                    : switch (step.group(1)) {
                        case "*" -> "1-7/" + step.group(2);
                        case "SUN", "7" -> "SUN";
                        default -> step.group(1) + "-7/" + step.group(2);
                    };
            weekdays |= Weekdays.parse(springItem).plain();
        }
        return weekdays;
    }

    private static String formatWeekdays(long weekdays, String suffix) {
        return IntStream.range(0, DAY_OF_WEEK.size())
                .filter(day -> Bits.has(weekdays, day))
                .mapToObj(day -> DAY_OF_WEEK.nameOf(day) + suffix)
                .collect(joining(","));
    }
}

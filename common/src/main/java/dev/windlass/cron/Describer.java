package dev.windlass.cron;

import java.time.DayOfWeek;
import java.time.Month;
import java.util.ArrayList;
import java.util.List;

/** Says a pattern in English: its times, then its days. It describes what matches, however that was written. */
final class Describer {
    private static final List<String> WEEKS = List.of("first", "second", "third", "fourth", "fifth");

    private final WallClockPattern pattern;

    private Describer(WallClockPattern pattern) {
        this.pattern = pattern;
    }

    static String describe(WallClockPattern pattern) {
        TimeDescriber times = new TimeDescriber(pattern.seconds(), pattern.minutes(), pattern.hours());
        String days = new Describer(pattern).days();
        boolean obvious = days.equals("every day") && !times.listsTimes();
        return Words.capitalized(times.describe()) + (obvious ? "" : ", " + days);
    }

    private String days() {
        boolean anyDate = pattern.monthDays().isEveryDay();
        boolean anyWeekday = pattern.weekdays().isEveryDay();
        if (pattern.eitherDay() ? anyDate || anyWeekday : anyDate && anyWeekday) {
            return "every day" + inMonths();
        }
        if (anyDate) {
            return weekdays();
        }
        if (anyWeekday) {
            return monthDays();
        }
        return monthDays() + (pattern.eitherDay() ? ", and also " : ", but only ") + weekdays();
    }

    private String monthDays() {
        MonthDays days = pattern.monthDays();
        List<String> items = new ArrayList<>();
        int step = Bits.step(days.plain());
        if (step > 1 && Long.bitCount(days.plain()) > TimeDescriber.SHORT_LIST) {
            items.add("every " + Words.ordinal(step) + " day from " + date(Bits.first(days.plain())) + " to "
                    + date(Bits.last(days.plain())));
        } else {
            items.addAll(Words.spans(days.plain(), Describer::date));
        }
        Bits.values(days.nearPlain()).forEach(day -> items.add("the weekday nearest " + date(day)));
        Bits.values(days.beforeLast()).forEach(distance -> items.add(fromLast(distance)));
        Bits.values(days.nearBeforeLast())
                .forEach(distance ->
                        items.add(distance == 0 ? "the last weekday" : "the weekday nearest " + fromLast(distance)));
        return "on " + Words.list(items) + ofMonths();
    }

    private String weekdays() {
        Weekdays days = pattern.weekdays();
        List<String> items = new ArrayList<>();
        Bits.values(days.nth()).forEach(nth -> items.add("the " + WEEKS.get(nth / 7) + " " + weekday(nth)));
        Bits.values(days.last()).forEach(day -> items.add("the last " + weekday(day)));
        if (days.plain() == 0) {
            return "on " + Words.list(items) + ofMonths();
        }
        long fromMonday = Bits.has(days.plain(), 0) ? days.plain() ^ Bits.of(0) ^ Bits.of(7) : days.plain();
        List<String> spans = Words.spans(unwrap(fromMonday, 7), Describer::weekday);
        boolean oneSpan = spans.size() == 1 && Long.bitCount(fromMonday) > 1;
        String weekly = (oneSpan ? "" : "on ") + Words.list(spans) + inMonths();
        return items.isEmpty() ? weekly : weekly + " and on " + Words.list(items) + ofMonths();
    }

    private String inMonths() {
        return pattern.months() == Field.MONTH.all() ? "" : " in " + months();
    }

    private String ofMonths() {
        return pattern.months() == Field.MONTH.all() ? " of every month" : " of " + months();
    }

    private String months() {
        return Words.list(Words.spans(
                unwrap(pattern.months(), 12), month -> Words.name(Month.of((month - 1) % 12 + 1))));
    }

    /** Moves the run that starts a cycle of 1 to size after the run that ends it, so that the two read as one. */
    private static long unwrap(long set, int size) {
        long opening = Words.runs(set).get(0);
        return Bits.has(set, 1) && Bits.has(set, size) ? (set ^ opening) | (opening << size) : set;
    }

    private static String weekday(int day) {
        return Words.name(DayOfWeek.SUNDAY.plus(day));
    }

    private static String date(int day) {
        return "the " + Words.ordinal(day);
    }

    private static String fromLast(int distance) {
        return distance == 0 ? "the last day" : date(distance + 1) + " to last day";
    }
}

package dev.windlass.cron;

import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;

/** Says the second, minute and hour fields in English. */
record TimeDescriber(long seconds, long minutes, long hours) {
    /** The most values that read better as a list than as a rule. */
    static final int SHORT_LIST = 6;

    /** Whether the description is a list of times, such as "at 09:00 and 17:00". */
    boolean listsTimes() {
        return timesAnHour() * Long.bitCount(hours) <= SHORT_LIST
                || (timesAnHour() == 1 && Bits.step(hours) == Bits.NONE && !hoursFormWindows());
    }

    String describe() {
        if (listsTimes()) {
            return "at " + Words.list(times());
        }
        return timesAnHour() == 1 ? hourly() : withinTheHour() + duringHours();
    }

    private int timesAnHour() {
        return Long.bitCount(seconds) * Long.bitCount(minutes);
    }

    private List<String> times() {
        List<String> times = new ArrayList<>();
        Bits.values(hours)
                .forEach(hour -> Bits.values(minutes)
                        .forEach(minute -> Bits.values(seconds)
                                .forEach(second -> times.add(
                                        LocalTime.of(hour, minute, second).toString()))));
        return times;
    }

    private String hourly() {
        int step = Bits.step(hours);
        boolean onTheHour = seconds == Bits.of(0) && minutes == Bits.of(0);
        if (step > 1) {
            return "every " + step + " hours" + (onTheHour && isEven(hours, 24) ? "" : " " + window(hours));
        }
        if (hours != Field.HOUR.all()) {
            return "every hour " + windows();
        }
        return onTheHour ? "every hour" : withinTheHour();
    }

    private String withinTheHour() {
        if (seconds == Bits.of(0)) {
            return sixtieths(minutes, "minute", "every hour");
        }
        if (minutes == Field.MINUTE.all()) {
            return sixtieths(seconds, "second", "every minute");
        }
        String during = Bits.step(minutes) > 1 && isEven(minutes, 60)
                ? "every " + Words.ordinal(Bits.step(minutes)) + " minute"
                : numbered("minute", minutes) + " of every hour";
        return sixtieths(seconds, "second", during) + (isEven(seconds, 60) ? " during " + during : "");
    }

    /** Seconds or minutes. Only those that do not come evenly need to say what they are counted within. */
    private static String sixtieths(long set, String unit, String within) {
        int step = Bits.step(set);
        if (isEven(set, 60)) {
            return step == 1 ? "every " + unit : "every " + step + " " + unit + "s";
        }
        if (step > 1 && Long.bitCount(set) > SHORT_LIST) {
            return "every " + step + " " + unit + "s from " + unit + " " + Bits.first(set) + " to " + Bits.last(set)
                    + " of " + within;
        }
        return "at " + numbered(unit, set) + " of " + within;
    }

    private String duringHours() {
        if (hours == Field.HOUR.all()) {
            return "";
        }
        return Words.runs(hours).size() <= 2 ? " " + windows() : ", only in " + numbered("hour", hours);
    }

    private boolean hoursFormWindows() {
        return Words.runs(hours).stream().allMatch(run -> Long.bitCount(run) > 1);
    }

    /** Hours such as 22-2 stay two windows, since the day fields apply to each side of midnight separately. */
    private String windows() {
        return Words.list(Words.runs(hours).stream().map(this::window).toList());
    }

    private String window(long run) {
        return "from " + LocalTime.of(Bits.first(run), Bits.first(minutes), Bits.first(seconds)) + " to "
                + LocalTime.of(Bits.last(run), Bits.last(minutes), Bits.last(seconds));
    }

    private static String numbered(String unit, long set) {
        return unit + (Long.bitCount(set) == 1 ? " " : "s ") + Words.list(Words.spans(set, Integer::toString));
    }

    /** Whether the values start at 0 and keep one distance, even from the last round to the first. */
    private static boolean isEven(long set, int size) {
        return Bits.first(set) == 0 && Bits.last(set) + Bits.step(set) == size;
    }
}

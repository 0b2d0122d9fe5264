package dev.windlass.cron;

import dev.windlass.error.InvalidInputException;
import java.util.List;

/** The fields of an expression, each with the values, ranges and steps that it takes. */
enum Field {
    SECOND("second", 0, 59, ""),
    MINUTE("minute", 0, 59, ""),
    HOUR("hour", 0, 23, ""),
    DAY_OF_MONTH("day of month", 1, 31, ""),
    MONTH("month", 1, 12, "JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC"),
    DAY_OF_WEEK("day of week", 0, 6, "SUN MON TUE WED THU FRI SAT");

    private final String label;
    private final int min;
    private final int max;
    private final String names;

    Field(String label, int min, int max, String names) {
        this.label = label;
        this.min = min;
        this.max = max;
        this.names = names;
    }

    int size() {
        return max - min + 1;
    }

    long all() {
        return Bits.range(min, max);
    }

    /** The three-letter name of a month or a weekday. */
    String nameOf(int value) {
        int start = (value - min) % size() * 4;
        return names.substring(start, start + 3);
    }

    long parseList(String text) {
        long set = 0;
        for (String item : items(text)) {
            set |= parseItem(item);
        }
        return set;
    }

    List<String> items(String text) {
        List<String> items = List.of(text.split(",", -1));
        if (items.contains("")) {
            throw expected("a value on each side of a comma, with no spaces", text);
        }
        return items;
    }

    /** Reads a value, a range or a star, with or without a step. */
    long parseItem(String item) {
        int slash = item.indexOf('/');
        String range = slash < 0 ? item : item.substring(0, slash);
        int step = slash < 0 ? 1 : step(item.substring(slash + 1), item);
        int dash = range.indexOf('-');
        int first;
        int last;
        if (range.equals("*")) {
            first = min;
            last = max;
        } else if (dash < 0) {
            first = value(range, item) == max + 1 ? min : value(range, item);
            last = slash < 0 ? first : max;
        } else {
            first = value(range.substring(0, dash), item);
            last = value(range.substring(dash + 1), item);
        }
        long set = 0;
        for (int value = first, end = last < first ? last + size() : last; value <= end; value += step) {
            set |= Bits.of(min + (value - min) % size());
        }
        return set;
    }

    /** Reads a number or a name. Sunday written as 7 stays 7, so that {@code 0-7} spans the week. */
    int value(String text, String item) {
        int highest = this == DAY_OF_WEEK ? 7 : max;
        int number = number(text);
        if (number >= min && number <= highest) {
            return number;
        }
        for (int start = 0; text.length() == 3 && start < names.length(); start += 4) {
            if (names.regionMatches(true, start, text, 0, 3)) {
                return min + start / 4;
            }
        }
        String orName = names.isEmpty() ? "" : " or a name from " + nameOf(min) + " to " + nameOf(max);
        throw expected("a number from " + min + " to " + highest + orName, item);
    }

    private int step(String text, String item) {
        int step = number(text);
        if (step > size()) {
            throw refusal("the step in " + Words.quote(item) + " is more than " + size()
                    + "; for a longer interval, use a schedule with \"every\"");
        }
        if (step < 1) {
            throw expected("a step from 1 to " + size() + " after the /", item);
        }
        return step;
    }

    /** The value of a run of digits, capped far above any that is valid, or -1 for other text. */
    static int number(String text) {
        int number = text.isEmpty() ? -1 : 0;
        for (int i = 0; i < text.length(); i++) {
            int digit = text.charAt(i) - '0';
            if (digit < 0 || digit > 9) {
                return -1;
            }
            number = Math.min(number * 10 + digit, 1000);
        }
        return number;
    }

    InvalidInputException expected(String what, String got) {
        return refusal("expected " + what + ", got " + Words.quote(got));
    }

    InvalidInputException refusal(String problem) {
        return Parser.refusal(label + ": " + problem);
    }
}

package dev.windlass.cron;

import dev.windlass.error.InvalidInputException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads an expression, or says what is wrong with it and what to write instead. */
final class Parser {
    /** Room to list every value of every field. */
    private static final int MAX_LENGTH = 1000;

    private static final char BYTE_ORDER_MARK = 0xFEFF;

    /** A number that stands for a weekday, and not for a step or for the week of the month. */
    private static final Pattern NUMBERED_WEEKDAY = Pattern.compile("(?<![#/0-9])[0-9]+");

    private Parser() {}

    /** The expression with one space between its fields, whatever blanks it was saved or pasted with. */
    static String tidy(String expression) {
        if (expression.length() > MAX_LENGTH) {
            throw refusal("expected at most " + MAX_LENGTH + " characters, got " + expression.length()
                    + "; ranges and steps, such as 1-5 and */10, make lists shorter");
        }
        StringBuilder tidy = new StringBuilder(expression.length());
        boolean blank = false;
        for (int i = 0; i < expression.length(); i++) {
            char c = expression.charAt(i);
            if (Character.isWhitespace(c) || Character.isSpaceChar(c) || c == BYTE_ORDER_MARK) {
                blank = !tidy.isEmpty();
            } else {
                tidy.append(blank ? " " : "").append(c);
                blank = false;
            }
        }
        return tidy.toString();
    }

    /** Reads an expression that has been through {@link #tidy}. */
    static WallClockPattern parse(String expression) {
        List<String> fields = sixFields(expression.startsWith("@") ? expand(expression) : expression);
        WallClockPattern pattern = new WallClockPattern(
                Field.SECOND.parseList(fields.get(0)),
                Field.MINUTE.parseList(fields.get(1)),
                Field.HOUR.parseList(fields.get(2)),
                MonthDays.parse(fields.get(3)),
                Field.MONTH.parseList(fields.get(4)),
                Weekdays.parse(fields.get(5)),
                !isOpen(fields.get(3)) && !isOpen(fields.get(5)),
                isFixedTime(fields.get(1), fields.get(2)));
        if (!pattern.matchesSomeDay()) {
            String weekday = pattern.weekdays().isEveryDay() ? "" : " on day of week " + Words.quote(fields.get(5));
            throw Field.DAY_OF_MONTH.refusal(Words.quote(fields.get(3)) + " never comes in month "
                    + Words.quote(fields.get(4)) + weekday + "; choose another day, or L for the last of the month");
        }
        return pattern;
    }

    static InvalidInputException refusal(String problem) {
        return new InvalidInputException("cron", problem);
    }

    private static boolean isOpen(String field) {
        return field.startsWith("*") || field.equals("?");
    }

    /** Quartz writes a step as {@code 0/n} where cron starts it with a star, and both spellings give the same ticks. */
    private static boolean isFixedTime(String minuteField, String hourField) {
        return Stream.of(minuteField, hourField).noneMatch(field -> isOpen(field) || field.matches("0+/.*"))
                && Field.HOUR.parseList(hourField) != Field.HOUR.all();
    }

    private static String expand(String macro) {
        return switch (macro.toLowerCase(Locale.ROOT)) {
            case "@yearly", "@annually" -> "0 0 1 1 *";
            case "@monthly" -> "0 0 1 * *";
            case "@weekly" -> "0 0 * * 0";
            case "@daily", "@midnight" -> "0 0 * * *";
            case "@hourly" -> "0 * * * *";
            case "@reboot" ->
                throw refusal("@reboot names no time, and a schedule belongs to no one machine that could start;"
                        + " enqueue the job from your start-up code instead");
            default ->
                throw refusal("expected @hourly, @daily, @midnight, @weekly, @monthly, @yearly or @annually, got "
                        + Words.quote(macro) + "; for an interval, use a schedule with \"every\"");
        };
    }

    private static List<String> sixFields(String expression) {
        List<String> fields = new ArrayList<>(List.of(expression.split(" ", -1)));
        int count = expression.isEmpty() ? 0 : fields.size();
        if (fields.get(0).startsWith("CRON_TZ=") || fields.get(0).startsWith("TZ=")) {
            throw refusal("remove " + Words.quote(fields.get(0)) + ", and give the zone apart from the expression");
        }
        if (count < 5 || count > 7) {
            throw refusal("expected 5 fields (minute, hour, day of month, month, day of week) such as \"0 3 * * *\","
                    + " or 6 with seconds first, got " + count + " in " + Words.quote(expression));
        }
        if (count == 5) {
            fields.add(0, "0");
        }
        Iterator<String> texts = fields.iterator();
        for (Field field : Field.values()) {
            requireAscii(field, texts.next());
        }
        if (count == 7 && !fields.get(6).equals("*")) {
            throw refusal(
                    "year: expected *, got " + Words.quote(fields.get(6)) + "; to run once, enqueue a delayed job");
        }
        if (count > 5 && fields.get(3).equals("?")) {
            refuseNumberedWeekdays(fields.get(5));
        }
        return fields;
    }

    /** Keeps out look-alike digits and dashes, and letters that become those of a name when their case changes. */
    private static void requireAscii(Field field, String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) > '~') {
                throw field.expected("plain ASCII digits, letters and signs", text);
            }
        }
    }

    private static void refuseNumberedWeekdays(String text) {
        if (!NUMBERED_WEEKDAY.matcher(text).find()) {
            return;
        }
        // Anything else that is wrong with the field comes first, so that what we suggest is valid.
        Weekdays.parse(text);
        String asCron = Words.quote(withNames(text.replace("0-7", "0-6"), 0));
        boolean hasZero = NUMBERED_WEEKDAY.matcher(text).results().anyMatch(day -> weekday(day) == 0);
        String advice = hasZero
                ? asCron
                : Words.quote(withNames(text, 1)) + " if it comes from Quartz, or " + asCron + " if not";
        throw Field.DAY_OF_WEEK.refusal(Words.quote(text)
                + " is ambiguous beside a ?, since Quartz numbers Sunday 1 and cron numbers it 0; write " + advice);
    }

    private static String withNames(String text, int sunday) {
        return NUMBERED_WEEKDAY.matcher(text).replaceAll(day -> Field.DAY_OF_WEEK.nameOf(weekday(day) - sunday));
    }

    private static int weekday(MatchResult day) {
        return Field.number(day.group());
    }
}

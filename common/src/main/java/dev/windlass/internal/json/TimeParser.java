package dev.windlass.internal.json;

import static java.util.Objects.requireNonNullElse;

import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.text.Strings;
import dev.windlass.internal.text.UserInput;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses times in the unambiguous forms that people type or copy. Dates such as {@code 01/02/2030} are rejected. */
public final class TimeParser {
    private static final String DATE = "(?<date>\\d{4}-\\d\\d-\\d\\d|(?:[A-Z]{3},? )?\\d\\d? [A-Z]{3} \\d{4})";
    private static final Pattern DATE_ONLY = Pattern.compile(DATE, Pattern.CASE_INSENSITIVE);
    private static final Pattern DATE_TIME = Pattern.compile(
            DATE + "(?:(?:T|,? )(?<time>\\d\\d:\\d\\d(?::\\d\\d(?:\\.\\d{1,9})?)?))?"
                    + " ?(?<offset>Z|UTC|GMT|(?:UTC|GMT)?[-+]\\d\\d?(?::?\\d\\d){0,2})?",
            Pattern.CASE_INSENSITIVE);
    private static final DateTimeFormatter DATE_FORMAT = new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .appendPattern("[uuuu-MM-dd][[EEE[,] ]d MMM uuuu]")
            .toFormatter(Locale.ENGLISH)
            .withResolverStyle(ResolverStyle.STRICT);

    private TimeParser() {}

    /** Whether {@code text} is a date with no time of day. */
    public static boolean isDate(String text) {
        return DATE_ONLY.matcher(UserInput.normalizeSpaces(text)).matches();
    }

    /** Whether {@code text} is meant as a time or date, valid or not, rather than as a duration. */
    public static boolean hasDate(String text) {
        return DATE_ONLY.matcher(text).lookingAt() || text.matches("\\d+[-/.]\\d+[-/.].*|.*:.*");
    }

    /** With no {@code zone}, a date is in UTC and a time of day needs an offset. */
    static Instant parse(String field, String text, @Nullable ZoneId zone) {
        Matcher parts = DATE_TIME.matcher(UserInput.normalizeSpaces(text).toUpperCase(Locale.ROOT));
        try {
            if (parts.matches()) {
                LocalDate date = LocalDate.parse(parts.group("date"), DATE_FORMAT);
                ZoneId effectiveZone = parts.group("offset") == null ? zone : ZoneId.of(parts.group("offset"));
                if (parts.group("time") == null) {
                    return date.atStartOfDay(requireNonNullElse(effectiveZone, ZoneOffset.UTC))
                            .toInstant();
                }
                if (effectiveZone != null) {
                    return resolve(field, date.atTime(LocalTime.parse(parts.group("time"))), effectiveZone);
                }
            }
        } catch (DateTimeException _) {
            // An impossible date or offset gets the same message as any other invalid text.
        }
        throw new InvalidInputException(
                field,
                "expected a time with an offset, such as \"2030-01-31T09:00:00Z\" or \"2030-01-31 09:00 UTC\", or a date, got "
                        + Strings.quote(text));
    }

    private static Instant resolve(String field, LocalDateTime time, ZoneId zone) {
        List<ZoneOffset> offsets = zone.getRules().getValidOffsets(time);
        if (offsets.size() != 1) {
            throw new InvalidInputException(
                    field,
                    time + (offsets.isEmpty() ? " does not exist in " : " occurs twice in ") + zone
                            + " because of a clock change; add an offset");
        }
        return time.toInstant(offsets.getFirst());
    }
}

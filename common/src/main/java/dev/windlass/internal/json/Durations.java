package dev.windlass.internal.json;

import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.text.Strings;
import dev.windlass.internal.text.UserInput;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Durations and times as users write them. */
public final class Durations {
    /** The longest duration that Windlass takes: a hundred years. */
    public static final Duration LONGEST = Duration.ofDays(36_500);

    private static final Instant LATEST = Instant.ofEpochSecond(253_402_300_799L);
    private static final String PART = "(\\d{1,18}(?:\\.\\d{1,9})?) ?([a-z]{1,12}) ?";
    private static final Pattern ONE_PART = Pattern.compile(PART);
    private static final Pattern PARTS = Pattern.compile("(?:" + PART + "){1,5}");
    private static final List<Pattern> UNIT_SPELLINGS = Stream.of(
                    "d|days?",
                    "h|hrs?|hours?",
                    "m|mins?|minutes?",
                    "s|secs?|seconds?",
                    "ms|msecs?|millis|milliseconds?")
            .map(Pattern::compile)
            .toList();
    private static final List<String> UNITS = List.of("d", "h", "m", "s", "ms");
    private static final long[] MILLIS = {86_400_000, 3_600_000, 60_000, 1000, 1};

    private Durations() {}

    /** Parses {@code 500ms}, {@code 1h30m}, {@code 2 hours} or ISO 8601, in either letter case. */
    public static Duration parse(String field, String text) {
        String normalized = UserInput.normalizeSpaces(text).toLowerCase(Locale.ROOT);
        if (PARTS.matcher(normalized).matches()) {
            return check(field, sumParts(normalized).orElseThrow(() -> expected(field, Strings.quote(text))));
        }
        try {
            return check(field, Duration.parse(normalized));
        } catch (DateTimeParseException | ArithmeticException e) {
            throw expected(field, Strings.quote(text));
        }
    }

    /** Whether {@code text} is one duration written as numbers with units, such as {@code 1m 30s}. */
    public static boolean isUnitForm(String text) {
        String normalized = UserInput.normalizeSpaces(text).toLowerCase(Locale.ROOT);
        return PARTS.matcher(normalized).matches() && sumParts(normalized).isPresent();
    }

    /** Empty unless each unit is known and smaller than the one before: {@code 1s 30s} is a list, not 31 seconds. */
    private static Optional<Duration> sumParts(String parts) {
        BigDecimal millis = BigDecimal.ZERO;
        int unitIndex = 0;
        for (Matcher part = ONE_PART.matcher(parts); part.find(); unitIndex++) {
            while (unitIndex < MILLIS.length
                    && !UNIT_SPELLINGS.get(unitIndex).matcher(part.group(2)).matches()) {
                unitIndex++;
            }
            if (unitIndex == MILLIS.length) {
                return Optional.empty();
            }
            millis = millis.add(new BigDecimal(part.group(1)).multiply(BigDecimal.valueOf(MILLIS[unitIndex])));
        }
        BigDecimal capped = millis.min(BigDecimal.valueOf(LONGEST.toMillis() + 1));
        return Optional.of(Duration.ofMillis(capped.setScale(0, RoundingMode.UP).longValue()));
    }

    static InvalidInputException expected(String field, String got) {
        return new InvalidInputException(field, "expected a duration such as \"10s\", \"1h30m\" or \"2d\", got " + got);
    }

    /** Refuses a negative or absurdly long duration, and rounds the others up to whole milliseconds. */
    public static Duration check(String field, Duration duration) {
        if (duration.isNegative()) {
            throw new InvalidInputException(field, "expected a duration of zero or more, got " + duration);
        }
        if (duration.compareTo(LONGEST) > 0) {
            throw new InvalidInputException(field, "expected a duration of at most " + format(LONGEST));
        }
        return Duration.ofMillis(duration.plusNanos(999_999).toMillis());
    }

    public static Duration positive(String field, Duration duration) {
        if (check(field, duration).isZero()) {
            throw new InvalidInputException(field, "expected a duration of more than zero");
        }
        return check(field, duration);
    }

    /** The shortest form that {@link #parse} reads back, such as {@code 1h30m}. */
    public static String format(Duration duration) {
        StringBuilder text = new StringBuilder();
        long left = duration.toMillis();
        for (int i = 0; i < MILLIS.length; i++) {
            if (left >= MILLIS[i]) {
                text.append(left / MILLIS[i]).append(UNITS.get(i));
                left %= MILLIS[i];
            }
        }
        return text.isEmpty() ? "0s" : text.toString();
    }

    /**
     * Parses RFC 3339, a time as the dashboard prints it, or a date, which stands for 00:00 UTC. A time of day without an
     * offset is rejected, since its zone would be a guess.
     */
    public static Instant parseTime(String field, String text) {
        return checkTime(field, TimeParser.parse(field, text, null));
    }

    /** Parses a time for an input that displays its zone: a date, or a time without an offset, is in {@code zone}. */
    public static Instant parseTime(String field, String text, ZoneId zone) {
        return checkTime(field, TimeParser.parse(field, text, zone));
    }

    public static Instant checkTime(String field, Instant time) {
        if (time.isBefore(Instant.EPOCH) || time.isAfter(LATEST)) {
            throw new InvalidInputException(field, "expected a time in the years 1970 to 9999, got " + time);
        }
        return time;
    }
}

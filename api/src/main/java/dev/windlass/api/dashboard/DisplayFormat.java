package dev.windlass.api.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.windlass.check.Finding;
import dev.windlass.error.StorageException;
import dev.windlass.internal.json.Durations;
import dev.windlass.internal.json.Json;
import dev.windlass.internal.text.Strings;
import dev.windlass.job.AttemptInfo;
import dev.windlass.job.JobInfo;
import dev.windlass.json.JsonText;
import dev.windlass.queue.GroupSettings;
import dev.windlass.queue.Rate;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Formats values for display. */
public final class DisplayFormat {
    private static final DateTimeFormatter CLOCK =
            DateTimeFormatter.ofPattern("EEE d MMM yyyy, HH:mm:ss", Locale.ENGLISH);
    private static final DateTimeFormatter EXACT = DateTimeFormatter.ofPattern(
                    "yyyy-MM-dd HH:mm:ss.SSS 'UTC'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private static final Pattern PROGRESS =
            Pattern.compile("\\{\"(done|total)\":(\\d{1,15}),\"(?!\\1)(?:done|total)\":(\\d{1,15})}");

    /** Group 1 is an escaped surrogate pair, or an escaped character that is neither ASCII nor a surrogate. */
    private static final Pattern JSON_ESCAPE = Pattern.compile(
            "(\\\\u(?i:d[89ab]\\p{XDigit}{2})\\\\u(?i:d[c-f]\\p{XDigit}{2})|\\\\u(?!(?i:00[0-7]|d[89a-f]))\\p{XDigit}{4})|\\\\.");

    /** The length of a JSON escape sequence. */
    private static final int MAX_BYTES_PER_CHAR = 6;

    private DisplayFormat() {}

    public static String formatNumber(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    /** Such as "1 job" or "2,000 jobs". */
    public static String formatCount(long number, String noun) {
        return formatNumber(number) + " " + (number == 1 ? noun : noun + "s");
    }

    /** A measured time, in its two largest units. */
    public static String formatElapsed(double millis) {
        if (millis < 10 && millis != Math.rint(millis)) {
            return String.format(Locale.ROOT, "%.1fms", millis);
        }
        if (millis >= 1000 && millis < 10_000) {
            return String.format(Locale.ROOT, "%.1fs", millis / 1000);
        }
        long unit = millis < 1000 ? 1 : millis < 3_600_000 ? 1000 : millis < 86_400_000 ? 60_000 : 3_600_000;
        return Durations.format(Duration.ofMillis((long) millis / unit * unit)).replaceAll("(?<=\\D)(?=\\d)", " ");
    }

    public static String formatInterval(Instant start, Instant end) {
        return formatElapsed((double) Math.max(0, Duration.between(start, end).toMillis()));
    }

    /** Such as "3m ago" or "in 2h 5m". */
    public static String formatRelative(Instant time, Instant now) {
        Duration gap = Duration.between(time, now).abs().truncatedTo(ChronoUnit.SECONDS);
        if (gap.isZero()) {
            return "now";
        }
        Duration rough = gap.toMinutes() == 0 ? gap : gap.truncatedTo(ChronoUnit.MINUTES);
        String text = rough.toSeconds() < 10 ? Durations.format(rough) : formatElapsed((double) rough.toMillis());
        return time.isAfter(now) ? "in " + text : text + " ago";
    }

    public static String formatUtc(Instant time) {
        return EXACT.format(time);
    }

    /** Such as "2 at once, 10/1s". */
    public static String formatLimits(GroupSettings settings) {
        return Stream.of(
                        settings.maxRunning().map(jobs -> formatNumber(jobs) + " at once"),
                        settings.rateLimit().map(Rate::toString))
                .flatMap(Optional::stream)
                .collect(Collectors.joining(", "));
    }

    /** Formats a tick with its schedule's offset. */
    public static String formatTick(OffsetDateTime time) {
        return CLOCK.format(time) + " " + time.getOffset().getId().replace("Z", "UTC");
    }

    /** Formats a message as a sentence. A leading field name keeps its letter case. */
    public static String formatSentence(@Nullable String message) {
        if (message == null || message.isEmpty()) {
            return "";
        }
        String text = message.matches("(?s)\\S+: .*")
                ? message
                : Character.toUpperCase(message.charAt(0)) + message.substring(1);
        return text.endsWith("?") || text.endsWith(".") ? text : text + ".";
    }

    /** Describes a Redis failure without the driver's text, which follows "is unavailable" in the message. */
    static String formatStorageFailure(StorageException failure) {
        String message = String.valueOf(failure.withOutcomeUnknown(false).getMessage());
        String cause = message.replaceFirst("(?s)(?<= is unavailable): .*", "; check that it is running and reachable");
        return failure.outcomeUnknown() ? cause + ". The change may have been applied" : cause;
    }

    /** The number of the latest attempt. A job's list of attempts includes snoozes, and is trimmed. */
    public static int getAttemptCount(JobInfo job) {
        return job.attempts().stream()
                .map(AttemptInfo::number)
                .filter(Objects::nonNull)
                .max(Integer::compare)
                .orElse(0);
    }

    /** Returns the job's latest error, or else its end reason, shortened. */
    public static String formatFailure(JobInfo job) {
        return Strings.shorten(requireNonNullElse(job.error(), requireNonNullElse(job.reason(), "")), 200);
    }

    /** Returns the first {@code length} characters of a value, with escaped non-ASCII characters decoded. */
    public static String formatPrefix(JsonText json, int length) {
        String text =
                new String(json.bytes(), 0, Math.min(json.bytes().length, MAX_BYTES_PER_CHAR * (length + 1)), UTF_8);
        return Strings.shorten(JSON_ESCAPE.matcher(text).replaceAll(DisplayFormat::decodeEscape), length);
    }

    private static String decodeEscape(MatchResult escape) {
        String text = escape.group();
        return Matcher.quoteReplacement(
                escape.group(1) == null ? text : Json.tree('"' + text + '"').stringValue());
    }

    /** Indents {@link #formatPrefix}. The value is not parsed, so numbers appear as stored. */
    public static String formatIndented(JsonText json, int length) {
        String text = formatPrefix(json, length);
        StringBuilder out = new StringBuilder();
        boolean quoted = false;
        boolean escaped = false;
        int depth = 0;
        char last = ' ';
        for (int i = 0; i < text.length() && out.length() <= length; i++) {
            char c = text.charAt(i);
            if (quoted) {
                quoted = escaped || c != '"';
                escaped = !escaped && c == '\\';
                out.append(c);
            } else if (c > ' ') {
                boolean opened = last == '{' || last == '[';
                boolean closes = c == '}' || c == ']';
                depth += (opened ? 1 : 0) - (closes ? 1 : 0);
                if (opened != closes || last == ',') {
                    out.append('\n').append("  ".repeat(Math.max(0, depth)));
                }
                out.append(c).append(c == ':' ? " " : "");
                quoted = c == '"';
                last = c;
            }
        }
        return Strings.shorten(out.toString(), length);
    }

    /** Returns the percentage of a progress value that {@code progress(done, total)} wrote. */
    public static Optional<Long> parsePercent(@Nullable JsonText progress) {
        Matcher parts = PROGRESS.matcher(progress == null ? "" : formatPrefix(progress, 60));
        if (!parts.matches()) {
            return Optional.empty();
        }
        boolean doneFirst = parts.group(1).equals("done");
        long done = Long.parseLong(parts.group(doneFirst ? 2 : 3));
        long total = Long.parseLong(parts.group(doneFirst ? 3 : 2));
        return total == 0 ? Optional.empty() : Optional.of(Math.min(100, 100 * done / total));
    }

    /** Moves the first finding of each kind to the front, so that many findings of one kind do not hide another kind. */
    public static List<Finding> putDistinctKindsFirst(List<Finding> findings) {
        Set<Finding.Kind> seenKinds = EnumSet.noneOf(Finding.Kind.class);
        List<Finding> firstOfKind = new ArrayList<>();
        List<Finding> repeats = new ArrayList<>();
        findings.forEach(finding -> (seenKinds.add(finding.kind()) ? firstOfKind : repeats).add(finding));
        firstOfKind.addAll(repeats);
        return firstOfKind;
    }
}

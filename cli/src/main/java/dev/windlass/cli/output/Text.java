package dev.windlass.cli.output;

import dev.windlass.internal.json.Durations;
import dev.windlass.internal.text.Strings;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** Values as people read them. A time or a duration is written so that an option takes it back. */
public final class Text {
    private Text() {}

    public static String of(@Nullable Object value) {
        if (value instanceof Instant time) {
            return time.truncatedTo(ChronoUnit.SECONDS).toString();
        }
        if (value instanceof OffsetDateTime time) {
            return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(time.truncatedTo(ChronoUnit.SECONDS));
        }
        if (value instanceof Duration time) {
            return Durations.format(time);
        }
        return value == null ? "-" : value.toString();
    }

    /** A measured time, with no more digits than are worth reading. */
    public static String elapsed(long millis) {
        long unit = millis < 1000 ? 1 : millis < 3_600_000 ? 1000 : 60_000;
        return Durations.format(Duration.ofMillis(millis / unit * unit));
    }

    /** The start of a text, on one line and short enough for a column. */
    public static String brief(String text, int length) {
        return Strings.shorten(Strings.shorten(text, 10 * length).strip().replaceAll("\\s+", " "), length);
    }

    /** Sentences broken into lines that fit beside a label. */
    public static String wrap(String sentences) {
        return sentences.replaceAll("(\\S.{0,79})(?: +|$)", "$1\n").strip();
    }

    /** Such as "1 job" or "2 jobs". */
    public static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }
}

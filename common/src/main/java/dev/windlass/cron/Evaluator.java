package dev.windlass.cron;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds the ticks of a pattern in a zone. Between two clock changes the wall clock runs evenly, so a search asks the
 * pattern once for each such stretch, and applies the daylight-saving rule where the stretch begins.
 */
final class Evaluator {
    private static final Instant EARLIEST = Instant.parse("0001-01-01T00:00:00Z");
    private static final Instant LATEST = Instant.parse("9999-12-31T23:59:59Z");

    /** By then every zone has left its listed clock changes behind, and follows its standing rule. */
    private static final Instant STANDING_RULES = Instant.parse("2090-01-01T00:00:00Z");

    /** The longest wait for a month of a given shape, that for a leap February, is 40 years. */
    private static final Duration EVERY_MONTH_SHAPE = Duration.ofDays(41 * 366);

    private final WallClockPattern pattern;
    private final ZoneId zone;
    private final ZoneRules rules;

    Evaluator(WallClockPattern pattern, ZoneId zone) {
        this.pattern = pattern;
        this.zone = zone;
        this.rules = zone.getRules();
    }

    /** Whether the pattern matches only times that the zone's clocks skip, year after year. */
    boolean isAlwaysSkipped() {
        return !pattern.fixedTime()
                && firstBetween(STANDING_RULES, STANDING_RULES.plus(EVERY_MONTH_SHAPE))
                        .isEmpty();
    }

    Optional<ZonedDateTime> next(Instant after) {
        return firstBetween(after.isBefore(EARLIEST) ? EARLIEST : clamp(after).plusSeconds(1), LATEST);
    }

    Optional<ZonedDateTime> previous(Instant atOrBefore) {
        Instant until = clamp(atOrBefore);
        while (!until.isBefore(EARLIEST) && !atOrBefore.isBefore(EARLIEST)) {
            ZoneOffset offset = rules.getOffset(until);
            ZoneOffsetTransition start = changeAtOrBefore(until);
            LocalDateTime match = pattern.atOrBefore(reading(until, offset));
            if (start == null || !match.isBefore(firstReadingAfter(start))) {
                return tick(match.toInstant(offset), LATEST);
            }
            if (firesAtJump(start)) {
                return tick(start.getInstant(), LATEST);
            }
            until = start.getInstant().minusSeconds(1);
        }
        return Optional.empty();
    }

    /** The instant to the second, and within the years that have ticks. */
    static Instant clamp(Instant instant) {
        if (instant.isBefore(EARLIEST)) {
            return EARLIEST;
        }
        return instant.isAfter(LATEST) ? LATEST : instant.truncatedTo(ChronoUnit.SECONDS);
    }

    private Optional<ZonedDateTime> firstBetween(Instant first, Instant last) {
        Instant from = first;
        while (!from.isAfter(last)) {
            ZoneOffset offset = rules.getOffset(from);
            ZoneOffsetTransition start = changeAtOrBefore(from);
            LocalDateTime reading = reading(from, offset);
            if (start != null && start.getInstant().equals(from) && firesAtJump(start)) {
                return tick(from, last);
            }
            if (start != null && reading.isBefore(firstReadingAfter(start))) {
                reading = firstReadingAfter(start);
            }
            Instant match = pattern.atOrAfter(reading).toInstant(offset);
            ZoneOffsetTransition end = rules.nextTransition(from);
            if (end == null || match.isBefore(end.getInstant())) {
                return tick(match, last);
            }
            from = end.getInstant();
        }
        return Optional.empty();
    }

    /** The first reading that can fire once clocks have changed: a fixed time sits out the second pass. */
    private LocalDateTime firstReadingAfter(ZoneOffsetTransition change) {
        return pattern.fixedTime() && change.isOverlap() ? change.getDateTimeBefore() : change.getDateTimeAfter();
    }

    private boolean firesAtJump(ZoneOffsetTransition change) {
        return pattern.fixedTime()
                && change.isGap()
                && pattern.atOrAfter(change.getDateTimeBefore()).isBefore(change.getDateTimeAfter());
    }

    private @Nullable ZoneOffsetTransition changeAtOrBefore(Instant instant) {
        return rules.previousTransition(instant.plusSeconds(1));
    }

    private Optional<ZonedDateTime> tick(Instant at, Instant last) {
        return at.isBefore(EARLIEST) || at.isAfter(last) ? Optional.empty() : Optional.of(at.atZone(zone));
    }

    private static LocalDateTime reading(Instant instant, ZoneOffset offset) {
        return LocalDateTime.ofEpochSecond(instant.getEpochSecond(), 0, offset);
    }
}

package dev.windlass.cron;

import dev.windlass.error.InvalidInputException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A cron expression in a time zone. It is immutable, and safe to share between threads.
 *
 * <p>An expression is <em>fixed-time</em> unless its minute or hour field starts with {@code *} or {@code 0/}, or it
 * matches every hour. A fixed-time tick that a clock change skips fires once, at the jump, and one in a repeated hour
 * fires in the first pass only. Other expressions follow elapsed time: they fire whenever the clock shows a time that matches.
 */
public final class Cron {
    private final String expression;
    private final ZoneId zone;
    private final WallClockPattern pattern;
    private final Evaluator evaluator;

    private Cron(String expression, ZoneId zone) {
        this.expression = Parser.tidy(expression);
        this.zone = zone;
        this.pattern = Parser.parse(this.expression);
        this.evaluator = new Evaluator(pattern, zone);
        if (evaluator.isAlwaysSkipped()) {
            throw Parser.refusal(Words.quote(this.expression) + " never fires in " + zone
                    + ", where clocks skip its hour on its day; choose another hour, or name the minutes");
        }
    }

    /**
     * Reads an expression whose times are in UTC.
     *
     * @throws InvalidInputException on field {@code cron}, if the expression is malformed or can never fire
     */
    public static Cron of(String expression) {
        return new Cron(expression, Zones.UTC);
    }

    /**
     * Reads an expression whose times are those of an IANA zone. {@code ZoneOffset.UTC} counts as the zone {@code UTC}.
     *
     * @throws InvalidInputException on field {@code cron}, if the expression is malformed or can never fire; on field
     *     {@code zone}, if the zone is any other bare offset
     */
    public static Cron of(String expression, ZoneId zone) {
        return new Cron(expression, Zones.named(zone.getId()));
    }

    /**
     * Finds a zone by its IANA name, in any letter case.
     *
     * @throws InvalidInputException on field {@code zone}, with a suggestion, if the name is unknown or ambiguous
     */
    public static ZoneId zone(String name) {
        return Zones.named(name);
    }

    /** The zone, whose id {@link #zone(String)} always accepts. */
    public ZoneId zone() {
        return zone;
    }

    /** The expression as it was written, with one space between fields and none around them. */
    public String expression() {
        return expression;
    }

    /**
     * Rejects a six-field expression that selects other days in Spring. A schedule is checked when it gets a new
     * expression, so a stored one keeps its meaning.
     *
     * @throws InvalidInputException on field {@code cron}, with a spelling for each meaning
     */
    public void checkUnambiguous() {
        SpringDialect.checkSameDays(expression, pattern);
    }

    /** The first tick strictly after an instant, or empty if there is none up to the year 9999. */
    public Optional<ZonedDateTime> next(Instant after) {
        return evaluator.next(after);
    }

    /** The last tick at or before an instant, or empty if there is none back to the year 1. */
    public Optional<ZonedDateTime> previous(Instant atOrBefore) {
        return evaluator.previous(atOrBefore);
    }

    /** The expression in English, without its zone: "At 03:00, Monday to Friday". */
    public String describe() {
        return Describer.describe(pattern);
    }

    /** What the zone's next two clock changes after an instant do to this expression, in sentences with dates. */
    public String describeClockChanges(Instant from) {
        return new ClockChanges(pattern, zone).describe(from);
    }

    /** Two are equal if they have the same {@link #expression()} and the same zone. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Cron that && expression.equals(that.expression) && zone.equals(that.zone);
    }

    @Override
    public int hashCode() {
        return 31 * expression.hashCode() + zone.hashCode();
    }

    @Override
    public String toString() {
        return expression + " (" + zone + ")";
    }
}

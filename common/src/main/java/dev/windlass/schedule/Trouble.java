package dev.windlass.schedule;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.windlass.internal.json.JsonField;
import java.time.Duration;
import java.time.Instant;

/**
 * Something that is wrong with a schedule now. A paused schedule has none.
 *
 * @param problem what is wrong, as a sentence
 * @param fix how to fix it, as a sentence
 */
public record Trouble(String schedule, String queue, Kind kind, Instant since, String problem, String fix) {
    /** A tick that nobody has fired this long after its time is overdue. */
    public static final Duration OVERDUE_AFTER = Duration.ofSeconds(30);

    /** What can be wrong, and what clears it. */
    public enum Kind {
        /** It cannot be evaluated, until it can. */
        BROKEN,
        /** A tick was missed, until a later run succeeds. */
        MISSED,
        /** Three or more ticks in a row were skipped, until one fires. */
        SKIPPED,
        /** A tick is due and nobody fires it, until somebody does. */
        OVERDUE,
        /** A tick has had no success within {@code expectSuccessWithin}, until a run succeeds. */
        NO_SUCCESS;

        @JsonValue
        @Override
        public String toString() {
            return JsonField.word(this);
        }
    }
}

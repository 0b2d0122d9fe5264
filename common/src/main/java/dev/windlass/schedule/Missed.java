package dev.windlass.schedule;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.windlass.internal.json.JsonField;

/** Which of the ticks that fell due during downtime still run. The others are recorded as missed. */
public enum Missed {
    /** The latest. */
    ONCE,
    /** All of them, oldest first, up to the latest {@link #MOST_CAUGHT_UP}. */
    ALL,
    /** None. */
    SKIP;

    /** The most ticks that {@link #ALL} makes up for, so that a long outage does not end in a full Redis. */
    public static final int MOST_CAUGHT_UP = 1000;

    @JsonValue
    @Override
    public String toString() {
        return JsonField.word(this);
    }
}

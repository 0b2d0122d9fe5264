package dev.windlass.series;

import static java.time.Duration.ofMinutes;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.windlass.internal.json.JsonField;
import java.time.Duration;

/** How far back a chart goes, and in what steps. */
public enum Window {
    HOUR(1, 60),
    DAY(15, 96),
    WEEK(120, 84);

    private final int minutes;
    private final int points;

    Window(int minutes, int points) {
        this.minutes = minutes;
        this.points = points;
    }

    public Duration step() {
        return ofMinutes(minutes);
    }

    public int points() {
        return points;
    }

    @JsonValue
    @Override
    public String toString() {
        return JsonField.word(this);
    }
}

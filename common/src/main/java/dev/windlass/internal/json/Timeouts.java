package dev.windlass.internal.json;

import dev.windlass.error.InvalidInputException;
import java.time.Duration;

/** An attempt's timeout as it is written: a duration, or {@code none}, which is held as zero. */
public final class Timeouts {
    private Timeouts() {}

    public static Duration read(JsonField field) {
        return field.is("none") ? Duration.ZERO : check(field.path(), field.duration());
    }

    public static Duration check(String field, Duration timeout) {
        if (timeout.isZero()) {
            throw new InvalidInputException(field, "expected more than zero; \"none\" turns the timeout off");
        }
        return Durations.check(field, timeout);
    }

    public static String format(Duration timeout) {
        return timeout.isZero() ? "none" : Durations.format(timeout);
    }
}

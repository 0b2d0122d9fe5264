package dev.windlass.schedule;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.windlass.internal.json.JsonField;

/** What a tick does about an earlier run that has not ended. Except under {@link #ALLOW}, runs never execute together. */
public enum Overlap {
    /** Drops the tick while an earlier run is waiting, running or suspended, but not while that only waits to retry. */
    SKIP,
    /** Lines the new run up behind the earlier one. */
    WAIT,
    /** Cancels the earlier run. The new one starts when that has stopped. */
    REPLACE,
    /** Lets them run side by side. */
    ALLOW;

    @JsonValue
    @Override
    public String toString() {
        return JsonField.word(this);
    }
}

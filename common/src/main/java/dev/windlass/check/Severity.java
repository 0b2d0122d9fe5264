package dev.windlass.check;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.windlass.internal.json.JsonField;

/** How much a finding matters, gravest first. */
public enum Severity {
    /** Work has stopped, or jobs may be lost. */
    CRITICAL,
    /** Someone has to act, though work goes on. */
    WARNING,
    /** Worth knowing, and perhaps intended. It sends no alert, and does not fail the doctor. */
    NOTICE;

    @JsonValue
    @Override
    public String toString() {
        return JsonField.word(this);
    }
}

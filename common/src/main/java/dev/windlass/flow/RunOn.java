package dev.windlass.flow;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.windlass.internal.json.JsonField;

/** What a node requires of the nodes that it comes after. */
public enum RunOn {
    /** All of them have succeeded. If one has not, the node is skipped. */
    SUCCESS,
    /** All of them have ended, in any way. */
    COMPLETION;

    @JsonValue
    @Override
    public String toString() {
        return JsonField.word(this);
    }
}

package dev.windlass.workflow;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.windlass.internal.json.JsonField;

/** What a parent has recorded of one child. */
public enum ChildState {
    UNFINISHED,
    SUCCEEDED,
    DEAD,
    /** The child was cancelled, expired or was deleted. */
    CANCELLED;

    /** Reads a state's name in any letter case. */
    public static ChildState parse(String name) {
        return JsonField.choice("state", name, ChildState.class);
    }

    @JsonValue
    @Override
    public String toString() {
        return JsonField.word(this);
    }
}

package dev.windlass.flow;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.windlass.internal.json.JsonField;

/** The states of a flow's node. */
public enum NodeState {
    /** It has not started. */
    PENDING,
    /** Its job, or a job of its batch, is unfinished; or its batch is still open. */
    RUNNING,
    /** Its signal has not arrived. */
    WAITING,
    SUCCEEDED,
    /** Its job is dead, a job of its batch is dead, or its signal timed out. */
    DEAD,
    /** Its job or a job of its batch was cancelled, or the flow ended while the node was unfinished. */
    CANCELLED,
    /** It cannot start, because a node that it comes after did not succeed, or because the flow has ended. */
    SKIPPED;

    /** Whether the node stays in this state unless a job is replayed. */
    public boolean finished() {
        return this != PENDING && this != RUNNING && this != WAITING;
    }

    @JsonValue
    @Override
    public String toString() {
        return JsonField.word(this);
    }
}

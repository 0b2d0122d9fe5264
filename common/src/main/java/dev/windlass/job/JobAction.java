package dev.windlass.job;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.windlass.internal.json.JsonField;

/** A change that can be applied to one job or to many. */
public enum JobAction {
    REPLAY,
    RUN_NOW,
    CANCEL,
    DELETE,
    /** Deletes a dead job, and skips it if it has been replayed since it was selected. */
    DELETE_DEAD;

    /** Whether the action changes a job in {@code state}. */
    public boolean fits(JobState state) {
        return switch (this) {
            case REPLAY, DELETE_DEAD -> state == JobState.DEAD;
            case RUN_NOW -> state == JobState.SCHEDULED || state == JobState.RETRYING;
            case CANCEL -> !state.finished();
            case DELETE -> state != JobState.RUNNING;
        };
    }

    /** Whether the action succeeds in {@code state}. A waiting job is already due, so running it now is a no-op. */
    public boolean accepts(JobState state) {
        return fits(state) || (this == RUN_NOW && state == JobState.WAITING);
    }

    /** Whether the action applies to dead jobs only. */
    public boolean requiresDeadJob() {
        return this == REPLAY || this == DELETE_DEAD;
    }

    @JsonValue
    @Override
    public String toString() {
        return JsonField.word(this);
    }
}

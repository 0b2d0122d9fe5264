package dev.windlass.job;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.windlass.internal.json.JsonField;
import java.util.Set;

/** The states of a job. It is always in exactly one. */
public enum JobState {
    SCHEDULED,
    WAITING,
    RUNNING,
    RETRYING,
    /** Waiting for a signal, a timer or its children, with no thread and no permit. */
    SUSPENDED,
    SUCCEEDED,
    DEAD,
    CANCELLED;

    /** Reads a state's name in any letter case. */
    public static JobState parse(String name) {
        return JsonField.choice("state", name, JobState.class);
    }

    /** The states that a job in this one can reach in one step. A job in any state but running can also be deleted. */
    public Set<JobState> successors() {
        return switch (this) {
            case SCHEDULED, RETRYING, SUSPENDED -> Set.of(WAITING, CANCELLED, DEAD);
            case WAITING -> Set.of(RUNNING, SCHEDULED, CANCELLED, DEAD);
            case RUNNING -> Set.of(SUCCEEDED, RETRYING, SUSPENDED, SCHEDULED, WAITING, CANCELLED, DEAD);
            case DEAD -> Set.of(WAITING);
            case SUCCEEDED, CANCELLED -> Set.of();
        };
    }

    /** Whether nothing more will happen to the job unless someone replays it. */
    public boolean finished() {
        return this == SUCCEEDED || this == DEAD || this == CANCELLED;
    }

    @JsonValue
    @Override
    public String toString() {
        return JsonField.word(this);
    }
}

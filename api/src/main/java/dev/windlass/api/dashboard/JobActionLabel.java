package dev.windlass.api.dashboard;

import dev.windlass.internal.json.JsonField;
import dev.windlass.job.JobAction;
import dev.windlass.job.JobState;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The text that describes each {@link JobAction}. */
public enum JobActionLabel {
    REPLAY("Replay", "Replayed", "Each job gets new attempts, and keeps its id, key, steps and previous errors."),
    RUN_NOW("Run", "Made due", "Each job becomes due now. Its queue's limits still apply."),
    CANCEL("Cancel", "Cancelled", "A cancelled job cannot be replayed. A running job is signalled to stop."),
    DELETE("Delete", "Deleted", "This cannot be undone. Running jobs are skipped."),
    DELETE_DEAD("Delete", "Deleted", "This cannot be undone. Export the jobs first to keep a copy.");

    private final String verb;
    public final String pastTense;
    public final String effect;

    JobActionLabel(String verb, String pastTense, String effect) {
        this.verb = verb;
        this.pastTense = pastTense;
        this.effect = effect;
    }

    public static JobActionLabel of(JobAction action) {
        return valueOf(action.name());
    }

    /** Returns the actions for a list of jobs in {@code state}, or in any state if it is null. */
    static List<JobActionLabel> listApplicable(@Nullable JobState state) {
        if (state == null) {
            return List.of(CANCEL, DELETE);
        }
        JobAction delete = state == JobState.DEAD ? JobAction.DELETE_DEAD : JobAction.DELETE;
        return Stream.of(JobAction.REPLAY, JobAction.RUN_NOW, JobAction.CANCEL, delete)
                .filter(action -> action.fits(state))
                .map(JobActionLabel::of)
                .toList();
    }

    public boolean isDestructive() {
        return this != REPLAY && this != RUN_NOW;
    }

    public String formValue() {
        return JsonField.word(this);
    }

    /** Returns text such as "Run 3 jobs now". */
    public String describe(String jobs) {
        return verb + " " + jobs + (this == RUN_NOW ? " now" : "");
    }
}

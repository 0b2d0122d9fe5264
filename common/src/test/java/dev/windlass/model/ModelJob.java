package dev.windlass.model;

import dev.windlass.job.JobOptions;
import dev.windlass.job.JobState;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What the model expects of one job. */
final class ModelJob {
    final String id;
    JobState state = JobState.SCHEDULED;
    String payload = "";
    JobOptions options = JobOptions.NONE;

    @Nullable
    String reason;

    long due;
    long expires = Long.MAX_VALUE;
    /** Lower goes first, among jobs of one group and priority. Equal ones may go in any order. */
    long order;
    /** The same, among jobs that fall due together. */
    long dueOrder;

    /** The order that a successor reserved when it became due, or 0. */
    long reservedOrder;

    int attempts;
    int failures;
    int losses;
    int steps;
    boolean noted;
    boolean suspect;
    boolean holdsPlace;
    boolean cancelling;
    boolean behind;
    String worker = "";
    String token = "";
    long endedAt;
    int endedInStep;

    ModelJob(String id) {
        this.id = id;
    }

    boolean is(JobState other) {
        return state == other;
    }

    boolean inHistory() {
        return is(JobState.SUCCEEDED) || is(JobState.CANCELLED);
    }

    boolean hasLine() {
        return options.group() != null || options.priority() != 0;
    }

    boolean inGroupOf(ModelJob other) {
        return Objects.equals(options.group(), other.options.group());
    }

    @Override
    public String toString() {
        return id + " " + state + " " + options + " order " + order;
    }
}

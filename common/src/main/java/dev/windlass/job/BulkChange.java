package dev.windlass.job;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.windlass.error.ConflictException;
import dev.windlass.internal.json.JsonField;
import dev.windlass.queue.Rate;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot of a bulk change: one action on a stored selection of jobs.
 *
 * @param target the filter without its search text, or the ids
 * @param queues the queues of the matched jobs
 * @param actor who started the change, or before that, who selected its jobs
 * @param skipped matched jobs that were missing or in another state, or whose unique key a newer job holds
 * @param skipReasons why the first ten were skipped
 * @param error why the change failed
 */
public record BulkChange(
        String id,
        JobAction action,
        State state,
        String target,
        List<String> queues,
        String actor,
        long matched,
        long changed,
        long skipped,
        List<String> skipReasons,
        @Nullable Rate rate,
        Instant createdAt,
        @Nullable Instant startedAt,
        @Nullable Instant finishedAt,
        @Nullable String stoppedBy,
        @Nullable String error) {

    /** The states of a bulk change. */
    public enum State {
        /** The jobs are counted and stored, and the change awaits confirmation. */
        SELECTED,
        RUNNING,
        /** No process has held the lease for a while. The next API process to poll resumes the change. */
        INTERRUPTED,
        COMPLETED,
        STOPPED,
        FAILED;

        public boolean finished() {
            return this == COMPLETED || this == STOPPED || this == FAILED;
        }

        @JsonValue
        @Override
        public String toString() {
            return JsonField.word(this);
        }
    }

    /** The number of selected jobs that have been neither changed nor skipped. */
    @JsonProperty
    public long remaining() {
        return matched - changed - skipped;
    }

    /** The counts. For a change that was never started, they are those of a dry run. */
    public Bulk.Result toResult() {
        return new Bulk.Result(matched, changed, skipped, startedAt == null);
    }

    /**
     * Returns this change if it completed.
     *
     * @throws ConflictException in any other state
     */
    public BulkChange requireCompleted() {
        if (state == State.COMPLETED) {
            return this;
        }
        String outcome = stoppedBy != null ? "was stopped by " + stoppedBy : error != null ? "failed" : "is " + state;
        throw new ConflictException("bulk change " + id + " " + outcome + " after changing " + changed + " of "
                + matched + " jobs" + (error == null ? "" : ": " + error));
    }
}

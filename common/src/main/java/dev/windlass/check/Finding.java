package dev.windlass.check;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.windlass.error.StorageException;
import dev.windlass.internal.json.JsonField;
import org.jspecify.annotations.Nullable;

/**
 * Something that is wrong now. Its texts can hold users' text, such as an error, so show them as text.
 *
 * @param id the same for as long as the problem lasts, whatever its figures and severity
 * @param subject what it is about, in words, such as {@code queue mail}
 * @param queue the queue that it concerns, if there is one
 * @param cause for dead jobs, what a dead-letter filter chooses them by
 * @param problem what is wrong, as a sentence
 * @param fix how to fix it, as a sentence
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Finding(
        String id,
        Kind kind,
        Severity severity,
        String subject,
        @Nullable String queue,
        @Nullable String schedule,
        @Nullable String cause,
        String problem,
        String fix) {
    /** Ends the id of a finding that stands for all whose ids start as its own does. */
    public static final String REST = "*";

    /** What a check can find. */
    public enum Kind {
        REDIS_UNREACHABLE,
        REDIS_UNFIT,
        REDIS_EVICTIONS,
        REDIS_FULL,
        REDIS_PERSISTENCE,
        REDIS_REPLICAS,
        REDIS_DURABILITY,
        DEAD_JOBS,
        NO_WORKER,
        PAUSED_BACKLOG,
        BACKLOG_AGEING,
        HIGH_FAILURE_RATE,
        CIRCUIT_OPEN,
        STUCK_ATTEMPT,
        RUN_LOG_STALLED,
        WORKFLOW_STALLED,
        NO_SCHEDULER,
        SCHEDULE_BROKEN,
        TICK_MISSED,
        TICK_OVERDUE,
        TICKS_SKIPPED,
        NO_SUCCESS,
        MORE_SCHEDULES;

        @JsonValue
        @Override
        public String toString() {
            return JsonField.word(this);
        }
    }

    /** The finding for a call that Redis did not take. */
    public static Finding unreachable(StorageException error) {
        return new Finding(
                Kind.REDIS_UNREACHABLE.toString(),
                Kind.REDIS_UNREACHABLE,
                Severity.CRITICAL,
                "Redis",
                null,
                null,
                null,
                error.withOutcomeUnknown(false).getMessage() + ".",
                "Check that Redis runs, and its URL, password and network. Work resumes by itself when it answers.");
    }

    /** Whether it is more severe than a notice. */
    public boolean needsAction() {
        return severity != Severity.NOTICE;
    }

    /** Whether it needs action and concerns all queues, as a full Redis does. Its texts then name no queue or schedule. */
    public boolean affectsEveryQueue() {
        return queue == null && needsAction();
    }

    /** Whether another finding may be missing from a list that has this one, although it has not been fixed. */
    public boolean hides(String otherId) {
        return kind == Kind.REDIS_UNREACHABLE
                || (id.endsWith(REST) && otherId.startsWith(id.substring(0, id.length() - REST.length())));
    }
}

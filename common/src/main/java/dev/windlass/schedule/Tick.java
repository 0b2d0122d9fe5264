package dev.windlass.schedule;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.windlass.internal.json.JsonField;
import java.time.Instant;
import java.time.OffsetDateTime;
import org.jspecify.annotations.Nullable;

/**
 * One line of a schedule's history.
 *
 * @param scheduledFor its nominal time, with the zone's offset
 * @param reason why it was skipped ({@code overlap}, {@code queue-full}) or missed ({@code downtime}, {@code expired}),
 *     or why its run is cancelled or dead
 * @param queue the queue that the schedule had at this tick, and that has the run
 * @param jobId its run, if it made one
 * @param durationMs how long the run's last attempt took
 */
public record Tick(
        OffsetDateTime scheduledFor,
        Kind kind,
        Result outcome,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String reason,
        String queue,
        @Nullable String jobId,
        @Nullable Instant finishedAt,
        @Nullable Long durationMs) {

    /** What made the tick. */
    public enum Kind {
        SCHEDULE,
        TRIGGER,
        BACKFILL;

        @JsonValue
        @Override
        public String toString() {
            return JsonField.word(this);
        }
    }

    /** The state of the tick's run, or why there is none. */
    public enum Result {
        SCHEDULED,
        WAITING,
        RUNNING,
        RETRYING,
        SUSPENDED,
        SUCCEEDED,
        DEAD,
        CANCELLED,
        SKIPPED,
        MISSED,
        /** The run was unfinished when its schedule left for another queue, so only the job knows how it ended. */
        MOVED;

        @JsonValue
        @Override
        public String toString() {
            return JsonField.word(this);
        }
    }
}

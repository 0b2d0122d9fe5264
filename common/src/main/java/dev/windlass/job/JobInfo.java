package dev.windlass.job;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.windlass.json.JsonText;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A job as it stands.
 *
 * @param cancelling whether it is running and has been cancelled; it ends when its handler returns
 * @param runAt when it is, or last was, due
 * @param deadlineAt when its total deadline ends, if it has one; null once it has succeeded
 * @param reason why it is dead or cancelled
 * @param error what its latest attempt failed with, if it did
 * @param cause what the dead-letter queue's summary counts it under
 * @param attributes those of the CloudEvent or the SQS message that became the job
 * @param attempts its latest 100 attempts and any that is running, oldest first
 */
public record JobInfo(
        String id,
        String queue,
        JobState state,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean cancelling,
        JsonText payload,
        @Nullable JsonText result,
        @Nullable JsonText progress,
        Instant createdAt,
        Instant runAt,
        @Nullable Instant finishedAt,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Instant deadlineAt,
        @Nullable String reason,
        @Nullable String error,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String cause,
        List<AttemptInfo> attempts,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) int priority,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String group,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> tags,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String uniqueKey,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String idempotencyKey,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String eventType,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, String> attributes,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String schedule,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable OffsetDateTime scheduledFor,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String parentId,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, JsonText> steps,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable JsonText checkpoint,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<LogLine> log) {

    /** One line of a job's log. */
    public record LogLine(Instant at, String message) {}
}

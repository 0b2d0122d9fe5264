package dev.windlass.job;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The record of one attempt.
 *
 * @param number its position among all attempts of the job, from 1; null for a snooze, which is not counted
 * @param outcome {@code running}, {@code succeeded}, {@code failed}, {@code timed-out}, {@code snoozed},
 *     {@code interrupted}, {@code cancelled} or {@code worker-lost}
 */
public record AttemptInfo(
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Integer number,
        Instant startedAt,
        @Nullable Instant finishedAt,
        String worker,
        String outcome,
        @Nullable String error,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) String stackTrace) {}

package dev.windlass.job;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/**
 * A job that Redis has stored.
 *
 * @param state null only for a duplicate of a job that has finished and left the history
 * @param duplicate whether an idempotency key or a unique key led to an earlier job, whose id this is
 * @param warning set if no worker has ever served the queue, since its name may be a typo
 */
public record Enqueued(
        String id,
        String queue,
        @Nullable JobState state,
        boolean duplicate,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String warning) {}

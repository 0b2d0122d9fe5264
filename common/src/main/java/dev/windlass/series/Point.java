package dev.windlass.series;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The attempts that ended in one step of a chart. Where none did, the counts are 0 and the times are null.
 *
 * @param at when the step begins
 * @param attempts all of them, so also those that were snoozed, cancelled or interrupted
 * @param failed those that failed or timed out
 * @param died those of the failed that left their job dead
 * @param meanWaitMs from when a job fell due until its attempt started
 */
public record Point(
        Instant at,
        long attempts,
        long succeeded,
        long failed,
        long died,
        @Nullable Double meanWaitMs,
        @Nullable Double maxWaitMs,
        @Nullable Double meanRunMs,
        @Nullable Double maxRunMs) {}

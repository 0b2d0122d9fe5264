package dev.windlass.schedule;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Whether anyone fires the namespace's schedules.
 *
 * @param leader the scheduler that leads, or that led last
 * @param lastSeenAt when that last renewed its lock
 */
public record SchedulerInfo(
        boolean alive, @Nullable String leader, @Nullable Instant lastSeenAt) {}

package dev.windlass.schedule;

import java.time.OffsetDateTime;
import org.jspecify.annotations.Nullable;

/**
 * The runs that a backfill would enqueue.
 *
 * @param zone the schedule's zone
 * @param first the earliest tick, with the zone's offset, or null if {@code runCount} is 0
 * @param last the latest tick. A backfill that ends at this time enqueues {@code runCount} runs however late it starts
 */
public record BackfillPreview(
        int runCount,
        String zone,
        @Nullable OffsetDateTime first,
        @Nullable OffsetDateTime last) {}

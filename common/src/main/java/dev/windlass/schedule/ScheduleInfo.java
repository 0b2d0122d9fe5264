package dev.windlass.schedule;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.windlass.json.JsonText;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A schedule as it stands. If what is stored cannot be read, {@code error} says why, and it shows what it can.
 *
 * @param owner who last applied or declared it
 * @param nextRunAt null while it is paused or cannot be evaluated, and while an {@code after} schedule's run goes on
 * @param next its next few ticks, with the zone's offset
 * @param error why it cannot be evaluated
 * @param explanation null if it cannot be evaluated
 * @param version an opaque value that changes with the definition, for a conditional {@code set} or {@code delete}
 */
public record ScheduleInfo(
        String id,
        String queue,
        JsonText payload,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String cron,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Duration every,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Duration after,
        String zone,
        Overlap overlap,
        Missed missed,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Duration startWithin,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Duration expectSuccessWithin,
        boolean paused,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String owner,
        @Nullable Instant nextRunAt,
        @Nullable Instant lastSuccessAt,
        List<OffsetDateTime> next,
        @Nullable String error,
        List<Trouble> troubles,
        @Nullable Explanation explanation,
        String version) {}

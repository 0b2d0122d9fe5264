package dev.windlass.queue;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The current state of one group of a queue.
 *
 * @param settings the group's own settings
 * @param heldUntil when a throttle that a handler requested ends
 * @param circuit the group's circuit, if it is open
 */
public record GroupInfo(
        String queue,
        String name,
        GroupSettings settings,
        long waiting,
        long running,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Instant heldUntil,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable OpenCircuit circuit) {}

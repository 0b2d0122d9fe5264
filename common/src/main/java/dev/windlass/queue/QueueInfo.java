package dev.windlass.queue;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A queue as it stands.
 *
 * @param workers how many living workers serve it
 * @param oldestWaitingMs how long its oldest waiting job has been due, or 0 if none is waiting
 * @param heldUntil when a hold that a handler asked for ends
 * @param owner who last applied or declared it
 * @param circuit the queue's circuit, if it is open
 * @param openGroupCircuits how many of its groups have an open circuit
 * @param configuredGroups how many of its groups have settings of their own
 */
public record QueueInfo(
        String name,
        boolean paused,
        QueueSettings settings,
        int workers,
        long oldestWaitingMs,
        Counts counts,
        Totals totals,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Instant heldUntil,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String owner,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable OpenCircuit circuit,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) int openGroupCircuits,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) int configuredGroups) {

    /** The jobs that are in each unfinished state now, and the dead ones. */
    public record Counts(long scheduled, long waiting, long running, long retrying, long dead, long suspended) {
        /** The counts of a queue that has no suspended job. */
        public Counts(long scheduled, long waiting, long running, long retrying, long dead) {
            this(scheduled, waiting, running, retrying, dead, 0);
        }

        /** The jobs that a purge deletes. */
        public long pending() {
            return scheduled + waiting + retrying;
        }

        /** The unfinished and dead jobs, which a forced deletion of the queue deletes. */
        public long total() {
            return pending() + running + suspended + dead;
        }
    }

    /** Counts since the queue was made. They only grow. */
    public record Totals(long enqueued, long succeeded, long failedAttempts, long cancelled, long died) {}
}

package dev.windlass.bench.faults.check;

import dev.windlass.bench.faults.handlers.Kind;

/** Jobs with consecutive numbers that were sent together, or the ticks that fell due in one second. */
public record Batch(Kind kind, long first, int size, long sentAt, Answer answer) {
    /** What the sender was told. */
    public enum Answer {
        /** They have to run. */
        ACCEPTED,
        /** They must not run. */
        REFUSED,
        /** They may run. */
        UNKNOWN
    }
}

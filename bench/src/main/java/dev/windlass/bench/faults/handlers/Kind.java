package dev.windlass.bench.faults.handlers;

import dev.windlass.flow.Flow;
import java.time.Duration;
import java.util.Locale;

/** The kinds of job in the load. Each has a queue, and numbers its jobs. */
public enum Kind {
    /** Succeeds at once. */
    PLAIN,
    /** Fails its first attempt. */
    RETRIED,
    /** Has a {@link #DELAY}. */
    DELAYED,
    /** Takes a second, so that a fault always finds some running. */
    SLOW,
    /** Has an idempotency key, and is sent twice. */
    KEYED,
    /** Belongs to one of {@link #GROUPS} ordered groups. Some fail their first attempt. */
    ORDERED,
    /** Has {@code maxAttempts} 1. */
    ONCE,
    /** A run of one of {@link #SCHEDULES} per-second schedules. */
    TICK,
    /** Runs on a pull worker, and takes long enough that killing an API finds some between their claim and report. */
    PULLED,
    /** A {@link FlowPlan} as a handler that suspends. */
    CODED_FLOW,
    /** A {@link FlowPlan} as a declared graph. */
    DECLARED_FLOW,
    /** This and the remaining kinds are created by flows. */
    CHILD,
    SIGNAL_SENDER,
    CONTINUATION,
    COMPENSATION;

    public static final Duration DELAY = Duration.ofSeconds(3);
    public static final int GROUPS = 20;
    public static final int SCHEDULES = 10;

    /** The number of the tick that a schedule has in a second of the epoch. */
    public static long tick(long second, long schedule) {
        return second * SCHEDULES + schedule;
    }

    public boolean isFlow() {
        return this == CODED_FLOW || this == DECLARED_FLOW;
    }

    public String queue() {
        return this == DECLARED_FLOW
                ? Flow.QUEUE
                : name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}

package dev.windlass.bench.faults.handlers;

import java.time.Duration;

/**
 * What one flow does. It registers a compensation, runs two children, and then runs a continuation. Its number selects the
 * variants, so that the producer, the handlers and the checker agree without shared state.
 *
 * @param kind {@link Kind#CODED_FLOW} or {@link Kind#DECLARED_FLOW}
 */
public record FlowPlan(Kind kind, long number) {
    public static final int CHILD_COUNT = 2;
    public static final Duration SLEEP = Duration.ofSeconds(1);

    /** The inverse of {@link #key}. */
    public static FlowPlan ofKey(long key) {
        return new FlowPlan(key % 2 == 0 ? Kind.CODED_FLOW : Kind.DECLARED_FLOW, key / 2);
    }

    /** The number of the flow's continuation, signal sender and compensation. It is unique over both kinds of flow. */
    public long key() {
        return number * 2 + (kind == Kind.CODED_FLOW ? 0 : 1);
    }

    public long getChildNumber(int index) {
        return key() * CHILD_COUNT + index;
    }

    /** Whether the continuation gives up, so that the flow dies and is compensated. */
    public boolean fails() {
        return number % 10 == 0;
    }

    /** Whether the flow sleeps for {@link #SLEEP} between its children and its continuation. */
    public boolean sleeps() {
        return kind == Kind.CODED_FLOW && number % 7 == 0;
    }

    /** Whether the continuation also waits for a signal, which races with the flow's suspension. */
    public boolean awaitsSignal() {
        return kind == Kind.CODED_FLOW && number % 11 == 0;
    }

    /** Whether the children are a batch, instead of single children. */
    public boolean usesBatch() {
        return number % 3 == 0;
    }
}

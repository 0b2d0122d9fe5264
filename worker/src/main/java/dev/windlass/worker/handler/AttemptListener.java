package dev.windlass.worker.handler;

import dev.windlass.retry.Outcome;
import dev.windlass.retry.RetryDecision;

/** Hears of each attempt that ends, before Redis does. It runs on the event loop, so it must be quick and never block. */
@FunctionalInterface
public interface AttemptListener {
    /**
     * An attempt that has ended.
     *
     * @param waitedMillis from when the job fell due until the attempt started
     */
    record Ended(Attempt attempt, Outcome outcome, RetryDecision verdict, long waitedMillis, long ranNanos) {}

    void ended(Ended ended);
}

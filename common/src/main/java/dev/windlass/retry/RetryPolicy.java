package dev.windlass.retry;

import dev.windlass.internal.json.Durations;
import java.time.Duration;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Decides what follows an attempt. It is pure, so that workers and tests reach the same verdict. */
public record RetryPolicy(int maxAttempts, Backoff backoff) {

    /** The verdict on attempt {@code number}, counted from 1. */
    public RetryDecision decide(Outcome outcome, int number, RandomGenerator random) {
        return switch (outcome) {
            case Outcome.Succeeded succeeded -> new RetryDecision.Succeed(succeeded.result());
            case Outcome.Failed failed -> retryOrDie(failed.failure(), failed.retryAfter(), number, random);
            case Outcome.TimedOut(Duration timeout) ->
                retryOrDie(Failure.of("timed out after " + Durations.format(timeout)), null, number, random);
            case Outcome.GaveUp(Failure failure, String reason) -> new RetryDecision.Die(reason, failure);
            case Outcome.Snoozed(Duration delay, boolean hold) -> new RetryDecision.Postpone(delay, hold);
            case Outcome.Suspended _ -> new RetryDecision.Postpone(Duration.ZERO, false);
            // maxAttempts 1 means at most once, and the interrupted attempt may have had effects.
            case Outcome.Interrupted interrupted
            when maxAttempts == 1 -> new RetryDecision.Die("interrupted", Failure.of(interrupted.why()));
            case Outcome.Interrupted(String _, Duration delay) ->
                delay.isZero() ? new RetryDecision.Return() : new RetryDecision.Postpone(delay, false);
            case Outcome.Cancelled() -> new RetryDecision.Return();
        };
    }

    private RetryDecision retryOrDie(Failure failure, @Nullable Duration asked, int number, RandomGenerator random) {
        if (number >= maxAttempts) {
            return new RetryDecision.Die("attempts-exhausted", failure);
        }
        return new RetryDecision.Retry(asked != null ? asked : backoff.waitAfter(number, random), failure);
    }
}

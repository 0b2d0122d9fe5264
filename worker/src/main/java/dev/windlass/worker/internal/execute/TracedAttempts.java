package dev.windlass.worker.internal.execute;

import dev.windlass.retry.Failure;
import dev.windlass.retry.Outcome;
import dev.windlass.trace.Tracing;
import dev.windlass.worker.handler.Attempt;
import dev.windlass.worker.handler.Middleware;
import org.jspecify.annotations.Nullable;

/** Runs each handler in a consumer span, which lasts until the attempt has ended. */
public record TracedAttempts(Tracing tracing) implements Middleware {
    @Override
    public void around(Object job, Attempt attempt, Attempt.Work next) throws Exception {
        try (Tracing.Span span =
                tracing.attempt(attempt.queue(), attempt.jobId(), attempt.number(), attempt.origin())) {
            attempt.onEnd(outcome -> span.end(findFailure(outcome)));
            next.run();
        }
    }

    private static @Nullable Failure findFailure(Outcome outcome) {
        return switch (outcome) {
            case Outcome.Failed failed -> failed.failure();
            case Outcome.GaveUp gaveUp -> gaveUp.failure();
            case Outcome.TimedOut _ -> Failure.of(outcome.word());
            case Outcome.Succeeded _,
                    Outcome.Snoozed _,
                    Outcome.Suspended _,
                    Outcome.Interrupted _,
                    Outcome.Cancelled _ -> null;
        };
    }
}

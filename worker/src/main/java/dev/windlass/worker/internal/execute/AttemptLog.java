package dev.windlass.worker.internal.execute;

import dev.windlass.internal.json.Durations;
import dev.windlass.internal.text.Strings;
import dev.windlass.retry.Failure;
import dev.windlass.retry.RetryDecision;
import dev.windlass.worker.handler.Attempt;
import dev.windlass.worker.handler.AttemptListener;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Logs each attempt's end under {@code dev.windlass.attempts}: a failure as a warning, and the rest at debug level. */
public final class AttemptLog implements AttemptListener {
    private static final Logger LOG = LoggerFactory.getLogger("dev.windlass.attempts");

    @Override
    public void ended(Ended ended) {
        Level level = switch (ended.verdict()) {
            case RetryDecision.Retry _, RetryDecision.Die _ -> Level.WARN;
            case RetryDecision.Succeed _, RetryDecision.Postpone _, RetryDecision.Return _ -> Level.DEBUG;
        };
        if (LOG.isEnabledForLevel(level)) {
            try (var _ = AttemptMdc.open(ended.attempt())) {
                LOG.atLevel(level).log("Job {} {}", ended.attempt().jobId(), describeEnd(ended));
            }
        }
    }

    private static String describeEnd(Ended ended) {
        Attempt attempt = ended.attempt();
        String position = "attempt " + attempt.number() + " of " + attempt.maxAttempts();
        return switch (ended.verdict()) {
            case RetryDecision.Retry retry ->
                "failed " + position + ", and runs again in " + Durations.format(retry.delay()) + ": "
                        + describeFailure(retry.failure());
            case RetryDecision.Die die ->
                "is dead after " + position + " (" + die.reason() + "): " + describeFailure(die.failure());
            case RetryDecision.Succeed _, RetryDecision.Postpone _, RetryDecision.Return _ ->
                ended.outcome().word() + " after " + TimeUnit.NANOSECONDS.toMillis(ended.ranNanos()) + " ms";
        };
    }

    /** The full error may quote a response body or a payload, so it is stored with the job and never logged. */
    private static String describeFailure(Failure failure) {
        return Strings.printable(failure.cause());
    }
}

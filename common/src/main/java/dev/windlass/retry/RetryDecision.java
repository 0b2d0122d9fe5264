package dev.windlass.retry;

import dev.windlass.json.JsonText;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What becomes of a job after an attempt. */
public sealed interface RetryDecision {
    /** The job is done. */
    record Succeed(@Nullable JsonText result) implements RetryDecision {}

    /** The job has used an attempt, and gets another after a wait. */
    record Retry(Duration delay, Failure failure) implements RetryDecision {}

    /** The job goes to the dead-letter queue. */
    record Die(String reason, Failure failure) implements RetryDecision {}

    /** The job runs again after a wait, and has used no attempt. */
    record Postpone(Duration delay, boolean hold) implements RetryDecision {}

    /** The job goes back to the front of the queue and has used no attempt; or, if it was cancelled, it ends. */
    record Return() implements RetryDecision {}
}

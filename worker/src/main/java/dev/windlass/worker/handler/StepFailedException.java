package dev.windlass.worker.handler;

import org.jspecify.annotations.Nullable;

/**
 * A step has used all the attempts of its own retry policy. If the handler does not catch this exception, the job is dead with
 * reason {@code attempts-exhausted}. Only the attempt in which the step last failed has the original exception as the cause.
 */
public final class StepFailedException extends RuntimeException {
    public StepFailedException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}

package dev.windlass.worker.handler;

import java.util.concurrent.CompletionStage;

/**
 * Runs jobs on the worker's event loop, and so must never block. The attempt ends when the stage does; the stage's value is
 * ignored, and {@link Attempt#result} sets a result.
 */
@FunctionalInterface
public interface LoopHandler<T> {
    CompletionStage<?> handle(T job, LoopAttempt attempt) throws Exception;
}

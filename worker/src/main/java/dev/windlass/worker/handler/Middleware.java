package dev.windlass.worker.handler;

/**
 * Wraps each call of a handler, on the handler's thread. A loop handler's call returns before its attempt ends; use
 * {@link Attempt#onEnd} for what must wait for that.
 */
@FunctionalInterface
public interface Middleware {
    /** Calls {@code next.run()} to go on. If it returns without doing so, the job succeeds without its handler. */
    void around(Object job, Attempt attempt, Attempt.Work next) throws Exception;
}

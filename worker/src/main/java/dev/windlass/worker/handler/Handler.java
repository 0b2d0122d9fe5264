package dev.windlass.worker.handler;

/**
 * Runs jobs as ordinary, blocking Java. It returns to succeed and throws to be retried. When its attempt has to stop, its
 * thread is interrupted.
 */
@FunctionalInterface
public interface Handler<T> {
    void handle(T job, Attempt attempt) throws Exception;
}

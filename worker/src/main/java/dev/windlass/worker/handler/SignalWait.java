package dev.windlass.worker.handler;

import java.util.Optional;

/** A wait for one signal, from {@link WorkflowOperations#expectSignal}. */
public interface SignalWait<T> extends Awaitable {
    /** Suspends the job until the signal arrives, and returns its value. Empty if the timeout passes first. */
    Optional<T> join();
}

package dev.windlass.worker.internal.execute;

import dev.windlass.retry.Outcome;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One attempt's thread-safe stop signal. The first reason wins, and none is accepted once the handler has ended. */
final class StopSignal {
    private static final Logger LOG = LoggerFactory.getLogger(StopSignal.class);

    private volatile @Nullable Outcome reason;
    private @Nullable Thread thread;
    private List<Runnable> actions = List.of();
    private boolean closed;

    @Nullable
    Outcome reason() {
        return reason;
    }

    /** Returns whether this call stopped the attempt. */
    boolean requestStop(Outcome stopReason) {
        List<Runnable> pendingActions;
        synchronized (this) {
            if (closed || reason != null) {
                return false;
            }
            reason = stopReason;
            pendingActions = actions;
            if (thread != null) {
                thread.interrupt();
            }
        }
        pendingActions.forEach(StopSignal::runCallback);
        return true;
    }

    void addAction(Runnable action) {
        synchronized (this) {
            if (reason == null) {
                actions = Stream.concat(actions.stream(), Stream.of(action)).toList();
                return;
            }
        }
        runCallback(action);
    }

    synchronized void interruptCurrentThreadOnStop() {
        thread = Thread.currentThread();
    }

    /** Returns the reason, if any. Clears the handler thread's interrupt status, and sends no interrupt afterwards. */
    synchronized @Nullable Outcome close() {
        closed = true;
        if (thread != null) {
            thread = null;
            Thread.interrupted();
        }
        return reason;
    }

    static void runCallback(Runnable action) {
        try {
            action.run();
        } catch (Throwable e) {
            LOG.warn("A handler's callback failed", e);
        }
    }
}

package dev.windlass.worker.loop.internal;

import dev.windlass.worker.loop.Timer;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A timer, which is also its own entry in the {@link TimerHeap}. */
final class LoopTimer implements Timer {
    enum Kind {
        ONCE,
        FIXED_RATE,
        FIXED_DELAY,
        /** Fixed-delay, and keeps no draining loop alive. */
        BACKGROUND
    }

    static final int NOT_IN_HEAP = -1;

    final Kind kind;
    private final long period;
    private final Consumer<LoopTimer> onCancel;
    private volatile @Nullable Runnable callback;
    long deadline;
    long order;
    int index = NOT_IN_HEAP;

    LoopTimer(Kind kind, long now, long period, Runnable callback, Consumer<LoopTimer> onCancel) {
        this.kind = kind;
        this.deadline = now + period;
        this.period = period;
        this.callback = Objects.requireNonNull(callback, "callback");
        this.onCancel = onCancel;
    }

    @Override
    public void cancel() {
        if (callback != null) {
            callback = null;
            onCancel.accept(this);
        }
    }

    boolean live() {
        return callback != null;
    }

    /** The callback to run now, unless cancelled. A timer that fires once lets go of it. */
    @Nullable
    Runnable fire() {
        Runnable current = callback;
        if (kind == Kind.ONCE) {
            callback = null;
        }
        return current;
    }

    /** Moves the deadline on, after a run that ended at {@code now}. */
    void repeat(long now) {
        if (kind == Kind.FIXED_RATE) {
            long periods = Math.max(1, (now - deadline + period - 1) / period);
            deadline += periods * period;
        } else {
            deadline = now + period;
        }
    }

    boolean before(LoopTimer other) {
        return deadline == other.deadline ? order < other.order : deadline - other.deadline < 0;
    }
}

package dev.windlass.testkit;

import dev.windlass.internal.json.JsonField;
import dev.windlass.internal.json.Validation;

/** Where an attempt's worker is to die. */
public final class Crash {
    enum Moment {
        BEFORE_STEP,
        BEFORE_SAVE,
        AFTER_STEP,
        AFTER_CHECKPOINT,
        BEFORE_OPERATION,
        AFTER_OPERATION,
        AFTER_SIGNAL,
        AT_END
    }

    private final Moment moment;
    private final String where;

    private Crash(Moment moment, String where) {
        this.moment = moment;
        this.where = where;
    }

    /** Before the step's work begins. */
    public static Crash beforeStep(String name) {
        return new Crash(Moment.BEFORE_STEP, name);
    }

    /** After the step's work is done and before that is saved, so that the next attempt does the work again. */
    public static Crash beforeSaving(String step) {
        return new Crash(Moment.BEFORE_SAVE, step);
    }

    /** As soon as the step is saved. */
    public static Crash afterStep(String name) {
        return new Crash(Moment.AFTER_STEP, name);
    }

    /** As soon as the attempt has saved this many checkpoints. */
    public static Crash afterCheckpoints(int count) {
        return new Crash(Moment.AFTER_CHECKPOINT, Integer.toString(Validation.positive("count", count)));
    }

    /**
     * Before a workflow operation is saved: a spawn, a sleep, the start of a signal wait, the winner of {@code awaitFirst}, a
     * compensation, or a failure of a step with its own retry policy. {@code clearCompensations} has that as its name.
     */
    public static Crash beforeOperation(String name) {
        return new Crash(Moment.BEFORE_OPERATION, name);
    }

    /** As soon as the operation, as in {@link #beforeOperation}, is saved. For a large batch, after its first part. */
    public static Crash afterOperation(String name) {
        return new Crash(Moment.AFTER_OPERATION, name);
    }

    /** As soon as a wait has consumed a signal with this name, and before the handler gets its value. */
    public static Crash afterSignal(String name) {
        return new Crash(Moment.AFTER_SIGNAL, name);
    }

    /** After the handler has ended or has begun a wait, and before that is recorded. */
    public static Crash atEnd() {
        return new Crash(Moment.AT_END, "");
    }

    boolean isAt(Moment now, String name) {
        return moment == now && where.equals(name);
    }

    @Override
    public String toString() {
        return (JsonField.word(moment) + " " + where).strip();
    }
}

package dev.windlass.worker.spi;

import dev.windlass.worker.handler.Attempt;
import java.util.function.BooleanSupplier;

/**
 * Lets an integration report that the handler's thread is inside a database transaction. A step or checkpoint is stored in
 * Redis at once, so after a rollback the retry would skip work that was undone.
 */
public final class TransactionScope {
    private static final ScopedValue<BooleanSupplier> DETECTOR = ScopedValue.newInstance();

    private TransactionScope() {}

    /** Runs {@code work} on this thread, with {@code inTransaction} consulted before each step and checkpoint. */
    public static void runWithDetector(BooleanSupplier inTransaction, Attempt.Work work) throws Exception {
        ScopedValue.where(DETECTOR, inTransaction).call(() -> {
            work.run();
            return true;
        });
    }

    /** Fails the job permanently if this thread is inside a transaction, since every retry would be too. */
    public static void requireNoTransaction(Attempt attempt, String methodName) {
        if (DETECTOR.isBound() && DETECTOR.get().getAsBoolean()) {
            throw attempt.giveUp("attempt." + methodName + "() was called inside a database transaction, whose rollback"
                    + " would not undo it; call it outside the transaction, and open the transaction inside the step");
        }
    }
}

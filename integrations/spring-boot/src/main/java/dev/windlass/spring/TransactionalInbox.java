package dev.windlass.spring;

import dev.windlass.jdbc.Inbox;
import dev.windlass.worker.handler.Attempt;
import java.sql.Statement;
import java.util.concurrent.CompletionException;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionStatus;

/** Makes what a handler does to the database happen exactly once, in the current Spring transaction or else a new one. */
public final class TransactionalInbox {
    private final Inbox inbox;
    private final CurrentTransaction transaction;
    private final PlatformTransactionManager transactions;

    TransactionalInbox(Inbox inbox, CurrentTransaction transaction, PlatformTransactionManager transactions) {
        this.inbox = inbox;
        this.transaction = transaction;
        this.transactions = transactions;
    }

    /**
     * Applies the effect, unless one with the attempt's idempotency key has committed. Whatever it throws rolls the
     * transaction back: {@code @Transactional} alone commits on a checked exception, which would record half an effect as
     * done. So a checked one comes out in a {@link CompletionException}, which the worker unwraps.
     *
     * @return whether it was applied now
     */
    public boolean once(Attempt attempt, Attempt.Work effect) {
        return once(attempt, "", effect);
    }

    /** As {@link #once(Attempt, Attempt.Work)}, for a handler with several effects, each of which has a name. */
    public boolean once(Attempt attempt, String name, Attempt.Work effect) {
        TransactionStatus status = transactions.getTransaction(TransactionDefinition.withDefaults());
        boolean first;
        try {
            first = transaction.call(connection -> inbox.firstTime(connection, attempt, name));
            if (first) {
                effect.run();
                // If the effect swallowed an error, PostgreSQL would answer the commit with a silent rollback.
                transaction.call(connection -> {
                    try (Statement stillOpen = connection.createStatement()) {
                        return stillOpen.execute("select 1");
                    }
                });
            }
        } catch (RuntimeException | Error failure) {
            transactions.rollback(status);
            throw failure;
        } catch (Exception failure) {
            transactions.rollback(status);
            throw new CompletionException(failure);
        }
        transactions.commit(status);
        return first;
    }
}

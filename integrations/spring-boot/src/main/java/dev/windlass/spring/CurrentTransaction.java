package dev.windlass.spring;

import static java.util.Objects.requireNonNull;

import javax.sql.DataSource;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.IllegalTransactionStateException;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** The connection of this thread's Spring transaction. */
final class CurrentTransaction {
    private final DataSource database;
    private final JdbcTemplate jdbc;

    CurrentTransaction(DataSource database) {
        this.database = database;
        this.jdbc = new JdbcTemplate(database);
    }

    /** Outside a transaction, a pool that does not auto-commit would drop the write without a word. */
    <T> T call(ConnectionCallback<T> work) {
        if (!TransactionSynchronizationManager.isActualTransactionActive()
                || !TransactionSynchronizationManager.hasResource(database)) {
            throw new IllegalTransactionStateException(
                    "there is no transaction on the DataSource to join; call this from a"
                            + " @Transactional method, or enqueue directly with Windlass");
        }
        return requireNonNull(jdbc.execute(work));
    }
}

package dev.windlass.jdbc;

import static java.util.Objects.requireNonNullElse;

import dev.windlass.Windlass;
import dev.windlass.internal.json.Durations;
import dev.windlass.internal.json.Json;
import dev.windlass.internal.util.Ids;
import dev.windlass.worker.handler.Attempt;
import dev.windlass.worker.spi.TransactionScope;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import javax.sql.DataSource;

/**
 * Records a job's idempotency key in its handler's own database transaction, so that what the transaction does happens
 * exactly once, however often the job runs. It is safe to share between threads.
 */
public final class Inbox {
    /** How long a key is kept unless another time is given. */
    public static final Duration DEFAULT_RETENTION = Duration.ofDays(7);

    /** What a handler does to the database. */
    @FunctionalInterface
    public interface Effect {
        void apply(Connection connection) throws Exception;
    }

    private final Windlass windlass;
    private final String namespace;

    private Inbox(Windlass windlass) {
        this.windlass = windlass;
        this.namespace = windlass.runtime().namespace();
    }

    /** The inbox of the client's namespace. */
    public static Inbox of(Windlass windlass) {
        return new Inbox(windlass);
    }

    /** Creates {@code windlass_inbox} unless it exists. Any number of instances may call this at once. */
    public static void createTable(DataSource database) throws SQLException {
        Transactions.createTable(database, "windlass_inbox");
    }

    /**
     * Applies the effect in a new transaction, unless one with the attempt's key has committed.
     *
     * @return whether it was applied now
     */
    public boolean once(DataSource database, Attempt attempt, Effect effect) throws Exception {
        return Transactions.<Boolean, Exception>run(database, connection -> {
            if (!firstTime(connection, attempt)) {
                return false;
            }
            // The effect may swallow an error that ended the transaction. PostgreSQL then rejects any statement, but
            // answers the
            // commit with a silent rollback. MySQL starts a new transaction, which has neither the key nor the
            // savepoint.
            boolean usesSavepoint = TableDialect.of(connection) == TableDialect.MYSQL;
            if (usesSavepoint) {
                Statements.execute(connection, "savepoint windlass_inbox_transaction");
            }
            TransactionScope.runWithDetector(() -> true, () -> effect.apply(connection));
            Statements.execute(connection, usesSavepoint ? "release savepoint windlass_inbox_transaction" : "select 1");
            return true;
        });
    }

    /**
     * Records the attempt's key in the connection's transaction. If another transaction has just done so, it waits to see
     * whether that one commits.
     *
     * @return false if the key is there already, and so the effect must be skipped
     */
    public boolean firstTime(Connection connection, Attempt attempt) throws SQLException {
        return firstTime(connection, attempt, "");
    }

    /** As {@link #firstTime(Connection, Attempt)}, for a handler with several transactions, each of which has a name. */
    public boolean firstTime(Connection connection, Attempt attempt, String effect) throws SQLException {
        if (connection.getAutoCommit()) {
            throw new IllegalStateException(
                    "the connection is in auto-commit mode, so the key would be recorded even if"
                            + " the effect failed; call setAutoCommit(false) first");
        }
        // Two types of event may share a queue and a key, and are still two jobs.
        String event = requireNonNullElse(attempt.origin().eventType(), "");
        String keyDigest = Ids.digest(Json.bytes(List.of(attempt.queue(), event, attempt.idempotencyKey(), effect)));
        String insert = TableDialect.of(connection)
                .formatInsertIfAbsent("windlass_inbox (namespace, key_digest, job_id) values (?, ?, ?)");
        return Statements.update(connection, insert, namespace, keyDigest, attempt.jobId()) == 1;
    }

    /**
     * Starts deleting the keys that are older than {@code retention}. A key stays for as long as its job may run again,
     * which a dead job may. Any number of instances may do this.
     */
    public InboxCleaner startCleaner(DataSource database, Duration retention) {
        return new InboxCleaner(windlass.jobs(), database, namespace, Durations.positive("retention", retention));
    }
}

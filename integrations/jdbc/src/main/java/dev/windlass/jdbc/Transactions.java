package dev.windlass.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import javax.sql.DataSource;

/** The transactions that this package starts itself. */
final class Transactions {
    /** What is done in a transaction. */
    @FunctionalInterface
    interface Body<T, E extends Exception> {
        T run(Connection connection) throws E, SQLException;
    }

    @FunctionalInterface
    private interface Cleanup extends AutoCloseable {
        @Override
        void close() throws SQLException;
    }

    private Transactions() {}

    /** Commits if the body returns, and rolls back if it throws. */
    static <T, E extends Exception> T run(DataSource database, Body<T, E> body) throws E, SQLException {
        try (Connection connection = database.getConnection()) {
            return run(connection, body);
        }
    }

    /** Runs the body under {@link TableDialect#tryLock}, or returns empty if another process has that lock. */
    static <T> Optional<T> runExclusively(
            DataSource database, String table, String namespace, Duration idleTimeout, Body<T, SQLException> body)
            throws SQLException {
        try (Connection connection = database.getConnection()) {
            TableDialect dialect = TableDialect.of(connection);
            try (Cleanup _ = () -> dialect.unlock(connection, table, namespace)) {
                return run(connection, _ -> {
                    // Rows must be read as the previous lock holder left them, not as they were before.
                    setReadCommitted(connection);
                    return dialect.tryLock(connection, table, namespace, idleTimeout)
                            ? Optional.of(body.run(connection))
                            : Optional.empty();
                });
            }
        }
    }

    /** Must be the transaction's first statement. In MySQL, this level also takes no gap locks, which would block inserts. */
    static void setReadCommitted(Connection connection) throws SQLException {
        Statements.execute(connection, "set transaction isolation level read committed");
    }

    /** Runs the table's script only if the table is missing, so that a user who may not create tables can still start. */
    static void createTable(DataSource database, String table) throws SQLException {
        run(database, connection -> {
            TableDialect dialect = TableDialect.of(connection);
            boolean missing = dialect.isTableMissing(connection, table);
            if (missing) {
                Statements.execute(connection, readScript(dialect.getScriptPath(table)));
            }
            return missing;
        });
    }

    private static <T, E extends Exception> T run(Connection connection, Body<T, E> body) throws E, SQLException {
        boolean autoCommit = connection.getAutoCommit();
        connection.setAutoCommit(false);
        T value;
        try {
            value = body.run(connection);
            connection.commit();
        } catch (Throwable failure) {
            try {
                connection.rollback();
                connection.setAutoCommit(autoCommit);
            } catch (SQLException alsoFailed) {
                failure.addSuppressed(alsoFailed);
            }
            throw failure;
        }
        connection.setAutoCommit(autoCommit);
        return value;
    }

    private static String readScript(String path) {
        try (var in = requireNonNull(Transactions.class.getResourceAsStream(path))) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

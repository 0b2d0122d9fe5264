package dev.windlass.jdbc.sql;

import dev.windlass.worker.handler.Attempt;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One attempt's transaction. It has a thread of its own: interrupting a virtual thread closes its socket, after which the
 * statement could not be cancelled and would run on in the database.
 */
final class SqlRun {
    private static final Logger LOG = LoggerFactory.getLogger(SqlRun.class);
    private static final int CANCEL_EVERY_MILLIS = 100;
    private static final int CANCELS_BEFORE_ABORT = 20;

    private final Database database;
    private final Driver driver;
    private final @Nullable ZonedDateTime tick;
    private final List<NamedSql> statements;
    private final Parameters parameters;
    private final Attempt attempt;
    private volatile String step = "connecting";
    private volatile @Nullable Connection connection;
    private volatile @Nullable Statement running;

    SqlRun(
            Database database,
            Driver driver,
            List<NamedSql> statements,
            Parameters parameters,
            @Nullable ZonedDateTime tick,
            Attempt attempt) {
        this.driver = driver;
        this.tick = tick;
        this.database = database;
        this.statements = statements;
        this.parameters = parameters;
        this.attempt = attempt;
    }

    /** What it is doing, or failed at. */
    String step() {
        return step;
    }

    /** Returns each statement's count of rows. If the attempt is stopped, it ends only when its statement has. */
    List<Long> await() throws ExecutionException {
        FutureTask<List<Long>> transaction = new FutureTask<>(this::transact);
        Thread thread = new Thread(transaction, "windlass-sql");
        thread.setDaemon(true);
        thread.start();
        // A cancel that arrives just before its statement does nothing, so it is repeated.
        for (int cancels = 0; ; ) {
            try {
                return transaction.get(CANCEL_EVERY_MILLIS, TimeUnit.MILLISECONDS);
            } catch (InterruptedException | TimeoutException e) {
                if (attempt.stopRequested()) {
                    stop(++cancels > CANCELS_BEFORE_ABORT);
                }
            }
        }
    }

    private void stop(boolean byForce) {
        Connection open = connection;
        Statement statement = running;
        if (open == null) {
            // It is still connecting, and will run nothing if that ever succeeds.
            throw new CancellationException("stopped while connecting");
        }
        try {
            if (byForce) {
                open.abort(Runnable::run);
            } else if (statement != null) {
                statement.cancel();
            }
        } catch (SQLException e) {
            LOG.debug("A statement could not be cancelled: {}", database.hideSecrets(String.valueOf(e.getMessage())));
        }
    }

    private List<Long> transact() throws SQLException {
        try (Connection open = database.connect(driver)) {
            connection = open;
            open.setAutoCommit(false);
            try {
                database.dialect().setSessionZone(open, tick);
                List<Long> rows = new ArrayList<>();
                for (NamedSql sql : statements) {
                    step = "statements[" + rows.size() + "]";
                    rows.add(execute(open, sql));
                }
                step = "committing";
                attempt.throwIfStopRequested();
                open.commit();
                return rows;
            } catch (SQLException | RuntimeException failure) {
                // Some drivers commit when they are closed.
                try {
                    open.rollback();
                } catch (SQLException alsoFailed) {
                    failure.addSuppressed(alsoFailed);
                }
                throw failure;
            }
        }
    }

    private long execute(Connection open, NamedSql sql) throws SQLException {
        try (PreparedStatement statement = open.prepareStatement(sql.jdbc())) {
            running = statement;
            parameters.bind(statement, sql.names(), database.dialect() == Dialect.POSTGRESQL);
            statement.setFetchSize(1000);
            attempt.throwIfStopRequested();
            long rows = 0;
            for (boolean hasRows = statement.execute();
                    hasRows || statement.getUpdateCount() >= 0;
                    hasRows = statement.getMoreResults()) {
                rows += hasRows ? count(statement.getResultSet()) : statement.getUpdateCount();
            }
            return rows;
        } finally {
            running = null;
        }
    }

    private long count(ResultSet rows) throws SQLException {
        long count = 0;
        while (rows.next()) {
            attempt.throwIfStopRequested();
            count++;
        }
        return count;
    }
}

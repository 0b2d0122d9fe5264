package dev.windlass.jdbc;

import dev.windlass.Windlass;
import dev.windlass.error.MissingKeyException;
import dev.windlass.spi.ClientRuntime;
import java.sql.SQLException;
import javax.sql.DataSource;

/**
 * The table {@code windlass_run_log}, which has one row for each finished job of the queues with the setting {@code runLog}. Redis
 * keeps each finished job until a {@link RunLogWriter} has committed its row. It is safe to share between threads.
 */
public final class RunLog {
    private final ClientRuntime runtime;

    private RunLog(ClientRuntime runtime) {
        this.runtime = runtime;
    }

    /** The run log of the client's namespace. */
    public static RunLog of(Windlass windlass) {
        return new RunLog(windlass.runtime());
    }

    /** Creates {@code windlass_run_log} and {@code windlass_run_log_tags} unless they exist. Any number of instances may call this at once. */
    public static void createTable(DataSource database) throws SQLException {
        Transactions.createTable(database, RunLogTable.NAME);
        Transactions.createTable(database, RunLogTable.TAGS_NAME);
    }

    /** Starts writing rows to tables that exist. */
    public RunLogWriter startWriter(DataSource database) {
        return new RunLogWriter(new RunLogTransfer(runtime, database), false);
    }

    /** As {@link #startWriter}, but the writer first calls {@link #createTable}, as soon as the database is available. */
    public RunLogWriter startWriterAndCreateTable(DataSource database) {
        return new RunLogWriter(new RunLogTransfer(runtime, database), true);
    }

    /**
     * Returns the plaintext of a {@code payload}, {@code result} or {@code error} column. A value that is not encrypted is returned
     * unchanged.
     *
     * @throws MissingKeyException if the client lacks the key
     */
    public String decrypt(String columnValue) {
        return runtime.cipher().decryptText(columnValue);
    }
}

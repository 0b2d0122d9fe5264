package dev.windlass.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;

/** What differs between the databases that can hold Windlass's tables. */
enum TableDialect {
    POSTGRESQL {
        @Override
        String getScriptPath(String table) {
            return table + ".sql";
        }

        @Override
        boolean isTableMissing(Connection connection, String table) throws SQLException {
            // "if not exists" alone fails when two instances start together.
            Statements.execute(connection, "select pg_advisory_xact_lock(" + table.hashCode() + ")");
            return Statements.queryBoolean(connection, "select to_regclass(?) is null", table);
        }

        @Override
        String formatMillisAgo(String millis) {
            return "statement_timestamp() - " + millis + " * interval '1 millisecond'";
        }

        @Override
        String formatAgeMillis(String column) {
            return "floor(extract(epoch from statement_timestamp() - " + column + ") * 1000)";
        }

        @Override
        Object toTimestamp(Instant time) {
            return time.atOffset(ZoneOffset.UTC);
        }

        @Override
        String formatInsertIfAbsent(String tableAndValues) {
            return "insert into " + tableAndValues + " on conflict do nothing";
        }

        @Override
        boolean tryLock(Connection connection, String table, String namespace, Duration idleTimeout)
                throws SQLException {
            return Statements.queryBoolean(
                    connection, """
                    select pg_try_advisory_xact_lock(?::regclass::oid::int, ?),
                           set_config('idle_in_transaction_session_timeout', ?, true)""", table, namespace.hashCode(), Long.toString(idleTimeout.toMillis()));
        }

        @Override
        void unlock(Connection connection, String table, String namespace) {
            // The lock and the timeout ended with the transaction.
        }
    },

    /** MySQL and MariaDB. */
    MYSQL {
        // Lock names are global to the server, and have at most 64 characters.
        private static final String LOCK_NAME = "sha2(concat_ws('.', database(), ?, ?), 256)";

        @Override
        String getScriptPath(String table) {
            return "mysql/" + table + ".sql";
        }

        @Override
        boolean isTableMissing(Connection connection, String table) throws SQLException {
            return Statements.queryBoolean(
                    connection,
                    "select count(*) = 0 from information_schema.tables where table_schema = database() and table_name = ?",
                    table);
        }

        @Override
        String formatMillisAgo(String millis) {
            return "utc_timestamp(6) - interval (" + millis + " * 1000) microsecond";
        }

        @Override
        String formatAgeMillis(String column) {
            return "timestampdiff(microsecond, " + column + ", utc_timestamp(6)) div 1000";
        }

        @Override
        Object toTimestamp(Instant time) {
            return LocalDateTime.ofInstant(time, ZoneOffset.UTC);
        }

        @Override
        String formatInsertIfAbsent(String tableAndValues) {
            return "insert ignore into " + tableAndValues;
        }

        @Override
        boolean tryLock(Connection connection, String table, String namespace, Duration idleTimeout)
                throws SQLException {
            Statements.execute(connection, "set @windlass_wait_timeout = @@session.wait_timeout");
            Statements.execute(connection, "set session wait_timeout = " + Math.ceilDiv(idleTimeout.toMillis(), 1000));
            return Statements.queryBoolean(connection, "select get_lock(" + LOCK_NAME + ", 0)", table, namespace);
        }

        @Override
        void unlock(Connection connection, String table, String namespace) throws SQLException {
            Statements.queryBoolean(connection, "select release_lock(" + LOCK_NAME + ")", table, namespace);
            Statements.execute(connection, "set session wait_timeout = @windlass_wait_timeout");
        }
    };

    static TableDialect of(Connection connection) throws SQLException {
        String product = connection.getMetaData().getDatabaseProductName();
        return switch (product) {
            case "PostgreSQL" -> POSTGRESQL;
            case "MySQL", "MariaDB" -> MYSQL;
            default ->
                throw new SQLFeatureNotSupportedException(
                        "Windlass's tables need PostgreSQL, MySQL or MariaDB, got " + product);
        };
    }

    /** The resource that creates the table. */
    abstract String getScriptPath(String table);

    /** If this returns true, the same transaction can safely create the table. */
    abstract boolean isTableMissing(Connection connection, String table) throws SQLException;

    /** An expression for the time that is {@code millis}, itself an expression, before now. */
    abstract String formatMillisAgo(String millis);

    abstract String formatAgeMillis(String column);

    /** A parameter that stores this time whatever the session's time zone is. */
    abstract Object toTimestamp(Instant time);

    /** An insert that skips a row whose primary key exists. */
    abstract String formatInsertIfAbsent(String tableAndValues);

    /**
     * Acquires the exclusive lock on a namespace's part of a table, unless another session has it. The database ends the session
     * if it is idle for {@code idleTimeout}, so that a frozen process cannot keep the lock.
     */
    abstract boolean tryLock(Connection connection, String table, String namespace, Duration idleTimeout)
            throws SQLException;

    /** Call this after the end of the transaction that called {@link #tryLock}, whatever that returned. */
    abstract void unlock(Connection connection, String table, String namespace) throws SQLException;
}

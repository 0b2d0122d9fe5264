package dev.windlass.jdbc.sql;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import org.jspecify.annotations.Nullable;

/** The differences between databases that the handler depends on. */
enum Dialect {
    POSTGRESQL,
    /** MySQL and MariaDB. */
    MYSQL,
    OTHER;

    static Dialect fromUrl(String url) {
        if (url.startsWith("jdbc:postgresql:")) {
            return POSTGRESQL;
        }
        return url.startsWith("jdbc:mysql:") || url.startsWith("jdbc:mariadb:") ? MYSQL : OTHER;
    }

    /** MySQL's drivers convert a time with an offset to the worker's zone, so they get the session's local time. */
    Object toParameter(ZonedDateTime tick) {
        return this == MYSQL ? tick.toLocalDateTime() : tick.toOffsetDateTime();
    }

    /** Sets the session's time zone to the tick's, so that date arithmetic does not depend on the worker's zone. */
    void setSessionZone(Connection connection, @Nullable ZonedDateTime tick) throws SQLException {
        switch (this) {
            case POSTGRESQL -> setPostgresZone(connection, tick);
            case MYSQL -> {
                if (tick != null) {
                    setMysqlZone(connection, tick);
                }
            }
            case OTHER -> {}
        }
    }

    private static void setPostgresZone(Connection connection, @Nullable ZonedDateTime tick) throws SQLException {
        if (tick != null && hasRegionZone(tick)) {
            executeWithParameter(
                    connection,
                    "select set_config('TimeZone', ?, true)",
                    tick.getZone().getId());
            return;
        }
        // As text, an offset would be read as a POSIX zone, which has the opposite sign.
        int seconds = tick == null ? 0 : tick.getOffset().getTotalSeconds();
        try (Statement statement = connection.createStatement()) {
            statement.execute("set local time zone interval '" + seconds + " seconds'");
        }
    }

    /** A local time that occurs twice identifies the tick only under its offset. */
    private static void setMysqlZone(Connection connection, ZonedDateTime tick) throws SQLException {
        String zone = tick.getZone().getId();
        boolean useZone = hasRegionZone(tick)
                && tick.getZone()
                                .getRules()
                                .getValidOffsets(tick.toLocalDateTime())
                                .size()
                        == 1
                && isKnownToMysql(connection, zone);
        executeWithParameter(
                connection,
                "set time_zone = ?",
                useZone ? zone : DateTimeFormatter.ofPattern("xxx").format(tick));
    }

    /** MySQL has named zones only if its time zone tables have been loaded. */
    private static boolean isKnownToMysql(Connection connection, String zone) throws SQLException {
        try (PreparedStatement query =
                connection.prepareStatement("select convert_tz(now(), '+00:00', ?) is not null")) {
            query.setString(1, zone);
            try (ResultSet row = query.executeQuery()) {
                return row.next() && row.getBoolean(1);
            }
        }
    }

    private static boolean hasRegionZone(ZonedDateTime tick) {
        return !(tick.getZone().normalized() instanceof ZoneOffset);
    }

    private static void executeWithParameter(Connection connection, String sql, String value) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            statement.setString(1, value);
            statement.execute();
        }
    }
}

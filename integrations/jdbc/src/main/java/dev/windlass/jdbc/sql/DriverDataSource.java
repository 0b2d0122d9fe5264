package dev.windlass.jdbc.sql;

import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Opens a new connection to a {@link Database} for each call. Its errors do not show the database's secrets. */
public final class DriverDataSource implements DataSource {
    private final Database database;
    private final Driver driver;

    public DriverDataSource(Database database, ClassLoader drivers) {
        this.database = database;
        this.driver = database.findDriver(drivers);
    }

    @Override
    public Connection getConnection() throws SQLException {
        try {
            return database.connect(driver);
        } catch (SQLException e) {
            throw new SQLException(database.hideSecrets(String.valueOf(e.getMessage())), e.getSQLState());
        }
    }

    @Override
    public Connection getConnection(String user, String password) throws SQLException {
        throw new SQLFeatureNotSupportedException();
    }

    @Override
    public @Nullable PrintWriter getLogWriter() {
        return null;
    }

    @Override
    public void setLogWriter(PrintWriter writer) throws SQLException {
        throw new SQLFeatureNotSupportedException();
    }

    @Override
    public int getLoginTimeout() {
        return 0;
    }

    @Override
    public void setLoginTimeout(int seconds) throws SQLException {
        throw new SQLFeatureNotSupportedException();
    }

    @Override
    public Logger getParentLogger() throws SQLFeatureNotSupportedException {
        throw new SQLFeatureNotSupportedException();
    }

    @Override
    public <T> T unwrap(Class<T> type) throws SQLException {
        throw new SQLFeatureNotSupportedException();
    }

    @Override
    public boolean isWrapperFor(Class<?> type) {
        return false;
    }
}

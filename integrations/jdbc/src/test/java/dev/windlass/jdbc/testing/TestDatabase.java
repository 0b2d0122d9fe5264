package dev.windlass.jdbc.testing;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;

/** An empty schema in a real database server. */
public interface TestDatabase {
    /** The servers that Windlass's tables are tested on. */
    enum Server {
        POSTGRESQL,
        MARIADB;

        public TestDatabase createDatabase() {
            return this == POSTGRESQL ? new TestPostgres() : new TestMariaDb();
        }
    }

    String url();

    DataSource dataSource();

    /** A connection that is not in auto-commit mode. */
    default Connection begin() throws SQLException {
        Connection connection = dataSource().getConnection();
        connection.setAutoCommit(false);
        return connection;
    }

    default void execute(String sql) {
        try (Connection connection = dataSource().getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The first column of each row. */
    default List<String> column(String query) {
        try (Connection connection = dataSource().getConnection();
                Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(query)) {
            List<String> values = new ArrayList<>();
            while (row.next()) {
                values.add(row.getString(1));
            }
            return values;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}

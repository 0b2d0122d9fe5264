package dev.windlass.jdbc.testing;

import dev.windlass.fixtures.LocalPostgres;
import dev.windlass.fixtures.Prerequisites;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.postgresql.ds.PGSimpleDataSource;

/** A schema of its own in one real PostgreSQL, which is started on first use. Where none is installed, the test is skipped. */
public final class TestPostgres implements TestDatabase {
    public static final String USER = LocalPostgres.USER;
    public static final String PASSWORD = LocalPostgres.PASSWORD;

    private static final AtomicInteger SCHEMAS = new AtomicInteger();
    private static LocalPostgres server;

    private final String url;

    public TestPostgres() {
        String schema = "test" + SCHEMAS.incrementAndGet();
        url = "jdbc:postgresql://127.0.0.1:" + port() + "/postgres?currentSchema=" + schema;
        execute("create schema " + schema);
    }

    @Override
    public String url() {
        return url;
    }

    @Override
    public DataSource dataSource() {
        return dataSource(url);
    }

    public static DataSource dataSource(String url) {
        PGSimpleDataSource source = new PGSimpleDataSource();
        source.setUrl(url);
        source.setUser(USER);
        source.setPassword(PASSWORD);
        return source;
    }

    private static synchronized int port() {
        if (server == null) {
            if (!LocalPostgres.isInstalled()) {
                throw Prerequisites.createMissingToolException(LocalPostgres.NOT_INSTALLED_MESSAGE);
            }
            server = LocalPostgres.start("fsync=off");
        }
        return server.port();
    }
}

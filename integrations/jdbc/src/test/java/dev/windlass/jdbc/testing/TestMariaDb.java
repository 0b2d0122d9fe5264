package dev.windlass.jdbc.testing;

import static java.time.Duration.ofMinutes;
import static org.awaitility.Awaitility.await;

import dev.windlass.fixtures.Prerequisites;
import dev.windlass.localredis.Loopback;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.mariadb.jdbc.MariaDbDataSource;

/** A database of its own in one real MariaDB, which is started on first use, and has no accounts or time zone tables. */
public final class TestMariaDb implements TestDatabase {
    /** Stops the server and deletes its files when standard input closes, which it does however this JVM ends. */
    private static final String SCRIPT = """
            data=$(mktemp -d)
            "$1" --no-defaults --user="$(id -un)" --datadir="$data" --socket="$data/socket" --log-error="$data/log" \
                --bind-address=127.0.0.1 --port="$2" --skip-grant-tables --innodb-log-file-size=16M --innodb-flush-log-at-trx-commit=0 &
            cat > /dev/null
            kill -9 $!; wait; rm -rf "$data"
            """;

    private static final AtomicInteger DATABASE_COUNT = new AtomicInteger();
    private static Process server;
    private static int port;

    private final String url;

    public TestMariaDb() {
        String name = "test" + DATABASE_COUNT.incrementAndGet();
        int serverPort = startServerOnce();
        await("MariaDB to start")
                .atMost(ofMinutes(1))
                .pollDelay(Duration.ZERO)
                .ignoreExceptions()
                .untilAsserted(() -> {
                    try (Connection connection = DriverManager.getConnection(formatUrl(serverPort, ""));
                            Statement statement = connection.createStatement()) {
                        statement.execute("create database " + name);
                    }
                });
        url = formatUrl(serverPort, name);
    }

    @Override
    public String url() {
        return url;
    }

    @Override
    public DataSource dataSource() {
        try {
            return new MariaDbDataSource(url);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private static String formatUrl(int serverPort, String database) {
        return "jdbc:mariadb://127.0.0.1:" + serverPort + "/" + database + "?sslMode=disable";
    }

    private static synchronized int startServerOnce() {
        if (server == null) {
            String program = Prerequisites.requireProgram("mariadbd").toString();
            port = Loopback.freePort();
            try {
                server = new ProcessBuilder("sh", "-c", SCRIPT, "sh", program, Integer.toString(port))
                        .redirectErrorStream(true)
                        .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                        .start();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return port;
    }
}

package dev.windlass.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.windlass.Windlass;
import dev.windlass.jdbc.testing.TestPostgres;
import dev.windlass.job.NewJob;
import dev.windlass.json.JsonText;
import dev.windlass.localredis.TestRedis;
import dev.windlass.testing.Namespace;
import dev.windlass.worker.Worker;
import dev.windlass.worker.WorkerBuilder;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A job's whole way, with the process halted at each step. There are three transactions: the producer's, the relay's and
 * the handler's. Whatever is cut short in one is cut short before its commit or after it.
 */
class CrashTest {
    private static final int HALTED = 137;

    @RegisterExtension
    final Namespace namespace = new Namespace();

    @ParameterizedTest(name = "halted {1} the commit of transaction {0}")
    @CsvSource({"1,before,0", "1,after,1", "2,before,1", "2,after,1", "3,before,1", "3,after,1"})
    void anOrderIsChargedOnceIfAndOnlyIfItWasPlaced(int transaction, String when, int placed) throws Exception {
        TestPostgres postgres = new TestPostgres();
        postgres.execute("create table orders (id int); create table charges (id int)");
        DataSource database = postgres.dataSource();
        Outbox.createTable(database);
        Inbox.createTable(database);
        Process shop = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-cp",
                        System.getProperty("java.class.path"),
                        CrashTest.class.getName(),
                        postgres.url(),
                        TestRedis.url(),
                        namespace.name(),
                        when + transaction)
                .redirectErrorStream(true)
                .start();
        namespace.closeLater(shop::destroyForcibly);
        String output = new String(shop.getInputStream().readAllBytes(), UTF_8);
        assertThat(shop.waitFor()).as(output).isEqualTo(HALTED);

        // Nothing runs for far longer than the idempotency window.
        namespace.clock().advance(ofDays(400));
        Windlass windlass = namespace.connectOnClock();
        windlass.queues().runMaintenance("charge");
        namespace.closeLater(Outbox.of(windlass).startRelay(database));
        await().atMost(ofMinutes(1))
                .until(() -> postgres.column("select id from windlass_outbox").isEmpty());
        namespace.clock().advance(ofMinutes(1));
        namespace.closeLater(charging(windlass, database).start());
        await().atMost(ofMinutes(1))
                .until(() -> windlass.queues().get("charge").totals().succeeded() == placed);

        assertThat(windlass.queues().get("charge").totals().enqueued()).isEqualTo(placed);
        assertThat(postgres.column("select id from orders")).hasSize(placed);
        assertThat(postgres.column("select id from charges")).hasSize(placed);
    }

    private static WorkerBuilder charging(Windlass windlass, DataSource database) {
        Inbox inbox = Inbox.of(windlass);
        return Worker.on(windlass)
                .handle(
                        "charge",
                        JsonText.class,
                        (order, attempt) -> inbox.once(database, attempt, connection -> insert(connection, "charges")));
    }

    private static void insert(Connection connection, String table) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute("insert into " + table + " values (1)");
        }
    }

    /** The process that is halted. */
    public static void main(String[] args) throws Exception {
        DataSource database = haltingAt(args[3], TestPostgres.dataSource(args[0]));
        Clock clock = new Namespace().clock();
        Windlass windlass =
                Windlass.connect(args[1], o -> o.namespace(args[2]).clock(clock).timeout(ofSeconds(30)));
        Transactions.run(database, connection -> {
            insert(connection, "orders");
            return Outbox.of(windlass).enqueue(connection, NewJob.of("charge", JsonText.parse("1")));
        });
        new Forwarding(windlass, database, new OutboxTable(args[2])).forwardBatch();
        charging(windlass, database).run();
    }

    private static DataSource haltingAt(String step, DataSource real) {
        AtomicInteger commits = new AtomicInteger();
        ClassLoader loader = CrashTest.class.getClassLoader();
        return (DataSource) Proxy.newProxyInstance(loader, new Class<?>[] {DataSource.class}, (source, get, none) -> {
            Connection connection = real.getConnection();
            return Proxy.newProxyInstance(loader, new Class<?>[] {Connection.class}, (proxy, method, arguments) -> {
                int commit = method.getName().equals("commit") ? commits.incrementAndGet() : 0;
                haltIf(step.equals("before" + commit));
                Object result = method.invoke(connection, arguments);
                haltIf(step.equals("after" + commit));
                return result;
            });
        });
    }

    private static void haltIf(boolean now) {
        if (now) {
            Runtime.getRuntime().halt(HALTED);
        }
    }
}

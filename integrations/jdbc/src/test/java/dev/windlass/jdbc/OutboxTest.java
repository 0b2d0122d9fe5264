package dev.windlass.jdbc;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.windlass.Windlass;
import dev.windlass.error.TooLargeException;
import dev.windlass.flow.Flow;
import dev.windlass.internal.redis.RedisKeys;
import dev.windlass.internal.store.job.DeduplicatingEnqueuer;
import dev.windlass.jdbc.testing.TestDatabase;
import dev.windlass.job.Job;
import dev.windlass.job.JobFilter;
import dev.windlass.job.JobInfo;
import dev.windlass.job.JobOptions;
import dev.windlass.job.JobQueue;
import dev.windlass.job.JobState;
import dev.windlass.job.NewJob;
import dev.windlass.job.OnDuplicate;
import dev.windlass.job.Origin;
import dev.windlass.job.Signal;
import dev.windlass.json.JsonText;
import dev.windlass.localredis.LocalRedis;
import dev.windlass.localredis.TestRedis;
import dev.windlass.queue.QueueSettings;
import dev.windlass.retry.Backoff;
import dev.windlass.testing.HandWorker;
import dev.windlass.testing.Namespace;
import dev.windlass.trace.OpenTelemetryTracing;
import dev.windlass.trace.Tracing;
import dev.windlass.worker.Worker;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.TraceFlags;
import io.opentelemetry.api.trace.TraceState;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.Scope;
import io.opentelemetry.context.propagation.ContextPropagators;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@EnumSource(TestDatabase.Server.class)
class OutboxTest {
    @JobQueue("receipts")
    record Receipt(long order) implements Job {}

    @JobQueue("receipts")
    record Notify(Set<String> to) implements Job {
        public boolean isUrgent() {
            return true;
        }
    }

    @RegisterExtension
    final Namespace namespace = new Namespace();

    private final TestDatabase database;
    private final Windlass windlass = namespace.connectOnClock();
    private final Outbox outbox = Outbox.of(windlass);

    OutboxTest(TestDatabase.Server server) {
        database = server.createDatabase();
    }

    @BeforeEach
    void createTable() throws SQLException {
        Outbox.createTable(database.dataSource());
    }

    @Test
    void aJobExistsOnlyIfItsTransactionCommits() throws SQLException {
        try (Connection connection = database.begin()) {
            outbox.enqueue(connection, new Receipt(1));
            connection.rollback();
            String id = outbox.enqueue(connection, new Receipt(2));
            forward();
            assertThat(windlass.queues().names()).isEmpty();

            connection.commit();
            forward();
            assertThat(windlass.jobs().get(id).state()).isEqualTo(JobState.WAITING);
        }
        assertThat(waiting("receipts")).containsExactly("{\"order\":2}");
        assertThat(database.column("select id from windlass_outbox")).isEmpty();
    }

    @Test
    void aBadJobIsRefusedAtOnceAndLeavesTheTransactionUsable() throws SQLException {
        try (Connection connection = database.begin()) {
            assertThatThrownBy(() -> outbox.enqueue(connection, NewJob.of("big", "x".repeat(1 << 20))))
                    .isInstanceOf(TooLargeException.class);
            assertThatThrownBy(
                            () -> outbox.enqueue(connection, new Receipt(1), o -> o.onDuplicate(OnDuplicate.REPLACE)))
                    .hasMessageContaining("needs a uniqueKey");
            outbox.enqueue(connection, new Receipt(2));
            connection.commit();
        }
        assertThat(database.column("select payload from windlass_outbox")).containsExactly("{\"order\":2}");
    }

    @Test
    void thePayloadAndEveryOptionSurvive() throws SQLException {
        JsonText payload = JsonText.parse("{\"z\": 9223372036854775807, \"a\":[1.10, {}, \"\\u0000😀\"]}");
        Origin origin = Origin.NONE
                .event("paid")
                .tick("nightly", OffsetDateTime.parse("2030-01-01T03:00+03:00"))
                .trace("00-" + "a".repeat(32) + "-" + "b".repeat(16) + "-01", "k=v");
        JobOptions most = JobOptions.NONE
                .idempotencyKey("k\0😀")
                .uniqueKey("u")
                .onDuplicate(OnDuplicate.REPLACE)
                .priority(-7)
                .group("g")
                .expiresIn(ofHours(9))
                .maxAttempts(3)
                .origin(origin);
        for (JobOptions options : List.of(
                most.delay(ofMillis(90_001))
                        .backoff(Backoff.of(ofSeconds(1), ofHours(1)))
                        .noTimeout(),
                most.runAt(Instant.parse("2031-01-01T00:00:00.123Z"))
                        .backoff(Backoff.exponential(ofSeconds(1), 1.5, ofHours(1)))
                        .timeout(ofSeconds(7)))) {
            NewJob job = new NewJob("full", payload, options);
            assertThat(OutboxRow.of(job, windlass.runtime()).toJob()).isEqualTo(job);
        }

        String id = commit(new NewJob("full", payload, most)).get(0);
        forward();
        JobInfo stored = windlass.jobs().get(id);
        assertThat(stored.payload()).isEqualTo(payload);
        assertThat(stored.idempotencyKey()).isEqualTo("k\0😀");
        assertThat(stored.priority()).isEqualTo(-7);
    }

    @Test
    void aDelayAndAnExpiryCountFromTheEnqueue() throws SQLException {
        List<String> ids = commit(
                new Receipt(1).with(o -> o.delay(ofHours(3))),
                new Receipt(2).with(o -> o.delay(ofHours(1))),
                new Receipt(3).with(o -> o.expiresIn(ofHours(1))),
                new Receipt(4).with(o -> o.delay(ofHours(1)).expiresIn(ofHours(2))));
        database.execute("update windlass_outbox set enqueued_at = enqueued_at - interval '2' hour");
        forward();

        Instant now = namespace.clock().instant();
        assertThat(windlass.jobs().get(ids.get(0)).runAt()).isBetween(now.plus(ofMinutes(57)), now.plus(ofHours(1)));
        assertThat(new HandWorker(windlass, "receipts").claim(10))
                .extracting(job -> job.id().toString())
                .containsExactly(ids.get(1), ids.get(3));
        assertThat(windlass.jobs().get(ids.get(2)).reason()).isEqualTo("expired");
    }

    @Test
    void anIdempotencyKeyMeansWhatItDoesWithoutTheOutbox() throws SQLException {
        NewJob job = new Receipt(1).with(o -> o.idempotencyKey("order-1").delay(ofHours(1)));
        windlass.enqueue(job);
        List<String> ids = commit(job, new Receipt(2).with(o -> o.idempotencyKey("order-1")), job);
        forward();
        assertThat(enqueued("receipts")).isEqualTo(1);
        assertThat(refused()).singleElement().satisfies(refused -> {
            assertThat(refused.jobId()).isEqualTo(ids.get(1));
            assertThat(refused.reason()).contains("other content");
        });

        namespace.clock().advance(ofHours(25));
        commit(job);
        forward();
        namespace.clock().advance(ofHours(25));
        assertThat(windlass.enqueue(job).duplicate()).isFalse();
        assertThat(enqueued("receipts")).isEqualTo(3);
    }

    @Test
    void aRefusedOrDamagedRowStaysAndBlocksNothing() throws SQLException {
        windlass.queues().apply("receipts", QueueSettings.NONE.groupOrdered(true), null);
        List<String> ids =
                commit(new Receipt(1), new Receipt(2).with(o -> o.priority(1)), new Receipt(3), new Receipt(4));
        database.execute("update windlass_outbox set payload = '{' where job_id = '" + ids.get(2) + "'");
        forward();
        assertThat(waiting("receipts")).containsExactly("{\"order\":1}", "{\"order\":4}");
        assertThat(refused()).extracting(Outbox.Refused::jobId).containsExactly(ids.get(1), ids.get(2));

        database.execute("update windlass_outbox set refused = null, options = '{}', payload = '7'");
        forward();
        assertThat(enqueued("receipts")).isEqualTo(4);
    }

    @Test
    void aFullQueueKeepsItsOrderAndHoldsUpNoOther() throws SQLException {
        windlass.queues().apply("full", QueueSettings.NONE.maxWaiting(1), null);
        commit(IntStream.range(0, 600).mapToObj(i -> NewJob.of("full", i)).toArray(Job[]::new));
        commit(new Receipt(1));
        Relay relay = namespace.closeLater(outbox.startRelay(database.dataSource()));
        await().atMost(ofMinutes(1)).until(() -> windlass.queues().names().contains("receipts"));
        assertThat(relay.health().problems()).singleElement().asString().contains("maxWaiting");

        windlass.queues().update("full", QueueSettings.NONE.maxWaiting(1000));
        await().atMost(ofMinutes(1))
                .until(() -> enqueued("full") == 600 && relay.health().ready());
        assertThat(waiting("full"))
                .isEqualTo(IntStream.range(0, 600).mapToObj(Integer::toString).toList());
    }

    @Test
    void severalRelaysForwardEachJobOnceAndAGroupInOrder() throws SQLException {
        for (int i = 0; i < 4; i++) {
            namespace.closeLater(Outbox.of(namespace.connectOnClock()).startRelay(database.dataSource()));
        }
        List<String> ids = new ArrayList<>();
        for (int batch = 0; batch < 12; batch++) {
            ids.addAll(commit(IntStream.range(0, 100)
                    .mapToObj(i -> new Receipt(i).with(o -> o.group("g")))
                    .toArray(Job[]::new)));
        }
        await().atMost(ofMinutes(1))
                .until(() -> database.column("select id from windlass_outbox").isEmpty());

        assertThat(enqueued("receipts")).isEqualTo(ids.size());
        HandWorker worker = new HandWorker(windlass, "receipts");
        assertThat(Stream.generate(() -> worker.claim(500))
                        .takeWhile(jobs -> !jobs.isEmpty())
                        .flatMap(List::stream)
                        .map(job -> job.id().toString()))
                .containsExactlyElementsOf(ids);
    }

    @Test
    void jobsWaitWhileRedisIsAwayAndLeaveNothingThereOnceSettled() throws SQLException {
        LocalRedis redis = namespace.closeLater(LocalRedis.builder().start());
        redis.stop();
        Windlass client =
                namespace.connect(redis.url(), o -> o.timeout(ofSeconds(1)).clock(namespace.clock()));
        commit(new Receipt(1));
        Relay relay = namespace.closeLater(Outbox.of(client).startRelay(database.dataSource()));
        await().atMost(ofMinutes(1)).until(() -> !relay.health().ready());

        redis.restart();
        await().atMost(ofMinutes(1))
                .until(() -> database.column("select id from windlass_outbox").isEmpty());
        String marks = RedisKeys.key(namespace.name(), "receipts", "keys");
        assertThat(redis.command("HLEN", marks)).isEqualTo("1");
        await().atMost(ofMinutes(1)).ignoreExceptions().until(() -> {
            namespace.clock().advance(DeduplicatingEnqueuer.SETTLED_FOR);
            client.queues().runMaintenance("receipts");
            return redis.command("HLEN", marks).equals("0");
        });
    }

    @Test
    void takesOverTheLockOfAFrozenRelay() throws SQLException {
        commit(new Receipt(1));
        try (Connection frozen = database.begin()) {
            assertThat(TableDialect.of(frozen).tryLock(frozen, OutboxTable.NAME, namespace.name(), ofMillis(300)))
                    .isTrue();
            namespace.closeLater(outbox.startRelay(database.dataSource()));
            await().atMost(ofMinutes(1))
                    .until(() ->
                            database.column("select id from windlass_outbox").isEmpty());
            assertThatThrownBy(() -> Statements.execute(frozen, "select 1")).isInstanceOf(SQLException.class);
        }
    }

    @Test
    void aJobJoinsTheTraceOfItsTransaction() throws SQLException {
        Tracing tracing = new OpenTelemetryTracing(
                OpenTelemetry.propagating(ContextPropagators.create(W3CTraceContextPropagator.getInstance())));
        Windlass traced = namespace.connect(TestRedis.url(), o -> o.tracing(tracing));
        SpanContext request =
                SpanContext.create("a".repeat(32), "b".repeat(16), TraceFlags.getSampled(), TraceState.getDefault());
        try (Scope current = Span.wrap(request).makeCurrent();
                Connection connection = database.dataSource().getConnection()) {
            Outbox.of(traced).enqueue(connection, new Receipt(1));
        }
        forward();
        assertThat(new HandWorker(windlass, "receipts")
                        .claim(1)
                        .get(0)
                        .options()
                        .origin()
                        .traceparent())
                .contains(request.getTraceId());
    }

    @Test
    void largeJobsGoInSeveralRounds() throws SQLException {
        commit(IntStream.range(0, 4)
                .mapToObj(i -> NewJob.of("big", "x".repeat(700_000)))
                .toArray(Job[]::new));
        forwarding().forwardBatch();
        assertThat(enqueued("big")).isEqualTo(2);
        forward();
        assertThat(enqueued("big")).isEqualTo(4);
    }

    @Test
    void aRelayTakesOnlyItsOwnNamespace() throws SQLException {
        commit(new Receipt(1));
        database.execute("update windlass_outbox set namespace = 'other'");
        forward();
        assertThat(database.column("select id from windlass_outbox")).hasSize(1);
    }

    @Test
    void deliversASignalOnceToAJobOfTheSameTransaction() throws SQLException {
        String id;
        try (Connection connection = database.begin()) {
            id = outbox.enqueue(connection, new Receipt(1), o -> o.uniqueKey("order-1"));
            outbox.signal(connection, id, Signal.of("paid", 10));
            outbox.signalByUniqueKey(connection, "receipts", "order-1", Signal.of("shipped", "today"));
            connection.commit();
        }
        database.execute(
                "create table resent as select namespace, queue, job_id, payload, options from windlass_outbox order by id");

        forward();
        database.execute(
                "insert into windlass_outbox (namespace, queue, job_id, payload, options) select * from resent");
        forward();

        assertThat(database.column("select refused from windlass_outbox")).isEmpty();
        assertThat(windlass.workflows().get(id).signals())
                .map(signal -> signal.name() + " " + signal.value())
                .containsExactly("paid 10", "shipped \"today\"");
    }

    @Test
    void refusesASignalForAJobThatHasEnded() throws SQLException {
        String id = windlass.enqueue(new Receipt(1)).id();
        windlass.jobs().cancel(id);
        try (Connection connection = database.dataSource().getConnection()) {
            outbox.signal(connection, id, Signal.of("paid", 10));
        }
        commit(new Receipt(2));

        forward();

        assertThat(refused()).map(Outbox.Refused::jobId).containsExactly(id);
        assertThat(waiting("receipts")).containsExactly("{\"order\":2}");
    }

    @Test
    void forwardsAFlowThatThenRuns() throws SQLException {
        Windlass client = namespace.connect();
        String id = commit(Flow.of("order")
                        .add("first", new Receipt(1))
                        .add("second", new Receipt(2), Flow.after("first")))
                .getFirst();
        namespace.closeLater(Outbox.of(client).startRelay(database.dataSource()));
        await().atMost(ofMinutes(1)).until(() -> client.queues().names().contains(Flow.QUEUE));
        namespace.closeLater(
                Worker.on(client).handle(Receipt.class, (_, _) -> {}).start());

        assertThat(client.jobs().await(id, ofMinutes(1)).orElseThrow().state()).isEqualTo(JobState.SUCCEEDED);
        assertThat(client.queues().get("receipts").totals().succeeded()).isEqualTo(2);
    }

    @Test
    void restoresTheSessionOfAPooledConnection() throws SQLException {
        try (Connection pooled = database.dataSource().getConnection()) {
            String query = TableDialect.of(pooled) == TableDialect.MYSQL
                    ? "select @@wait_timeout"
                    : "show idle_in_transaction_session_timeout";
            List<String> before = Statements.query(pooled, query, List.of(), row -> row.getString(1));

            new Forwarding(windlass, createSingleConnectionPool(pooled), new OutboxTable(namespace.name()))
                    .forwardBatch();

            assertThat(Statements.query(pooled, query, List.of(), row -> row.getString(1)))
                    .isEqualTo(before);
            commit(new Receipt(1));
            forward();
            assertThat(enqueued("receipts")).isEqualTo(1);
        }
    }

    @Test
    void forwardsCommittedRowsPastAnOpenTransaction() throws SQLException {
        commit(new Receipt(1));
        try (Connection open = database.begin()) {
            outbox.enqueue(open, new Receipt(2));
            commit(new Receipt(3));
            forward();
            assertThat(waiting("receipts")).containsExactly("{\"order\":1}", "{\"order\":3}");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void dropsARepeatOfAJobThatTheFormat1ReleaseEncodedDifferently(boolean format1RowIsFirst) throws SQLException {
        NewJob job = new Notify(new LinkedHashSet<>(List.of("b", "a"))).with(o -> o.idempotencyKey("k"));
        if (!format1RowIsFirst) {
            commit(job);
        }
        database.execute("""
                insert into windlass_outbox (namespace, queue, job_id, payload, options)
                values ('%s', 'receipts', 'receipts_4fQx9KmT02aZr7Bc', '{"to":["b","a"],"urgent":true}', '{"idempotencyKey":"k"}')
                """.formatted(namespace.name()));
        commit(job);
        String otherId =
                commit(new Notify(Set.of("c")).with(o -> o.idempotencyKey("k"))).getFirst();

        forward();

        assertThat(refused()).map(Outbox.Refused::jobId).containsExactly(otherId);
        assertThat(enqueued("receipts")).isEqualTo(1);
    }

    @Test
    void keepsEncryptedRowsInOrderUntilARelayHasTheKey() throws SQLException {
        Windlass encrypting = namespace.connect(
                TestRedis.url(), o -> o.clock(namespace.clock()).encryptionKeys("k1:AAECAwQFBgcICQoLDA0ODw=="));
        try (Connection connection = database.dataSource().getConnection()) {
            Outbox.of(encrypting).enqueue(connection, new Receipt(1));
        }
        commit(new Receipt(2));

        Forwarding withoutKey = forwarding();
        withoutKey.forwardBatch();
        assertThat(withoutKey.health().problems()).singleElement().asString().contains("encrypted with key \"k1\"");
        new Forwarding(encrypting, database.dataSource(), new OutboxTable(namespace.name())).forwardBatch();

        assertThat(encrypting.jobs().stream(JobFilter.ANY))
                .map(job -> job.payload().text())
                .containsExactly("{\"order\":1}", "{\"order\":2}");
    }

    @Test
    void encryptsTheReasonOfARefusal() throws SQLException {
        Windlass encrypting = namespace.connect(TestRedis.url(), o -> o.encryptionKeys("k1:AAECAwQFBgcICQoLDA0ODw=="));
        try (Connection connection = database.dataSource().getConnection()) {
            Outbox.of(encrypting).signalByUniqueKey(connection, "receipts", "ada@example.com", Signal.of("paid", 1));

            new Forwarding(encrypting, database.dataSource(), new OutboxTable(namespace.name())).forwardBatch();

            assertThat(Outbox.of(encrypting).refused(connection).getFirst().reason())
                    .contains("ada@example.com");
            assertThat(database.column("select refused from windlass_outbox").getFirst())
                    .doesNotContain("ada@example.com");
        }
    }

    private static DataSource createSingleConnectionPool(Connection connection) {
        ClassLoader loader = OutboxTest.class.getClassLoader();
        Object unclosable = Proxy.newProxyInstance(
                loader,
                new Class<?>[] {Connection.class},
                (_, method, arguments) ->
                        method.getName().equals("close") ? null : method.invoke(connection, arguments));
        return (DataSource) Proxy.newProxyInstance(loader, new Class<?>[] {DataSource.class}, (_, _, _) -> unclosable);
    }

    private List<String> commit(Job... jobs) throws SQLException {
        try (Connection connection = database.begin()) {
            List<String> ids = new ArrayList<>();
            for (Job job : jobs) {
                ids.add(outbox.enqueue(connection, job));
            }
            connection.commit();
            return ids;
        }
    }

    private Forwarding forwarding() {
        return new Forwarding(windlass, database.dataSource(), new OutboxTable(namespace.name()));
    }

    private void forward() throws SQLException {
        Forwarding forwarding = forwarding();
        for (boolean more = true; more; ) {
            more = forwarding.forwardBatch();
        }
    }

    private List<Outbox.Refused> refused() throws SQLException {
        try (Connection connection = database.begin()) {
            return outbox.refused(connection);
        }
    }

    private long enqueued(String queue) {
        return windlass.queues().get(queue).totals().enqueued();
    }

    private List<String> waiting(String queue) {
        return windlass.jobs().stream(JobFilter.ANY.queue(queue).state(JobState.WAITING))
                .map(job -> job.payload().text())
                .toList();
    }
}

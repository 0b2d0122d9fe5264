package dev.windlass.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.windlass.Windlass;
import dev.windlass.api.ApiOptions;
import dev.windlass.api.ApiServer;
import dev.windlass.cli.config.Config;
import dev.windlass.cron.Cron;
import dev.windlass.event.Subscription;
import dev.windlass.flow.Flow;
import dev.windlass.health.Health;
import dev.windlass.internal.json.Json;
import dev.windlass.internal.payload.IdempotencyDigest;
import dev.windlass.internal.util.Ids;
import dev.windlass.jdbc.Outbox;
import dev.windlass.jdbc.RunLog;
import dev.windlass.jdbc.testing.TestPostgres;
import dev.windlass.job.Bulk;
import dev.windlass.job.JobFilter;
import dev.windlass.job.JobState;
import dev.windlass.job.NewJob;
import dev.windlass.job.Signal;
import dev.windlass.json.JsonText;
import dev.windlass.localredis.LocalRedis;
import dev.windlass.queue.QueueSettings;
import dev.windlass.retry.Backoff;
import dev.windlass.retry.RetryPolicy;
import dev.windlass.spi.scheduler.ChannelLock;
import dev.windlass.testing.Namespace;
import dev.windlass.worker.Worker;
import dev.windlass.worker.handler.Attempt;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/**
 * Uses every feature that stores a user's value, and searches the SQL tables and Redis's append-only file, which has every write,
 * even of data that is soon deleted. The run without a key shows that the search finds each value.
 */
class PlaintextTest {
    private static final String PREFIX = "secret-";

    @RegisterExtension
    final Namespace namespace = new Namespace();

    private final TestPostgres postgres = new TestPostgres();
    private final Set<String> secrets = ConcurrentHashMap.newKeySet();
    private final StringBuilder stored = new StringBuilder();
    private Windlass windlass;

    @ParameterizedTest(name = "encrypted: {0}")
    @ValueSource(booleans = {true, false})
    void storesPlaintextOnlyWithoutAKey(boolean encrypted, @TempDir Path directory) throws Exception {
        try (LocalRedis redis = LocalRedis.builder()
                        .directory(directory)
                        .option("appendonly", "yes")
                        .start();
                Windlass client = namespace.connect(
                        redis.url(),
                        options -> encrypted ? options.encryptionKeys("k1:AAECAwQFBgcICQoLDA0ODw==") : options)) {
            windlass = client;
            useEveryFeature(directory);
            redis.stop();
            readFiles(directory);
        }

        if (encrypted) {
            assertThat(secrets).noneMatch(secret -> stored.indexOf(secret) >= 0);
        } else {
            assertThat(secrets).allMatch(secret -> stored.indexOf(secret) >= 0);
        }
    }

    private void useEveryFeature(Path directory) throws Exception {
        Stream.of("parent", "echo", "pulled")
                .forEach(queue -> windlass.queues()
                        .update(queue, QueueSettings.NONE.runLog(true).onDead("echo")));
        String parentId = enqueueThroughOutbox();
        try (Worker _ = Worker.on(windlass)
                .handle("parent", JsonText.class, (_, attempt) -> runParent(attempt))
                .handle("echo", JsonText.class, (_, attempt) -> attempt.result(createSecret("result")))
                .start()) {
            awaitState(parentId, JobState.DEAD);
            useProducers();
            usePullApiAndSqs();
        }
        useOperations();
        writeRunLog(directory);
    }

    private String enqueueThroughOutbox() throws Exception {
        Outbox.createTable(postgres.dataSource());
        Outbox outbox = Outbox.of(windlass);
        try (Connection connection = postgres.dataSource().getConnection()) {
            NewJob job = NewJob.of("parent", createSecret("outbox-payload"))
                    .with(o -> o.idempotencyKey(createSecret("key")).uniqueKey(createSecret("unique-key")));
            secrets.add(IdempotencyDigest.digest(Json.bytes(job.payload()), job.options()));
            String id = outbox.enqueue(connection, job);
            outbox.signal(connection, id, Signal.of("approval", createSecret("signal")));
            readTable("windlass_outbox");
            namespace.closeLater(outbox.startRelay(postgres.dataSource()));
            await().atMost(ofMinutes(1))
                    .until(() ->
                            postgres.column("select id from windlass_outbox").isEmpty());
            return id;
        }
    }

    private void runParent(Attempt attempt) throws Exception {
        attempt.step("step", String.class, () -> createSecret("step"));
        attempt.checkpoint(createSecret("checkpoint"));
        attempt.progress(createSecret("progress"));
        attempt.log(createSecret("log"));
        attempt.awaitSignal("approval", String.class);
        attempt.compensate("undo", NewJob.of("echo", createSecret("compensation")));
        attempt.spawn("child", NewJob.of("echo", createSecret("child"))).join();
        attempt.spawnAll("batch", createBatch("batch-child")).join();
        try {
            attempt.step("failing", new RetryPolicy(2, Backoff.of(ofMillis(1))), () -> {
                throw new IOException(createSecret("step-error"));
            });
        } catch (Exception _) {
            throw attempt.giveUp(createSecret("cause"));
        }
    }

    private void useProducers() {
        windlass.enqueueAll(createBatch("packed"));
        windlass.subscriptions().declare(new Subscription("order.paid", List.of("echo"), null));
        windlass.publish("order.paid", createSecret("event"));
        String payload = createSecret("schedule");
        secrets.add(Ids.digest(Json.bytes(payload)));
        secrets.add(IdempotencyDigest.digestPayload(Json.bytes(payload)));
        windlass.schedule("nightly", Cron.of("0 3 * * *"), NewJob.of("echo", payload));
        windlass.schedules().trigger("nightly");
        Flow flow = Flow.of("flow")
                .add("first", NewJob.of("echo", createSecret("node")))
                .addOpenBatch("more", "echo")
                .add("last", NewJob.of("echo", Map.of()), Flow.after("first").resultsField("inputs"));
        String flowId = windlass.enqueue(flow).id();
        windlass.flows().addJobs(flowId, "more", createBatch("added"), "request-1");
        windlass.flows().closeBatch(flowId, "more");
        awaitState(flowId, JobState.SUCCEEDED);
    }

    private void usePullApiAndSqs() throws Exception {
        var metrics = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        try (ApiServer api =
                ApiServer.start(windlass, new ApiOptions("127.0.0.1", 0, "", List.of(), () -> Health.GOOD, metrics))) {
            Map<String, String> attribute = Map.of("DataType", "String", "StringValue", createSecret("attribute"));
            post(
                    api,
                    "/000000000000/pulled",
                    Map.of("MessageBody", createSecret("message"), "MessageAttributes", Map.of("a", attribute)),
                    "X-Amz-Target",
                    "AmazonSQS.SendMessage");
            String token = post(api, "/v1/queues/pulled/claims", Map.of())
                    .at("/items/0/token")
                    .asString();
            post(
                    api,
                    "/v1/reports",
                    List.of(
                            Map.of("token", token, "action", "step", "name", "a", "value", createSecret("pull-step")),
                            Map.of("token", token, "action", "checkpoint", "value", createSecret("pull-checkpoint")),
                            Map.of("token", token, "action", "progress", "value", createSecret("pull-progress")),
                            Map.of("token", token, "action", "log", "value", createSecret("pull-log")),
                            Map.of(
                                    "token",
                                    token,
                                    "action",
                                    "giveUp",
                                    "error",
                                    createSecret("pull-error"),
                                    "stackTrace",
                                    createSecret("trace"))));
        }
    }

    private void useOperations() {
        ChannelLock alerts = windlass.runtime().createSchedulerStore().createChannelLock("channel");
        alerts.acquire(ofMinutes(1));
        alerts.saveState(Json.bytes(windlass.checks().findings()), ofMinutes(1));
        secrets.add(Ids.digest(createSecret("cause")));
        String deadId = windlass.dlq().stream(JobFilter.ANY.queue("pulled"))
                .findFirst()
                .orElseThrow()
                .id();
        windlass.dlq().replay(deadId, createSecret("replayed"));
        windlass.jobs().cancel(JobFilter.ANY.contains(createSecret("replayed")), Bulk.NOW);
    }

    private void writeRunLog(Path directory) throws IOException {
        Path file = Files.writeString(
                directory.resolve("windlass.yaml"),
                "runLog: {url: \"%s\", user: %s, password: %s}"
                        .formatted(postgres.url(), TestPostgres.USER, TestPostgres.PASSWORD));
        var database = Config.load(file, Map.of())
                .runLog()
                .orElseThrow()
                .createDataSource(getClass().getClassLoader());
        try (var _ = RunLog.of(windlass).startWriterAndCreateTable(database)) {
            await().atMost(ofMinutes(1))
                    .ignoreExceptions()
                    .until(() -> postgres.column("select distinct queue from windlass_run_log")
                                    .size()
                            == 3);
        }
        readTable("windlass_run_log");
    }

    private String createSecret(String name) {
        secrets.add(PREFIX + name);
        return PREFIX + name;
    }

    private List<NewJob> createBatch(String name) {
        return Stream.generate(() -> NewJob.of("echo", createSecret(name)))
                .limit(3)
                .toList();
    }

    private void awaitState(String id, JobState state) {
        assertThat(windlass.jobs().await(id, ofMinutes(1)).orElseThrow().state())
                .isEqualTo(state);
    }

    private static JsonNode post(ApiServer api, String path, Object body, String... headers) throws Exception {
        var request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + api.port() + path))
                .POST(HttpRequest.BodyPublishers.ofString(Json.text(body)));
        try (HttpClient http =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()) {
            HttpResponse<String> response = http.send(
                    (headers.length == 0 ? request : request.headers(headers)).build(),
                    HttpResponse.BodyHandlers.ofString(UTF_8));
            assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
            return Json.tree(response.body());
        }
    }

    private void readTable(String table) {
        postgres.column("select row_to_json(t)::text from " + table + " t").forEach(stored::append);
    }

    private void readFiles(Path directory) throws IOException {
        try (Stream<Path> files = Files.walk(directory)) {
            for (Path file :
                    files.filter(path -> path.toString().endsWith(".aof")).toList()) {
                stored.append(Files.readString(file, ISO_8859_1));
            }
        }
    }
}

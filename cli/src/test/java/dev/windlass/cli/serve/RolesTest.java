package dev.windlass.cli.serve;

import static dev.windlass.cli.serve.RoleProcess.PATIENCE;
import static dev.windlass.cli.serve.RoleProcess.get;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.windlass.Windlass;
import dev.windlass.cli.Cli;
import dev.windlass.internal.json.Json;
import dev.windlass.job.JobState;
import dev.windlass.job.NewJob;
import dev.windlass.localredis.LocalRedis;
import dev.windlass.localredis.Loopback;
import dev.windlass.queue.QueueSettings;
import dev.windlass.testing.Namespace;
import dev.windlass.worker.WorkerPlugin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class RolesTest {
    private static final String PLUGIN = """
            import dev.windlass.Windlass;
            import dev.windlass.worker.*;

            public class Shouting implements WorkerPlugin {
                public void register(WorkerBuilder worker, Windlass windlass) {
                    worker.handle("shout", String.class, (text, attempt) -> {
                        org.slf4j.LoggerFactory.getLogger("shop").info("shouting");
                        attempt.result(text.toUpperCase());
                    }, options -> options.settings(settings -> settings.maxAttempts(2).maxRunning(9)));
                }

                public static class MySqlDriver extends org.postgresql.Driver {
                    public boolean acceptsURL(String url) { return url.startsWith("jdbc:mysql:"); }
                }
            }
            """;

    private static final String FILE = """
            owner: shop
            queues:
              shout: {maxAttempts: 4}
              words:
                command: [/bin/sh, -c, 'echo "$@" $A $B', sh, 010, no, 1.10, null]
                env: {A: 03:00, B: "${WORD}"}
              slow:
                command: [/bin/sh, -c, 'echo $$ > $$; mv $$ "started-$(cat)"; until [ -e go ]; do sleep 0.05; done']
                concurrency: 2
              purge:
                sql: {url: "jdbc:mysql://127.0.0.1/shop", statements: delete from sessions}
              elsewhere:
                http: {url: "${UNSET}"}
            subscriptions:
              user.created: [words]
            """;

    @RegisterExtension
    final Namespace namespace = new Namespace();

    @TempDir
    Path dir;

    @Test
    void aNewcomerRunsAJobWatchesOneDieFindsItAndReplaysIt() throws Exception {
        int port = Loopback.freePort();
        Cli cli = Cli.BARE.env("WINDLASS_REDIS", "redis://127.0.0.1:" + port);
        RoleProcess dev = start(cli, "dev", "--port", "0");
        String url = dev.awaitOutput("ready at (\\S+)\n");

        JsonNode hello = curlFromTheReadme(url, "hello");
        JsonNode flaky = curlFromTheReadme(url, "flaky");
        String id = flaky.get("id").asString();

        assertThat(hello.at("/result/hello/name").asString()).isEqualTo("Ada");
        assertThat(flaky.get("attempts")).hasSize(3);
        assertThat(cli.ok("dlq", "list").out()).contains(id);
        cli.ok("dlq", "replay", id, "--payload", "{\"fail\": false}");
        dev.awaitOutput("(" + id + " succeeded)");

        dev.signal("INT");
        assertThat(dev.awaitExit()).isZero();
        assertThat(dev.output()).contains("failed attempt 1 of 3", "dlq list").doesNotContain("ERROR");
        assertThat(LocalRedis.answers("127.0.0.1", port)).isFalse();
        assertThat(dir.resolve(".windlass/appendonlydir")).isNotEmptyDirectory();
    }

    private static JsonNode curlFromTheReadme(String url, String queue) throws IOException {
        String command = Files.readAllLines(Path.of("../README.md")).stream()
                .filter(line -> line.startsWith("curl ") && line.contains("/" + queue + "/"))
                .findFirst()
                .orElseThrow()
                .replace("curl ", "curl -q -s --noproxy '*' ")
                .replace("http://127.0.0.1:8080", url)
                .replaceFirst("wait=\\w+", "wait=60s");
        return Json.tree(
                new ProcessBuilder("sh", "-c", command).start().getInputStream().readAllBytes());
    }

    @Test
    void aWorkerRunsItsFileAndItsPluginsAndASignalToItsGroupCostsNoAttempt() throws Exception {
        Windlass windlass = namespace.connect();
        buildPlugin();
        Files.writeString(dir.resolve("windlass.yaml"), FILE);
        Cli cli = Cli.on(namespace).env("WORD", "007").env("WINDLASS_LOG_FORMAT", "json");
        RoleProcess worker = start(
                cli,
                "worker --config windlass.yaml --plugins plugins --queues shout,words,slow,purge --health-port 0"
                        .split(" "));
        String health = "http://127.0.0.1:" + worker.awaitOutput("on port (\\d+)\"") + "/health/";
        await().atMost(PATIENCE).until(() -> get(health + "readiness").statusCode() == 200);

        String shout = windlass.enqueue(NewJob.of("shout", "hi")).id();
        String words = windlass.publish("user.created", 1).get(0).id();
        assertThat(windlass.jobs().awaitResult(shout, String.class, PATIENCE)).isEqualTo("HI");
        assertThat(windlass.jobs().awaitResult(words, String.class, PATIENCE))
                .isEqualTo("010 no 1.10 null 03:00 007\n");
        assertThat(windlass.queues().get("shout").settings())
                .isEqualTo(QueueSettings.NONE.maxAttempts(4).maxRunning(9));
        assertThat(windlass.queues().names()).contains("purge").doesNotContain("elsewhere");
        assertThat(worker.output().lines().map(Json::tree))
                .anyMatch(line -> line.path("jobId").asString().equals(shout)
                        && line.path("queue").asString().equals("shout"));

        String spared = windlass.enqueue(NewJob.of("slow", 1)).id();
        String signalled = windlass.enqueue(NewJob.of("slow", 2)).id();
        commandOf(1);
        ProcessHandle second = commandOf(2);
        worker.signal("TERM");
        await().atMost(PATIENCE).until(() -> get(health + "readiness").body().contains("draining"));
        second.destroy();
        await().atMost(PATIENCE).until(() -> windlass.jobs().get(signalled).state() != JobState.RUNNING);
        assertThat(get(health + "liveness").statusCode()).isEqualTo(200);
        Files.createFile(dir.resolve("go"));

        assertThat(worker.awaitExit()).isZero();
        assertThat(windlass.jobs().get(spared).state()).isEqualTo(JobState.SUCCEEDED);
        assertThat(windlass.queues().get("slow").totals().failedAttempts()).isZero();
    }

    @Test
    void aKilledWorkerTakesItsCommandsWithIt() throws Exception {
        Files.writeString(dir.resolve("windlass.yaml"), FILE);
        namespace.connect().enqueue(NewJob.of("slow", 1));
        RoleProcess worker = start(Cli.on(namespace), "worker", "--config", "windlass.yaml", "--queues", "slow");
        ProcessHandle command = commandOf(1);
        await().atMost(PATIENCE)
                .until(() -> command.parent()
                                .orElseThrow()
                                .children()
                                .filter(child ->
                                        child.info().command().orElse("").endsWith("sh"))
                                .count()
                        == 2);

        worker.signal("KILL");

        await().atMost(PATIENCE).until(() -> command.info().command().isEmpty());
    }

    @Test
    void aSchedulerDeclaresAndFiresWhenRedisAnswersAndAgainWhenItHasLostItsData() throws Exception {
        int port = Loopback.freePort();
        Files.writeString(dir.resolve("windlass.yaml"), "schedules: {often: {queue: tick, every: 200ms}}");
        Cli cli = Cli.on(namespace)
                .env("WINDLASS_REDIS", "redis://127.0.0.1:" + port)
                .env("WINDLASS_CONFIG", "windlass.yaml");
        RoleProcess scheduler = start(cli, "scheduler");
        scheduler.awaitOutput("(Work starts when it answers)");

        LocalRedis redis = namespace.closeLater(LocalRedis.builder().port(port).start());

        Windlass windlass = namespace.connect(redis.url(), options -> options);
        Callable<Boolean> fired = () -> windlass.queues().list().stream()
                .anyMatch(queue -> queue.counts().waiting() > 0);
        await().atMost(PATIENCE).until(fired);

        redis.restart();

        scheduler.awaitOutput("(Redis has lost 1 declared schedules)");
        await().atMost(PATIENCE).until(fired);
        scheduler.signal("TERM");
        assertThat(scheduler.awaitExit()).isZero();
    }

    private RoleProcess start(Cli cli, String... args) throws IOException {
        return namespace.closeLater(new RoleProcess(dir, cli.environment(), args));
    }

    private ProcessHandle commandOf(int payload) throws IOException {
        Path started = dir.resolve("started-" + payload);
        await().atMost(PATIENCE).until(() -> Files.exists(started));
        return ProcessHandle.of(Long.parseLong(Files.readString(started).strip()))
                .orElseThrow();
    }

    private void buildPlugin() throws IOException {
        Path classes = dir.resolve("classes");
        Files.writeString(
                Files.createDirectories(classes.resolve("META-INF/services")).resolve(WorkerPlugin.class.getName()),
                "Shouting\n");
        Files.writeString(classes.resolve("META-INF/services/java.sql.Driver"), "Shouting$MySqlDriver\n");
        Path source = Files.writeString(dir.resolve("Shouting.java"), PLUGIN);
        Path jar = Files.createDirectory(dir.resolve("plugins")).resolve("shouting.jar");
        tool(
                "javac",
                "-proc:none",
                "-cp",
                System.getProperty("java.class.path"),
                "-d",
                classes.toString(),
                source.toString());
        tool("jar", "cf", jar.toString(), "-C", classes.toString(), ".");
    }

    private static void tool(String name, String... args) {
        assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, args))
                .isZero();
    }
}

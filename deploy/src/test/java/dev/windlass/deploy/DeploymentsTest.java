package dev.windlass.deploy;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.windlass.Windlass;
import dev.windlass.internal.json.Durations;
import dev.windlass.internal.json.Json;
import dev.windlass.localredis.LocalRedis;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class DeploymentsTest {
    private static final String API = "http://127.0.0.1:8080";
    private static final String TOKEN = UUID.randomUUID().toString().replace("-", "");
    private static final String BEARER = "Authorization: Bearer " + TOKEN;

    @TempDir
    Path root;

    @Test
    void composeRunsAJobAndItsRedisKeepsItThroughAKill() throws Exception {
        Compose compose = new Compose(Map.of("REDIS_PASSWORD", TOKEN, "WINDLASS_TOKENS", "admin:" + TOKEN));
        try (Machine machine = new Machine(root, compose.redis())) {
            machine.createAotCache();
            machine.start(compose.install(machine));

            assertThat(machine.role("scheduler")).hasSize(2);
            String id = checkTheSamples(machine);
            machine.stop();

            machine.redis.kill();
            machine.redis.restart();
            try (Windlass windlass = Windlass.connect("redis://:" + TOKEN + "@127.0.0.1:" + machine.redis.port())) {
                assertThat(windlass.jobs().get(id).queue()).isEqualTo("echo");
            }
        }
    }

    @Test
    void kubernetesRunsAJobAndOneOfThePlugInImage() throws Exception {
        try (Machine machine = new Machine(root, LocalRedis.builder())) {
            buildPlugIn(machine);
            Map<String, String> secret = Map.of("redis", machine.redis.url(), "tokens", "admin:" + TOKEN);
            machine.start(Kubernetes.install(machine, Image.of("Dockerfile", "plugin/Dockerfile"), secret));

            checkTheSamples(machine);
            assertThat(finish(machine, "greet", "{\"name\": \"Ada\"}")
                            .get("result")
                            .asString())
                    .isEqualTo("Hello, Ada");
            machine.stop();
        }
    }

    @Test
    void systemdRunsAJobAndShowsEveryMetricThatTheAlertsAndKedaAskFor() throws Exception {
        HttpServer channel = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        channel.createContext("/", exchange -> exchange.sendResponseHeaders(200, -1));
        channel.start();
        try (Machine machine = new Machine(root, LocalRedis.builder())) {
            String file = Files.readString(Path.of("compose/windlass.yaml")) + """
                    alerts: [webhook: '${CHANNEL}']
                    hooks: {code: {verify: github, secret: '${HOOK_SECRET}', queue: echo}}
                    """;
            machine.copy(Files.writeString(root.resolve("file"), file), "/etc/windlass/windlass.yaml");
            machine.start(Systemd.read(Map.of(
                    "/etc/windlass/windlass.env", List.of("WINDLASS_REDIS=" + machine.redis.url()),
                    "/etc/windlass/api.env", List.of("WINDLASS_TOKENS=admin:" + TOKEN, "HOOK_SECRET=" + TOKEN),
                    "/etc/windlass/scheduler.env",
                            List.of("CHANNEL=http://127.0.0.1:"
                                    + channel.getAddress().getPort()))));

            checkTheSamples(machine);
            // The schedulers' metrics must do for KEDA, since scraping them needs no token.
            String scheduler = scrape(machine, "scheduler", 8082);
            assertThat(Selectors.unmatched(
                            Yaml.read("kubernetes/keda/scaled-object.yaml").findValuesAsString("query"), scheduler))
                    .isEmpty();
            String all = scheduler + scrape(machine, "api", 8080) + scrape(machine, "worker", 8081);
            assertThat(Selectors.unmatched(Yaml.read("prometheus/alerts.yaml").findValuesAsString("expr"), all))
                    .isEmpty();
            assertThat(Selectors.unmatched(
                            List.of("windlass_queue_job > windlass_queue_jobs{state=~\"dead|gone\"}"), all))
                    .hasSize(2);
            machine.stop();
        } finally {
            channel.stop(0);
        }
    }

    /** Checks what every deployment does with the sample file, and returns the id of a job that it has run. */
    private static String checkTheSamples(Machine machine) throws Exception {
        Machine.Running api = machine.role("api").get(0);
        assertThat(api.run("curl", "-sS", API + "/v1/queues")).contains("\"status\":401");
        assertThat(api.run("curl", "-fsS", "-H", BEARER, API + "/v1/schedules")).contains("every-minute");
        JsonNode job = finish(machine, "echo", "43");
        assertThat(job.get("result").asInt()).isEqualTo(43);

        String file = machine.local("/etc/windlass/windlass.yaml");
        Duration grace =
                Durations.parse("", Yaml.read(file).at("/worker/shutdownGrace").asString());
        assertThat(machine.role("worker").get(0).service.stopPeriod()).isGreaterThanOrEqualTo(grace.plusSeconds(15));
        assertThat(api.service.stopPeriod())
                .isGreaterThanOrEqualTo(ofSeconds(20).plusSeconds(15));
        return job.get("id").asString();
    }

    private static JsonNode finish(Machine machine, String queue, String payload) throws Exception {
        String url = API + "/v1/queues/" + queue + "/jobs?wait=1m";
        return Json.tree(machine.role("api")
                .get(0)
                .run("curl", "-fsS", "-H", BEARER, url, "-d", "{\"payload\": " + payload + "}"));
    }

    private static String scrape(Machine machine, String role, int port) throws Exception {
        return machine.role(role).get(0).run("curl", "-fsS", "-H", BEARER, "http://127.0.0.1:" + port + "/prometheus");
    }

    private static void buildPlugIn(Machine machine) throws IOException {
        Path context = Path.of("plugin");
        try (Stream<Path> files = Files.walk(context)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                machine.copy(file, "/src/" + context.relativize(file));
            }
        }
        Image image = Image.of("plugin/Dockerfile");
        for (List<String> run : image.all("RUN")) {
            String[] arguments = run.stream().skip(1).map(machine::local).toArray(String[]::new);
            assertThat(ToolProvider.findFirst(run.get(0)).orElseThrow().run(System.out, System.err, arguments))
                    .isZero();
        }
        for (List<String> copy : image.all("COPY")) {
            if (copy.get(0).equals("--from=build")) {
                machine.copy(Path.of(machine.local(copy.get(1))), copy.get(2));
            }
        }
    }
}

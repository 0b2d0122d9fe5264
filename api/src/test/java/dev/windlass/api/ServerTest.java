package dev.windlass.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windlass.api.TestApi.Answer;
import dev.windlass.api.server.ServerLimits;
import dev.windlass.error.ConflictException;
import dev.windlass.error.InvalidInputException;
import dev.windlass.health.Health;
import dev.windlass.localredis.FaultyProxy;
import dev.windlass.localredis.TestRedis;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;

class ServerTest {
    private static void start(String host, int port, String tokens) {
        PrometheusMeterRegistry metrics = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        ApiServer.start(
                        Servers.OPEN.windlass,
                        new ApiOptions(host, port, tokens, List.of(), () -> Health.GOOD, metrics))
                .close();
    }

    @Test
    void badOptionsAreRefusedInWords() {
        assertThatThrownBy(() -> start("0.0.0.0", 0, " "))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("set WINDLASS_TOKENS");
        assertThatThrownBy(() -> start("127.0.0.1", 0, "root:x")).hasMessageContaining("entry 1");
        assertThatThrownBy(() -> start("127.0.0.1", Servers.OPEN.server.port(), ""))
                .isInstanceOf(ConflictException.class)
                .hasMessageContaining("cannot listen on 127.0.0.1:" + Servers.OPEN.server.port());
    }

    @Test
    void closingAnswersTheRequestsInFlightAndStraySettingsAreIgnored() throws IOException {
        System.setProperty("micronaut.server.context-path", "/elsewhere");
        try (TestApi api = new TestApi("");
                Socket idle = api.open("");
                Socket sending = api.open("POST /v1/queues/q/jobs HTTP/1.1\r\nContent-Length: 1000\r\n\r\n{")) {
            CompletableFuture<Answer> waiting = api.sendAsync("POST", "/v1/queues/q/jobs?wait=5m", "{}");
            Awaitility.await().atMost(ofSeconds(30)).until(() -> api.gauge("held") == 3);

            CompletableFuture<Void> closed =
                    CompletableFuture.runAsync(api.server::close, task -> new Thread(task).start());

            waiting.join().is(202);
            assertThat(idle.getInputStream().read()).isEqualTo(-1);
            sending.getOutputStream().write((" ".repeat(998) + "}").getBytes(UTF_8));
            assertThat(new String(sending.getInputStream().readAllBytes(), UTF_8))
                    .startsWith("HTTP/1.1 202")
                    .contains("connection: close");
            closed.join();
            assertThat(api.windlass.queues().get("q").counts().waiting()).isEqualTo(2);
        } finally {
            System.clearProperty("micronaut.server.context-path");
        }
    }

    @Test
    void troubleWithRedisIsUnavailabilityAndSaysWhatMayHaveBeenStored() {
        URI direct = URI.create(TestRedis.url());
        try (FaultyProxy redis = new FaultyProxy(direct.getHost(), direct.getPort());
                TestApi api = new TestApi(redis.url(), ofSeconds(1), ServerLimits.standard(), "")) {
            Awaitility.await()
                    .atMost(ofSeconds(30))
                    .until(() -> api.post("/v1/queues/q/jobs", "{}").status() == 202);

            redis.blackHole(true);
            CompletableFuture<Answer> readiness = api.sendAsync("GET", "/health/readiness", "");
            CompletableFuture<Answer> queues = api.sendAsync("GET", "/v1/queues", "");
            Answer unknown = api.post("/v1/queues/q/jobs", "{}").isProblem(503, "the outcome is unknown");

            assertThat(unknown.at("/outcomeUnknown")).isEqualTo("true");
            assertThat(unknown.at("/ids/0")).startsWith("q_");
            assertThat(queues.join().is(503).header("retry-after")).isEqualTo("1");
            assertThat(readiness.join().is(503).at("/status")).isEqualTo("DOWN");
            api.get("/health/liveness").is(200);
            api.health.set(Health.notLive("a handler is stuck"));
            assertThat(api.get("/health/liveness").is(503).text()).contains("a handler is stuck");
        }
    }

    @Test
    void theHealthServerServesOnlyHealthAndMetrics() {
        PrometheusMeterRegistry metrics = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        metrics.counter("sample").increment();
        try (HealthServer server =
                HealthServer.start(0, () -> Health.GOOD, () -> Health.notReady("no Redis"), metrics)) {
            Function<String, Answer> get =
                    path -> TestApi.send(server.port(), "GET", path, "").join();

            assertThat(get.apply("/health/liveness").is(200).text())
                    .isEqualTo(Servers.OPEN.get("/health/liveness").text());
            assertThat(get.apply("/health/readiness").is(503).at("/problems/0")).isEqualTo("no Redis");
            assertThat(get.apply("/prometheus").is(200).text()).contains("sample_total 1.0");
            get.apply("/v1/queues").isProblem(404, "only");
            TestApi.send(server.port(), "POST", "/prometheus", "").join().isProblem(405, "GET");
            assertThatThrownBy(() -> HealthServer.start(server.port(), () -> Health.GOOD, () -> Health.GOOD, metrics))
                    .isInstanceOf(ConflictException.class);
        }
    }
}

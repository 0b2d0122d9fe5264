package dev.windlass.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.Windlass;
import dev.windlass.api.server.ServerLimits;
import dev.windlass.api.webhook.Webhook;
import dev.windlass.health.Health;
import dev.windlass.internal.json.Json;
import dev.windlass.internal.util.Ids;
import dev.windlass.job.JobState;
import dev.windlass.job.NewJob;
import dev.windlass.json.JsonText;
import dev.windlass.localredis.TestRedis;
import dev.windlass.testing.HandWorker;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import tools.jackson.databind.JsonNode;

/** A server on a free port with a namespace of its own, and a client for it. Starting one is slow, so tests share them. */
public final class TestApi implements AutoCloseable {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    /** One reply. */
    public record Answer(int status, HttpHeaders headers, String text) {
        public JsonNode json() {
            return Json.tree(text);
        }

        /** The value at a JSON pointer, as text. */
        public String at(String pointer) {
            JsonNode value = json().at(pointer);
            return value.isNull() ? "null" : value.asString();
        }

        /** One member of each of the list's items. */
        public List<String> each(String name) {
            List<String> values = new ArrayList<>();
            json().get("items").forEach(item -> values.add(item.path(name).asString()));
            return values;
        }

        public String header(String name) {
            return headers.firstValue(name).orElse(null);
        }

        public Answer is(int expected) {
            assertThat(status).as(text).isEqualTo(expected);
            return this;
        }

        public Answer isProblem(int expected, String detail) {
            is(expected);
            assertThat(header("content-type")).isEqualTo("application/problem+json");
            assertThat(json().get("status").asInt()).isEqualTo(expected);
            assertThat(at("/title")).isNotEmpty();
            assertThat(at("/detail")).contains(detail);
            return this;
        }

        public Answer isProblem(int expected, String field, String detail) {
            assertThat(isProblem(expected, detail).at("/field")).isEqualTo(field);
            return this;
        }
    }

    public final Windlass windlass;
    public final ApiServer server;
    public final AtomicReference<Health> health = new AtomicReference<>(Health.GOOD);
    public final PrometheusMeterRegistry metrics = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

    public TestApi(String tokens, Webhook... hooks) {
        this(TestRedis.url(), ofSeconds(30), ServerLimits.standard(), tokens, hooks);
    }

    public TestApi(String redis, Duration timeout, ServerLimits limits, String tokens, Webhook... hooks) {
        this(
                Windlass.connect(
                        redis, options -> options.namespace("api-" + Ids.next()).timeout(timeout)),
                limits,
                "",
                tokens,
                hooks);
    }

    /** Takes ownership of {@code windlass}. */
    public TestApi(Windlass windlass, ServerLimits limits, String basePath, String tokens, Webhook... hooks) {
        this.windlass = windlass;
        server = ApiServer.start(
                windlass,
                new ApiOptions("127.0.0.1", 0, basePath, tokens, List.of(hooks), health::get, metrics),
                limits);
    }

    /** A name that no other test of a shared server uses. */
    public static String fresh(String prefix) {
        return prefix + "-" + Ids.next();
    }

    public Answer get(String path, String... headers) {
        return send("GET", path, "", headers);
    }

    public Answer post(String path, String body, String... headers) {
        return send("POST", path, body, headers);
    }

    public Answer send(String method, String path, String body, String... headers) {
        return sendAsync(method, path, body, headers).join();
    }

    public CompletableFuture<Answer> sendAsync(String method, String path, String body, String... headers) {
        return send(server.port(), method, path, body, headers).thenApply(answer -> {
            assertThat(OpenApiValidator.findViolations(method, path, answer))
                    .as("%s %s", method, path)
                    .isEmpty();
            return answer;
        });
    }

    public static CompletableFuture<Answer> send(int port, String method, String path, String body, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                .method(method, HttpRequest.BodyPublishers.ofString(body));
        if (headers.length > 0) {
            request.headers(headers);
        }
        return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .thenApply(reply -> new Answer(reply.statusCode(), reply.headers(), reply.body()));
    }

    /** A connection on which the text has been sent as it is. */
    public Socket open(String text) throws IOException {
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.port());
        socket.setSoTimeout(60_000);
        socket.getOutputStream().write(text.getBytes(UTF_8));
        return socket;
    }

    /** All that the server sends in answer to the text, until it closes the connection. */
    public String raw(String text) throws IOException {
        try (Socket socket = open(text)) {
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }

    public String enqueue(String queue, String payload) {
        return windlass.enqueue(NewJob.of(queue, JsonText.parse(payload))).id();
    }

    /** Makes a job and sends it to the dead-letter queue. */
    public String dead(String queue, String error) {
        String id = enqueue(queue, "1");
        HandWorker worker = new HandWorker(windlass, queue);
        worker.giveUp(worker.claim(1), error);
        return id;
    }

    public JobState state(String id) {
        return windlass.jobs().get(id).state();
    }

    public double gauge(String name) {
        return metrics.get("windlass.http." + name).gauge().value();
    }

    @Override
    public void close() {
        server.close();
        windlass.close();
    }
}

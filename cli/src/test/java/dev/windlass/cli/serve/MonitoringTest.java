package dev.windlass.cli.serve;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import dev.windlass.Windlass;
import dev.windlass.cli.Cli;
import dev.windlass.job.NewJob;
import dev.windlass.job.Origin;
import dev.windlass.testing.Namespace;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class MonitoringTest {
    private static final String TRACE = "00-" + "a".repeat(32) + "-" + "b".repeat(16) + "-01";

    @RegisterExtension
    final Namespace namespace = new Namespace();

    @Test
    void aJobThatDiesShowsInTheTraceTheAlertsAndEveryMetricThatTheManualNames(@TempDir Path dir) throws Exception {
        CompletableFuture<String> trace = new CompletableFuture<>();
        CompletableFuture<String> alert = new CompletableFuture<>();
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/job", exchange -> {
            trace.complete(exchange.getRequestHeaders().getFirst("traceparent"));
            exchange.sendResponseHeaders(422, -1);
        });
        server.createContext("/alert", exchange -> {
            alert.complete(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            exchange.sendResponseHeaders(200, -1);
        });
        server.start();
        namespace.closeLater(() -> server.stop(0));
        Files.writeString(dir.resolve("windlass.yaml"), """
                queues:
                  mail:
                    http: {url: "${HOST}/job"}
                alerts:
                  - webhook: ${HOST}/alert
                hooks:
                  code: {verify: github, secret: a-secret-for-this-test-only, queue: mail}
                """);
        Windlass windlass = namespace.connect();
        windlass.enqueue(NewJob.of("mail", 1), options -> options.origin(Origin.NONE.trace(TRACE, null)));
        Map<String, String> environment = new HashMap<>(Cli.on(namespace).environment());
        environment.put("HOST", "http://127.0.0.1:" + server.getAddress().getPort());

        RoleProcess dev = namespace.closeLater(
                new RoleProcess(dir, environment, "dev", "--config", "windlass.yaml", "--port", "0"));
        String url = dev.awaitOutput("ready at (\\S+)");

        await().atMost(RoleProcess.PATIENCE).until(alert::isDone);
        assertThat(trace).isCompletedWithValue(TRACE);
        assertThat(alert.join()).contains("WARNING dead-jobs: queue mail");
        windlass.enqueue(NewJob.of("fresh", 1));
        String metrics = RoleProcess.get(url + "/prometheus").body();
        assertThat(metrics)
                .contains("windlass_queue_jobs{queue=\"fresh\",state=\"waiting\"} 1.0")
                .contains("windlass_worker_attempts_total{outcome=\"failed\",queue=\"mail\"} 1.0");
        assertThat(Pattern.compile("`(windlass_\\w+)`")
                        .matcher(Files.readString(Path.of("../docs/monitoring.md")))
                        .results())
                .hasSizeGreaterThan(15)
                .allSatisfy(name -> assertThat(metrics).contains("# TYPE " + name.group(1) + " "));
    }
}

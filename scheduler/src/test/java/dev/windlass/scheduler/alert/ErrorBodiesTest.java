package dev.windlass.scheduler.alert;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.sun.net.httpserver.HttpServer;
import dev.windlass.check.Finding;
import dev.windlass.check.Severity;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ErrorBodiesTest {
    private static final Finding FINDING =
            new Finding("id", Finding.Kind.DEAD_JOBS, Severity.WARNING, "mail", "mail", null, null, "Dead.", "Fix.");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            slack | 200 | ok                                      |
            slack | 410 | channel_is_archived                     | it answered HTTP 410: channel_is_archived
            slack | 404 | no page at /s3cret                      | it answered HTTP 404; check its URL
            teams | 200 | 1                                       |
            teams | 400 | {"error": {"code": "WorkflowDisabled"}} | it answered HTTP 400: WorkflowDisabled
            teams | 200 | Webhook message delivery failed with error: Microsoft Teams endpoint returned HTTP error 429 with ContextId 1 | it answered HTTP 200: delivery failed with HTTP error 429
            """)
    void reportsTheErrorCodeOfAChatService(String service, int status, String body, String expectedError)
            throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                exchange.sendResponseHeaders(status, 0);
                exchange.getResponseBody().write(body.getBytes(UTF_8));
            }
        });
        server.start();
        try {
            URI url = URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/s3cret");
            Channel channel = service.equals("slack") ? Channel.slack(url) : Channel.teams(url);

            Throwable failure = catchThrowable(() -> channel.send(
                    AlertMessage.of("m1", "shop", new Alert(Alert.State.NEW, Instant.EPOCH, null, FINDING))));

            assertThat(failure == null ? null : failure.getMessage()).isEqualTo(expectedError);
        } finally {
            server.stop(0);
        }
    }
}

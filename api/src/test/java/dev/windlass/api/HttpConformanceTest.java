package dev.windlass.api;

import static java.time.temporal.ChronoUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.windlass.api.TestApi.Answer;
import dev.windlass.api.server.ServerLimits;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.List;
import org.junit.jupiter.api.Test;

class HttpConformanceTest {
    private final TestApi api = Servers.OPEN;

    private String sendGet(String target, String host) throws IOException {
        return api.raw("GET " + target + " HTTP/1.1\r\nHost: " + host + "\r\nConnection: close\r\n\r\n");
    }

    @Test
    void everyKindOfResponseHasADateHeader() {
        List<Answer> responses = List.of(
                api.get("/health/liveness"),
                api.post("/v1/queues/" + TestApi.fresh("dated") + "/jobs", "{}"),
                Servers.GUARDED.get("/v1/queues").is(401));

        assertThat(responses).extracting(response -> response.header("date")).allSatisfy(date -> {
            assertThat(date).matches("\\w{3}, \\d{2} \\w{3} \\d{4} [\\d:]{8} GMT");
            assertThat(DateTimeFormatter.RFC_1123_DATE_TIME.parse(date, Instant::from))
                    .isCloseTo(Instant.now(), within(2, MINUTES));
        });
    }

    @Test
    void acceptsAnAbsoluteTarget() throws IOException {
        assertThat(sendGet("HTTP://localhost:80/v1/queues?limit=1", "localhost"))
                .startsWith("HTTP/1.1 200");
        assertThat(sendGet("http://localhost/v1/queues?limit=x", "localhost")).startsWith("HTTP/1.1 400");
    }

    @Test
    void theHostOfAnAbsoluteTargetReplacesTheHeader() throws IOException {
        assertThat(sendGet("http://localhost/v1/queues", "jobs.example")).startsWith("HTTP/1.1 200");
        assertThat(sendGet("http://jobs.example/v1/queues", "localhost")).startsWith("HTTP/1.1 403");
    }

    @Test
    void anAbsoluteTargetNeedsAToken() throws IOException {
        assertThat(Servers.GUARDED.raw("GET http://localhost/v1/queues HTTP/1.1\r\nConnection: close\r\n\r\n"))
                .startsWith("HTTP/1.1 401");
    }

    @Test
    void accepts32KiBOfHeaders() {
        api.get("/v1/queues", "Cookie", "sso=" + "x".repeat(32_000)).is(200);
    }

    @Test
    void theIdleTimeoutExceedsThatOfLoadBalancers() {
        assertThat(ServerLimits.standard().idleTimeout()).isGreaterThan(Duration.ofMinutes(10));
    }
}

package dev.windlass.cli.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.Windlass;
import dev.windlass.api.ApiOptions;
import dev.windlass.api.ApiServer;
import dev.windlass.cli.Cli;
import dev.windlass.health.Health;
import dev.windlass.testing.HandWorker;
import dev.windlass.testing.Namespace;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SameAsHttpTest {
    @RegisterExtension
    final Namespace namespace = new Namespace();

    @Test
    void jsonIsWhatTheMatchingCallReturns() throws IOException {
        Cli cli = Cli.on(namespace);
        Windlass windlass = namespace.connect();
        String id = cli.ok("enqueue", "mail", "{\"to\":\n\t\"Zoë 😀\", \"n\": 1.10}")
                .out()
                .strip();
        HandWorker worker = new HandWorker(windlass, "mail");
        worker.giveUp(worker.claim(1), "refused");
        cli.ok("subscriptions", "set", "user.created", "mail");
        cli.ok("schedules", "set", "yearly", "--queue", "mail", "--cron", "@yearly");
        cli.ok("jobs", "cancel", cli.ok("schedules", "trigger", "yearly").out().strip());
        var metrics = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        ApiServer api = namespace.closeLater(
                ApiServer.start(windlass, new ApiOptions("127.0.0.1", 0, "", List.of(), () -> Health.GOOD, metrics)));

        Map<String, String> calls = Map.ofEntries(
                Map.entry("jobs show " + id, "jobs/" + id),
                Map.entry("jobs list --queue mail --limit 1", "queues/mail/jobs?limit=1"),
                Map.entry("dlq list --error refused", "dlq?error=refused"),
                Map.entry("dlq summary", "dlq/summary"),
                Map.entry("queues list", "queues"),
                Map.entry("queues show mail", "queues/mail"),
                Map.entry("workers list", "workers"),
                Map.entry("subscriptions list", "subscriptions"),
                Map.entry("schedules list", "schedules"),
                Map.entry("schedules show yearly", "schedules/yearly"),
                Map.entry("schedules runs yearly", "schedules/yearly/runs"),
                Map.entry("audit", "audit"));
        for (Map.Entry<String, String> call : calls.entrySet()) {
            URI uri = URI.create("http://127.0.0.1:" + api.port() + "/v1/" + call.getValue());
            try (InputStream body = uri.toURL().openStream()) {
                assertThat(maskCursor(
                                cli.ok((call.getKey() + " --json").split(" ")).out()))
                        .as(call.getKey())
                        .isEqualTo(maskCursor(new String(body.readAllBytes(), UTF_8)) + "\n");
            }
        }
    }

    /** A cursor holds the time at which its listing started, so it differs between two calls. */
    private static String maskCursor(String json) {
        return json.replaceAll("\"next\":\"[^\"]+\"", "\"next\":\"CURSOR\"");
    }
}

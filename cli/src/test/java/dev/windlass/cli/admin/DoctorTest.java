package dev.windlass.cli.admin;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.windlass.Windlass;
import dev.windlass.check.Finding;
import dev.windlass.cli.Cli;
import dev.windlass.cli.config.Config;
import dev.windlass.job.NewJob;
import dev.windlass.testing.HandWorker;
import dev.windlass.testing.Namespace;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class DoctorTest {
    @RegisterExtension
    final Namespace namespace = new Namespace();

    @TempDir
    Path dir;

    private String file(String yaml) throws IOException {
        return Files.writeString(dir.resolve("windlass.yaml"), yaml).toString();
    }

    @Test
    void theDoctorPassesWithNoticesAndFailsWithAProblemWhoseTextStaysText() {
        Cli cli = Cli.on(namespace);
        assertThat(cli.ok("doctor").out()).contains("NOTICE redis-durability").endsWith("No problems found.\n");

        Windlass windlass = namespace.connect();
        windlass.enqueue(NewJob.of("mail", 1));
        HandWorker worker = new HandWorker(windlass, "mail");
        worker.giveUp(worker.claim(1), "refused\u001b[H");

        assertThat(cli.exits(1, "doctor").out())
                .contains(
                        "WARNING dead-jobs: queue mail",
                        "1 job died of: refused\\u001b[H",
                        "windlass dlq list --queue mail")
                .endsWith("1 problem found.\n");
        assertThat(cli.exits(1, "doctor", "--json").json().at("/items/0/kind").asString())
                .isEqualTo("dead-jobs");
    }

    @Test
    void eachChannelIsTriedAndAFailureShowsNoUrl() throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/good", exchange -> exchange.sendResponseHeaders(200, -1));
        server.start();
        namespace.closeLater(() -> server.stop(0));
        Cli cli = Cli.BARE.env("HOST", "http://127.0.0.1:" + server.getAddress().getPort());
        String file = file("alerts:\n  - slack: ${HOST}/s3cret\n  - slack: ${HOST}/good\n");

        assertThat(cli.exits(1, "alerts", "test", "--config", file).out())
                .isEqualTo("slack: failed: it answered HTTP 404; check its URL\nslack-2: delivered\n");
    }

    @Test
    void aSlipInTheAlertsIsNamedWithItsLine() throws IOException {
        assertThat(Cli.BARE
                        .exits(2, "alerts", "test", "--config", file("alerts:\n  slack: x\n"))
                        .err())
                .contains("expected a list");
        assertThat(Cli.BARE
                        .exits(2, "alerts", "test", "--config", file("alerts:\n"))
                        .err())
                .contains("has no alerts");
        assertThat(Cli.BARE
                        .env("URL", "s3cret")
                        .exits(2, "alerts", "test", "--config", file("\nalerts:\n  - teams: ${URL}\n"))
                        .err())
                .contains("3", "alerts[0].teams: expected an http")
                .doesNotContain("s3cret");
    }

    @Test
    void theManualsFilesAreValidAndItListsEveryKindOfFinding() throws IOException {
        String manual = Files.readString(Path.of("../docs/alerts.md"));
        String yaml = Pattern.compile("(?s)```yaml\n(.*?)```")
                .matcher(manual)
                .results()
                .map(block -> block.group(1))
                .collect(Collectors.joining());
        Map<String, String> environment = new HashMap<>(Map.of("SMTP_PASSWORD", "123456", "PAGER_TOKEN", "t"));
        Stream.of("SLACK", "TEAMS", "PAGER", "PING")
                .forEach(name -> environment.put(name + "_URL", "https://example.com/"));

        Config config = Config.load(Path.of(file(yaml)), environment);

        assertThat(config.alerts())
                .extracting(channel -> channel.name())
                .containsExactly("slack", "teams", "webhook", "email");
        assertThat(config.schedulesWithPings()).hasSize(1);
        assertThat(Finding.Kind.values()).allSatisfy(kind -> assertThat(manual).contains("| `" + kind + "` |"));
    }
}

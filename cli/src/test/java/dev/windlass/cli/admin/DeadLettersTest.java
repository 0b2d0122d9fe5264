package dev.windlass.cli.admin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.Windlass;
import dev.windlass.cli.Cli;
import dev.windlass.internal.json.Json;
import dev.windlass.job.JobFilter;
import dev.windlass.job.NewJob;
import dev.windlass.json.JsonText;
import dev.windlass.queue.Rate;
import dev.windlass.testing.HandWorker;
import dev.windlass.testing.Namespace;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

class DeadLettersTest {
    @RegisterExtension
    final Namespace namespace = new Namespace();

    private final Cli cli = Cli.on(namespace);
    private final Windlass windlass = namespace.connect();

    @Test
    void theSummaryGroupsByCauseAndFiltersAreAnded() {
        String wanted = dead("mail", "\"ada\"", "timeout after 30 s");
        dead("mail", "\"bob\"", "timeout after 31 s");
        dead("mail", "\"ada\"", "refused");
        dead("crm", "\"ada\"", "timeout after 32 s");
        assertThat(cli.ok("dlq", "summary").out().lines().toList().get(1)).matches(" +2  mail +timeout after.*");
        assertThat(cli.ok(
                                "dlq",
                                "list",
                                "--queue",
                                "mail",
                                "--error",
                                "TIMEOUT",
                                "--contains",
                                "\"ada",
                                "--since",
                                "1h",
                                "--json")
                        .json()
                        .findValuesAsString("id"))
                .containsExactly(wanted);
        assertThat(cli.ok("dlq", "list", "--until", "1h").err()).contains("No dead jobs match");
    }

    @Test
    void aListGoesOnFromItsCursor() {
        List<String> ids = List.of(dead("mail", "1", "x"), dead("mail", "2", "x"), dead("mail", "3", "x"));
        JsonNode first = cli.ok("dlq", "list", "--limit", "2", "--json").json();
        JsonNode rest = cli.ok("dlq", "list", "--cursor", first.get("next").asString(), "--json")
                .json();
        assertThat(Stream.of(first, rest).flatMap(page -> page.findValuesAsString("id").stream()))
                .containsExactlyInAnyOrderElementsOf(ids);
    }

    @Test
    void aBulkChangeNeedsAFilterAndSomeoneToSayYes() {
        dead("mail", "1", "x");
        assertThat(cli.exits(2, "dlq", "delete", "--yes").err()).contains("--all");
        assertThat(cli.exits(2, "dlq", "delete", "--queue", "mail", "--error", "", "--yes")
                        .err())
                .contains("--error: is empty");
        assertThat(cli.stdin("y\n").exits(2, "dlq", "delete", "--all").err()).contains("add --yes");
        assertThat(cli.typing("\n").exits(1, "dlq", "delete", "--all").err()).contains("Delete 1 job (all=yes)? [y/N]");
        assertThat(cli.ok("dlq", "delete", "--all", "--dry-run").out()).isEqualTo("Would delete 1 job.\n");
        assertThat(deadCount()).isEqualTo(1);

        assertThat(cli.typing("y\n").ok("dlq", "delete", "--all").out()).isEqualTo("Deleted 1 job.\n");
        assertThat(deadCount()).isZero();
    }

    @Test
    void aPacedReplayShowsProgressAndIsRecorded() {
        IntStream.range(0, 3).forEach(i -> dead("mail", "1", "x"));
        Cli.Result result =
                cli.env("HOSTNAME", "desk").ok("dlq", "replay", "--queue", "mail", "--rate", "2/1s", "--yes", "--json");
        assertThat(result.json().get("changed").asInt()).isEqualTo(3);
        assertThat(result.err()).containsPattern("Replayed \\d of 3 after");
        assertThat(cli.ok("audit").out()).contains("cli " + System.getProperty("user.name") + "@desk", "jobs.replay");
    }

    @Test
    void pacesJobsThatAreNamedByIdAndRecordsOneAuditEntry() {
        String first = dead("mail", "1", "x");
        String second = dead("mail", "2", "x");

        assertThat(cli.ok("dlq", "replay", first, second, first, "--rate", "50/sec")
                        .out())
                .isEqualTo("Replayed 2 jobs.\n");
        assertThat(windlass.jobs().bulk().list())
                .singleElement()
                .hasFieldOrPropertyWithValue("rate", Rate.parse("", "50/1s"));
        assertThat(windlass.audit().latest(10)).hasSize(1);
    }

    @Test
    void jobsAreReplayedByIdAndOneCanGetANewPayload() {
        String first = dead("mail", "1", "x");
        String second = dead("mail", "2", "x");
        cli.exits(2, "dlq", "replay", first, second, "--payload", "3");
        cli.exits(2, "dlq", "replay", first, "--queue", "crm");
        cli.ok("dlq", "replay", first, "--dry-run");
        assertThat(deadCount()).isEqualTo(2);

        assertThat(cli.ok("dlq", "replay", first, "--payload", "3", "--json")
                        .json()
                        .get("payload")
                        .asInt())
                .isEqualTo(3);
        assertThat(cli.exits(1, "dlq", "replay", first, second).out()).startsWith("Replayed 1 job. Skipped 1");
        assertThat(deadCount()).isZero();
    }

    @Test
    void anExportHasAJobOnEachLineWithItsExactPayload() {
        String plain = "{\"b\": 0.123456789012345678901234567890,  \"a\": \"😀\\u00e9\"}";
        String broken = "{\r\n\t\"a\": \"\u2028\"\n}";
        dead("mail", plain, "x");
        dead("crm", broken, "x");
        assertThat(cli.ok("dlq", "export").out().lines()).hasSize(2);
        assertThat(cli.ok("dlq", "export", "--queue", "mail").out()).contains("\"payload\":" + plain + ",");
        JsonNode exported = cli.ok("dlq", "export", "--queue", "crm").json();
        assertThat(exported.get("payload")).isEqualTo(Json.tree(broken));
        assertThat(exported.get("payloadText").asString()).isEqualTo(broken);
    }

    @Test
    void usersTextStaysTextInEveryOutput() {
        String id = dead("mail", "\r[\r\"\u009b2J\u202e\u007f$1\"]", "\u001b]0;title\u0007\nId  forged");
        for (String command : List.of("dlq list", "dlq summary", "dlq show " + id, "jobs list")) {
            for (String line : List.of(command, command + " --json")) {
                assertThat(cli.ok(line.split(" ")).out())
                        .isNotEmpty()
                        .doesNotContainPattern("[\\p{Cc}\u202e&&[^\n]]|\nId  forged");
            }
        }
        assertThat(cli.ok("dlq", "show", id, "--json").json())
                .isEqualTo(Json.tree(Json.bytes(windlass.jobs().get(id))));
    }

    private String dead(String queue, String payload, String error) {
        String id = windlass.enqueue(NewJob.of(queue, JsonText.parse(payload))).id();
        HandWorker worker = new HandWorker(windlass, queue);
        worker.giveUp(worker.claim(1), error);
        return id;
    }

    private long deadCount() {
        return windlass.dlq().stream(JobFilter.ANY).count();
    }
}

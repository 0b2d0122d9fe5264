package dev.windlass.cli.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.windlass.Windlass;
import dev.windlass.cli.Cli;
import dev.windlass.job.JobFilter;
import dev.windlass.job.JobInfo;
import dev.windlass.job.JobState;
import dev.windlass.json.JsonText;
import dev.windlass.queue.QueueInfo;
import dev.windlass.retry.Outcome;
import dev.windlass.testing.HandWorker;
import dev.windlass.testing.Namespace;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class EnqueueTest {
    @RegisterExtension
    final Namespace namespace = new Namespace();

    private final Cli cli = Cli.on(namespace);
    private final Windlass windlass = namespace.connect();

    @Test
    void aJobKeepsItsPayloadAndTakesItsOptionsFromFlags() {
        String payload = "{\"b\": 9223372036854775807, \"a\": \"çğ😀\"}";
        Cli.Result result = cli.ok(
                "enqueue",
                "mail",
                payload,
                "--delay",
                "1h",
                "--priority",
                "-5",
                "--group",
                "42",
                "--unique-key",
                "u",
                "--on-duplicate",
                "replace",
                "--expires-in",
                "1d",
                "--max-attempts",
                "2",
                "--backoff",
                "1s,1m",
                "--timeout",
                "none",
                "--idempotency-key",
                "k");
        JobInfo job = windlass.jobs().get(result.out().strip());
        assertThat(job.payload().text()).isEqualTo(payload);
        assertThat(job)
                .extracting(JobInfo::state, JobInfo::priority, JobInfo::group, JobInfo::uniqueKey)
                .containsExactly(JobState.SCHEDULED, -5, "42", "u");
        assertThat(result.err()).contains("no worker has ever served");
    }

    @Test
    void badInputNamesItsFlagAndWritesNothing() {
        assertThat(cli.exits(2, "enqueue", "mail", "{to: ada}").err()).contains("payload: not valid JSON", "quotes");
        assertThat(cli.exits(2, "enqueue", "mail", "--expires-in", "10").err())
                .contains("--expires-in: expected a duration");
        assertThat(cli.exits(2, "enqueue", "mail", "--backoff", "{\"initial\": 10}")
                        .err())
                .contains("--backoff.initial:");
        assertThat(cli.exits(2, "enqueue", "mail", "--wait", "10").err()).contains("--wait: expected a duration");
        assertThat(cli.exits(2, "enqueue", "mail", "--file", "absent.jsonl").err())
                .contains("cannot read absent.jsonl");
        assertThat(windlass.queues().names()).isEmpty();
    }

    @Test
    void eachLineOfAFileIsAPayloadHoweverItWasSaved() {
        cli.stdin("\uFEFF{\"payload\": 1}\r\n\r\n  \"é\" \n[]\r\uFEFF4").ok("enqueue", "mail", "--file", "-");
        assertThat(payloads()).containsExactly("{\"payload\": 1}", "\"é\"", "[]", "4");
    }

    @Test
    void linesAreSplitAsTheJdkSplitsThem() throws IOException {
        Random random = new Random(1);
        for (int round = 0; round < 20; round++) {
            String text = random.ints(random.nextInt(150_000), 0, 3)
                    .mapToObj(i -> "a\r\n".substring(i, i + 1))
                    .collect(Collectors.joining());
            Lines lines = new Lines(new ByteArrayInputStream(text.getBytes(UTF_8)), 100);
            List<String> read = new ArrayList<>();
            for (byte[] line = lines.next(); line != null; line = lines.next()) {
                read.add(new String(line, UTF_8));
            }
            assertThat(read).isEqualTo(text.lines().toList());
        }
    }

    @Test
    void aBadLineIsNamedAndNothingIsWritten() {
        assertThat(cli.stdin("1\n".repeat(6000) + "\n{oops}\n")
                        .exits(2, "enqueue", "mail", "-")
                        .err())
                .contains("line 6002: not valid JSON at column 2");
        assertThat(cli.stdin("1\n\"" + "x".repeat(1 << 20) + "\"")
                        .exits(2, "enqueue", "mail", "-")
                        .err())
                .contains("line 2", "1 MiB");
        assertThat(cli.stdin("{}\n{\"dealy\": \"1s\"}")
                        .exits(2, "enqueue", "mail", "-", "--full")
                        .err())
                .contains("line 2: dealy", "\"delay\"");
        assertThat(windlass.queues().names()).isEmpty();
    }

    @Test
    void aFileWithAKeyIsSafeToSendAgain() {
        cli.stdin("1\n1\n").ok("enqueue", "mail", "-", "--idempotency-key", "k");
        var again = cli.stdin("1\n1\n3\n").ok("enqueue", "mail", "-", "--idempotency-key", "k", "--json");
        assertThat(again.json().findValuesAsString("duplicate")).containsExactly("true", "true", "false");
        assertThat(cli.stdin("1\n\n2\n")
                        .exits(2, "enqueue", "mail", "-", "--idempotency-key", "k")
                        .err())
                .contains("line 3: idempotencyKey: was already used");
        assertThat(payloads()).containsExactly("1", "1", "3");
    }

    @Test
    void fullLinesCarryTheirOwnOptions() {
        cli.stdin("{\"payload\": 1, \"delay\": \"1h\"}\n{\"payload\": 2}").ok("enqueue", "mail", "-", "--full");
        assertThat(windlass.queues().get("mail").counts()).isEqualTo(new QueueInfo.Counts(1, 1, 0, 0, 0));
    }

    @Test
    void aFileThatIsStoppedPartWaySaysWhere() {
        cli.ok("queues", "set", "mail", "--max-waiting", "5001");
        assertThat(cli.stdin("\n" + "1\n".repeat(5002))
                        .exits(1, "enqueue", "mail", "-")
                        .err())
                .contains("maxWaiting", "5000 of 5002 jobs were enqueued: those before line 5002");
        assertThat(windlass.queues().get("mail").counts().waiting()).isEqualTo(5000);
    }

    @Test
    void waitingPrintsTheResultOrFails() {
        HandWorker worker = new HandWorker(windlass, "sum");
        var succeeding = CompletableFuture.supplyAsync(() -> cli.run("enqueue", "sum", "--wait", "[1, 2]"));
        worker.finish(
                await().until(() -> worker.claim(1), jobs -> !jobs.isEmpty()),
                new Outcome.Succeeded(JsonText.parse("3")));
        assertThat(succeeding.join())
                .extracting(Cli.Result::code, Cli.Result::out)
                .containsExactly(0, "3\n");

        var dying =
                CompletableFuture.supplyAsync(() -> cli.stdin("1").run("enqueue", "sum", "-", "--wait=1m", "--json"));
        worker.giveUp(await().until(() -> worker.claim(1), jobs -> !jobs.isEmpty()), "overflow");
        assertThat(dying.join().code()).isEqualTo(1);
        assertThat(dying.join().json().at("/items/0/error").asString()).isEqualTo("overflow");

        assertThat(cli.exits(1, "enqueue", "sum", "--wait", "10ms").err()).contains("has not ended within 10ms");
    }

    @Test
    void anEventMakesAJobInEachSubscribedQueue() {
        cli.exits(1, "publish", "user.created");
        cli.ok("subscriptions", "set", "user.created", "mail,crm", "stats");
        assertThat(cli.ok("subscriptions", "list").out()).contains("crm, mail, stats");
        assertThat(cli.ok("publish", "user.created", "{\"id\": 7}", "--json")
                        .json()
                        .findValuesAsString("queue"))
                .containsExactly("crm", "mail", "stats");
        cli.ok("subscriptions", "delete", "user.created");
        cli.exits(1, "subscriptions", "show", "user.created");
    }

    private List<String> payloads() {
        return windlass.jobs().stream(JobFilter.ANY)
                .map(job -> job.payload().text())
                .toList();
    }
}

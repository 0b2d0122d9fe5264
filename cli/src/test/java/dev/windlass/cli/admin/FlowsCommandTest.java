package dev.windlass.cli.admin;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.Windlass;
import dev.windlass.cli.Cli;
import dev.windlass.job.JobState;
import dev.windlass.json.JsonText;
import dev.windlass.testing.Namespace;
import dev.windlass.worker.Worker;
import dev.windlass.worker.WorkerBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class FlowsCommandTest {
    @RegisterExtension
    final Namespace namespace = new Namespace();

    private final Cli cli = Cli.on(namespace);
    private final Windlass windlass = namespace.connect();

    /** Starts a worker whose jobs return their payload. It runs flows without being told to. */
    private void startEchoWorker(String... queues) {
        WorkerBuilder builder = Worker.on(windlass);
        List.of(queues)
                .forEach(queue -> builder.handle(queue, JsonText.class, (payload, attempt) -> attempt.result(payload)));
        namespace.closeLater(builder.start());
    }

    private static List<String> readManualBlocks(String language) throws IOException {
        return Pattern.compile("(?s)```" + language + "\\R(.*?)```")
                .matcher(Files.readString(Path.of("../docs/flows.md")))
                .results()
                .map(block -> block.group(1))
                .toList();
    }

    @Test
    void runsTheFlowOfTheManual() throws Exception {
        startEchoWorker("fetch-rates", "invoice", "summary");

        String id = cli.stdin(readManualBlocks("yaml").getFirst())
                .ok("flows", "start", "-")
                .out()
                .strip();
        cli.ok("jobs", "signal", id, "approval", "{\"by\": \"ada\"}");

        assertThat(windlass.jobs().await(id, ofSeconds(20)).orElseThrow().state())
                .isEqualTo(JobState.SUCCEEDED);
        assertThat(cli.ok("flows", "show", id, "--json").json().at("/nodes/summary/result"))
                .isEqualTo(new Cli.Result(0, readManualBlocks("json").getFirst(), "").json());
        assertThat(cli.ok("flows", "show", id).out()).containsPattern("invoices +succeeded +rates +2 +2 +0 +0");
        assertThat(cli.ok("jobs", "show", id).out()).containsPattern("approval .* \\{\"by\": \"ada\"}");
        String childId = cli.ok("jobs", "children", id, "--name", "rates", "--json")
                .json()
                .at("/items/0/id")
                .asString();
        assertThat(cli.ok("jobs", "show", childId).out()).containsPattern("Parent +" + id);
    }

    @Test
    void runsTheScheduleOfTheManual(@TempDir Path directory) throws Exception {
        startEchoWorker("export-ledger", "upload-ledger");
        Path file = Files.writeString(
                directory.resolve("windlass.yaml"), readManualBlocks("yaml").getLast());

        cli.ok("apply", file.toString());
        String id = windlass.schedules().trigger("month-end").id();

        assertThat(windlass.jobs().awaitResult(id, JsonText.class, ofSeconds(20)))
                .hasToString("{\"upload\":{\"inputs\":{\"export\":{}}}}");
    }

    @Test
    void addsAFileToAnOpenBatchOnce() throws Exception {
        startEchoWorker("invoice");
        String id = cli.stdin("nodes: {batch: {queue: invoice, open: true}}")
                .ok("flows", "start", "-")
                .out()
                .strip();

        cli.stdin("1\n2\n{").exits(2, "flows", "add", id, "batch", "--file", "-");
        for (int repetition = 0; repetition < 2; repetition++) {
            cli.stdin("1\n2\n3").ok("flows", "add", id, "batch", "--file", "-", "--idempotency-key", "k");
        }
        cli.ok("flows", "close", id, "batch");

        assertThat(windlass.jobs().awaitResult(id, JsonText.class, ofSeconds(20)))
                .hasToString("{\"batch\":{\"total\":3,\"succeeded\":3,\"dead\":0,\"cancelled\":0}}");
    }

    @Test
    void readsJsonWithAByteOrderMarkAndTabs() {
        startEchoWorker("echo");
        String json = "\uFEFF{\r\n\t\"nodes\": {\"a\": {\"queue\": \"echo\", \"payload\": [1.10, \"${HOME}\"]}}\r\n}";

        assertThat(cli.stdin(json).ok("flows", "start", "-", "--wait", "20s").out())
                .isEqualTo("{\"a\":[1.10, \"${HOME}\"]}\n");
    }

    @Test
    void namesTheLineOfAnInvalidNodeAndWritesNothing() {
        String yaml = "nodes:\n  rates: {queue: q}\n  summary:\n    queue: q\n    after: [rate]\n";

        assertThat(cli.stdin(yaml).exits(2, "flows", "start", "-").err())
                .contains(":5: nodes.summary.after: unknown node \"rate\"; did you mean \"rates\"?");
        assertThat(windlass.queues().names()).isEmpty();
    }

    @Test
    void reportsAMalformedJsonFileAsJson(@TempDir Path directory) throws IOException {
        Path file = Files.writeString(directory.resolve("flow.json"), "// a comment\n{\"nodes\": {}}");

        assertThat(cli.exits(2, "flows", "start", file.toString()).err()).contains("not valid JSON at line 1");
    }

    @Test
    void signalsAJobByItsUniqueKey() {
        String id = cli.ok("enqueue", "order", "--unique-key", "order-42").out().strip();

        cli.ok("jobs", "signal", "--unique-key", "order-42", "approval");

        assertThat(windlass.workflows().get(id).signals())
                .singleElement()
                .matches(signal -> signal.name().equals("approval"));
    }
}

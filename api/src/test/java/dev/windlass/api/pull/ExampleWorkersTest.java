package dev.windlass.api.pull;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.windlass.api.Servers;
import dev.windlass.api.TestApi;
import dev.windlass.fixtures.Prerequisites;
import dev.windlass.job.AttemptInfo;
import dev.windlass.job.JobInfo;
import dev.windlass.job.JobState;
import dev.windlass.job.NewJob;
import dev.windlass.json.JsonText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the workers in {@code examples/pull} as their users do. */
@ParameterizedClass
@CsvSource({"node, worker.mjs, js", "python3, worker.py, python"})
class ExampleWorkersTest {
    private static final Duration TIMEOUT = Duration.ofSeconds(60);
    private static final String ENDLESS_PAYLOAD = "{\"pages\": 1, \"pageMs\": 600000}";

    private final TestApi api = Servers.GUARDED;
    private final String queue = TestApi.fresh("mail");
    private final List<Process> processes = new ArrayList<>();
    private final String program;
    private final Path script;
    private final String language;

    @TempDir
    Path directory;

    ExampleWorkersTest(String program, String fileName, String language) {
        this.program = program;
        this.script = Path.of("../examples/pull", fileName);
        this.language = language;
    }

    @AfterEach
    void killProcesses() {
        processes.forEach(Process::destroyForcibly);
    }

    private Process startWorker(Map<String, String> variables) throws IOException {
        return startScript(script, variables);
    }

    private Process startScript(Path file, Map<String, String> variables) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(
                        Prerequisites.requireProgram(program).toString(), file.toString(), queue)
                .redirectErrorStream(true)
                .redirectOutput(directory.resolve("output.txt").toFile());
        builder.environment().put("WINDLASS_URL", "http://127.0.0.1:" + api.server.port());
        builder.environment().put("WINDLASS_TOKEN", "mail-work");
        builder.environment().putAll(variables);
        processes.add(builder.start());
        return processes.getLast();
    }

    private int awaitExit(Process worker) throws InterruptedException {
        assertThat(worker.waitFor(15, TimeUnit.SECONDS))
                .as("exited before the end of a long poll")
                .isTrue();
        return worker.exitValue();
    }

    private JobInfo awaitJob(String id) {
        return api.windlass.jobs().await(id, TIMEOUT).orElseThrow();
    }

    private void awaitFirstStep(String id) {
        await().atMost(TIMEOUT)
                .pollInterval(Duration.ofMillis(10))
                .untilAsserted(
                        () -> assertThat(api.windlass.jobs().get(id).steps()).isNotEmpty());
    }

    @Test
    void aHandlerStopsAtItsTimeout() throws Exception {
        NewJob endless = NewJob.of(queue, JsonText.parse(ENDLESS_PAYLOAD));
        api.windlass.enqueue(
                endless, options -> options.timeout(Duration.ofMillis(300)).maxAttempts(1));
        String nextId = api.enqueue(queue, "{\"pages\": 0}");

        // With this lease no renewal reports the timeout, and the next job needs the only permit.
        startWorker(Map.of("CONCURRENCY", "1", "LEASE_MS", "3600000"));

        assertThat(awaitJob(nextId).state()).isEqualTo(JobState.SUCCEEDED);
    }

    @Test
    void runsABacklogBesideALongJob() throws Exception {
        String longId = api.enqueue(queue, ENDLESS_PAYLOAD);
        String invalidId = api.enqueue(queue, "{}");
        var backlog = api.windlass.enqueueAll(IntStream.range(0, 20)
                .mapToObj(_ -> NewJob.of(queue, JsonText.parse("{\"pages\": 2}")))
                .toList());

        startWorker(Map.of("CONCURRENCY", "4"));

        assertThat(backlog).extracting(job -> awaitJob(job.id())).allSatisfy(job -> {
            assertThat(job.result().text()).contains("exportId");
            assertThat(job.log())
                    .extracting(JobInfo.LogLine::message)
                    .containsExactly("exported page 1", "exported page 2");
        });
        assertThat(awaitJob(invalidId).reason()).isEqualTo("permanent-failure");
        assertThat(api.state(longId)).isEqualTo(JobState.RUNNING);
    }

    /** Only the response to a renewal tells of the cancellation, and the handler would otherwise run for ten minutes. */
    @Test
    void stopsACancelledJobWhenItRenewsTheLease() throws Exception {
        String id = api.enqueue(queue, ENDLESS_PAYLOAD);
        startWorker(Map.of("LEASE_MS", "1500"));
        awaitFirstStep(id);

        api.windlass.jobs().cancel(id);

        assertThat(awaitJob(id).attempts()).extracting(AttemptInfo::outcome).containsExactly("failed");
        assertThat(api.state(id)).isEqualTo(JobState.CANCELLED);
    }

    @Test
    void finishesARunningJobBeforeItExits() throws Exception {
        String id = api.enqueue(queue, "{\"pages\": 1, \"pageMs\": 200}");
        Process worker = startWorker(Map.of());
        awaitFirstStep(id);

        worker.destroy();

        assertThat(awaitExit(worker)).isZero();
        assertThat(api.state(id)).isEqualTo(JobState.SUCCEEDED);
        assertThat(directory.resolve("output.txt")).isEmptyFile();
    }

    @Test
    void releasesAJobThatOutlastsTheGracePeriod() throws Exception {
        String id = api.enqueue(queue, ENDLESS_PAYLOAD);
        Process worker = startWorker(Map.of("GRACE_PERIOD_MS", "1"));
        awaitFirstStep(id);

        worker.destroy();

        assertThat(awaitExit(worker)).isZero();
        assertThat(api.state(id)).isEqualTo(JobState.WAITING);
        assertThat(api.windlass.jobs().get(id).attempts()).isEmpty();
    }

    private void startManualExample(UnaryOperator<String> edit) throws IOException {
        String code = Files.readString(Path.of("../docs/pull.md"))
                .split("```" + language + "\n", -1)[1]
                .split("```", -1)[0];
        Files.copy(script, directory.resolve(script.getFileName()));
        Path example = Files.writeString(
                directory.resolve("example-" + script.getFileName()),
                edit.apply(code).replace("\"resize\"", "\"" + queue + "\""));
        startScript(example, Map.of());
    }

    @Test
    void aJobWhoseResultIsTooLargeStillSucceeds() throws Exception {
        String id = api.enqueue(queue, "{\"image\": \"" + "x".repeat(600_000) + "\"}");

        startManualExample(code -> code.replaceFirst("return .*", "return [job.payload, job.payload]"));

        assertThat(awaitJob(id).result().text()).contains("unwritable", "1 MiB");
    }

    @Test
    void runsTheExampleOfTheManual() throws Exception {
        String id = api.enqueue(queue, "{\"image\": \"cat.png\"}");

        startManualExample(UnaryOperator.identity());

        assertThat(awaitJob(id).result().text()).isEqualToIgnoringWhitespace("{\"width\": 700}");
    }

    @Test
    void exitsWithTheReasonIfItsTokenIsRefused() throws Exception {
        assertThat(awaitExit(startWorker(Map.of("WINDLASS_TOKEN", "all-read")))).isEqualTo(1);
        assertThat(Files.readString(directory.resolve("output.txt"))).contains("needs the role work");
    }
}

package dev.windlass.worker.command;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.windlass.Windlass;
import dev.windlass.internal.json.Json;
import dev.windlass.job.JobInfo;
import dev.windlass.job.JobOptions;
import dev.windlass.job.JobState;
import dev.windlass.job.NewJob;
import dev.windlass.job.Origin;
import dev.windlass.json.JsonText;
import dev.windlass.retry.Backoff;
import dev.windlass.testing.Namespace;
import dev.windlass.worker.Worker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs({OS.LINUX, OS.MAC})
class CommandHandlerTest {
    private static final Duration TIMEOUT = ofSeconds(60);

    @RegisterExtension
    final Namespace namespace = new Namespace();

    @TempDir
    Path dir;

    private final Windlass windlass = namespace.connect();
    private int queues;

    @Test
    void thePayloadGoesInAndTheOutputIsTheResultWithNoShellBetween() {
        JsonText payload = JsonText.parse("{\"b\": 1.10, \"a\": \"😀\"}");

        assertThat(run(Command.of("cat"), payload).result()).isEqualTo(payload);
        assertThat(run(Command.of("echo", "$HOME;", "*"), 1).result().text()).isEqualTo("\"$HOME; *\\n\"");
        assertThat(run(Command.of("true"), 1).result()).isNull();
    }

    @Test
    void passesAnEventsSubjectAndTime() {
        var origin = new Origin(
                "user.created", null, null, null, null, Map.of("subject", "a b", "time", "2030-01-01T00:00:00Z"));

        JobInfo job = finished(start(Command.of("env"), 1, o -> o.origin(origin)));

        assertThat(job.result().text())
                .contains("WINDLASS_EVENT_SUBJECT=a%20b", "WINDLASS_EVENT_TIME=2030-01-01T00:00:00Z");
    }

    @Test
    void theEnvironmentHasOnlyWhatIsStated() {
        Origin tick = Origin.NONE.tick("nightly", OffsetDateTime.parse("2030-01-01T03:00+03:00"));

        JobInfo job = finished(start(
                Command.of("env").env("MODE", "full"), 1, o -> o.origin(tick).idempotencyKey("order 7")));

        assertThat(Json.tree(job.result().bytes())
                        .stringValue()
                        .lines()
                        .filter(line -> !line.matches("(PATH|HOME|LANG)=.*")))
                .containsExactlyInAnyOrder(
                        "MODE=full",
                        "WINDLASS_JOB_ID=" + job.id(),
                        "WINDLASS_ATTEMPT=1",
                        "WINDLASS_IDEMPOTENCY_KEY=order 7",
                        "WINDLASS_SCHEDULED_FOR=2030-01-01T03:00:00+03:00");
        assertThat(finished(start(shell("printf %s $WINDLASS_IDEMPOTENCY_KEY"), 1, o -> o.idempotencyKey("a\0b")))
                        .result()
                        .text())
                .isEqualTo("\"a%00b\"");
    }

    @Test
    void exit65IsPermanentAndAnyOtherIsRetriedWithTheEndOfStandardError() {
        JobInfo retried = run(shell("seq 100000 >&2; echo \"disk full for hunter22\" >&2; exit 3"), 1);
        JobInfo refused = run(shell("echo bad >&2; exit 65"), 1);

        assertThat(retried.attempts()).hasSize(2);
        assertThat(retried.cause()).isEqualTo("exit code 3: disk full for [hidden]");
        assertThat(retried.error()).endsWith("100000\ndisk full for [hidden]");
        assertThat(refused.attempts()).hasSize(1);
        assertThat(refused.error()).isEqualTo("exit code 65: bad");
    }

    @Test
    void aProgramThatCannotStartSaysWhy() {
        assertThat(run(Command.of("no-such-program"), 1).error()).contains("no-such-program", "No such file");
        assertThat(run(Command.of("true").dir(dir.resolve("gone")), 1).error()).contains("no directory", "gone");
    }

    @Test
    void largeInputAndOutputDoNotDeadlock() {
        String large = "x".repeat(900_000);

        assertThat(run(Command.of("cat"), large).result().text()).isEqualTo('"' + large + '"');
        assertThat(run(Command.of("true"), large).state()).isEqualTo(JobState.SUCCEEDED);
        assertThat(run(shell("yes | head -c 20000000; cat >&2"), large).result().text())
                .startsWith("{\"truncated\":true,\"bytes\":20000000,");
    }

    @Test
    void aBackgroundChildThatHoldsThePipesNeitherHoldsTheJobNorIsEnded() {
        JobInfo job = run(shell("sleep 100 & echo $!"), 1);

        ProcessHandle child =
                ProcessHandle.of(Long.parseLong(job.result().text())).orElseThrow();
        assertThat(ProcessTree.runs(child)).isTrue();
        child.destroyForcibly();
    }

    @Test
    void aBackgroundChildThatNeverStopsPrintingDoesNotHoldTheJob() {
        assertThat(run(shell("yes >&2 & yes >&2 & sleep 0.1; echo 1"), 1)
                        .result()
                        .text())
                .isEqualTo("1");
    }

    @Test
    void aStopEndsTheWholeTreeWithTermAndThenKill() throws IOException {
        String script = """
                (sleep 100 & echo $! > pids)
                (trap '' TERM; exec sleep 100) & echo $! >> pids
                trap 'touch cleaned; exit' TERM
                echo $$ >> pids; mv pids started
                sleep 100 & wait
                """;
        String id = start(shell(script), 1, o -> o);
        await().atMost(TIMEOUT).until(() -> Files.exists(dir.resolve("started")));
        List<ProcessHandle> tree = Files.readAllLines(dir.resolve("started")).stream()
                .map(pid -> ProcessHandle.of(Long.parseLong(pid)).orElseThrow())
                .toList();

        windlass.jobs().cancel(id);

        assertThat(finished(id).state()).isEqualTo(JobState.CANCELLED);
        assertThat(tree).hasSize(3).noneMatch(ProcessTree::runs);
        assertThat(dir.resolve("cleaned")).exists();
    }

    private Command shell(String script) {
        return Command.of("/bin/sh", "-c", script).dir(dir);
    }

    private JobInfo run(Command command, Object payload) {
        return finished(start(command, payload, o -> o.maxAttempts(2).backoff(Backoff.of(ofMillis(1)))));
    }

    private String start(Command command, Object payload, UnaryOperator<JobOptions> options) {
        String queue = "command-" + ++queues;
        namespace.closeLater(Worker.on(windlass)
                .handle(queue, JsonText.class, new CommandHandler(command, List.of("hunter22")))
                .start());
        return windlass.enqueue(NewJob.of(queue, payload), options).id();
    }

    private JobInfo finished(String id) {
        return windlass.jobs().await(id, TIMEOUT).orElseThrow();
    }
}

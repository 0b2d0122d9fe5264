package dev.windlass.cli.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windlass.error.InvalidInputException;
import dev.windlass.queue.QueueSettings;
import dev.windlass.worker.handler.HandlerOptions;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConfigTest {
    @TempDir
    Path dir;

    @Test
    void anErrorGivesTheFileTheLineThePathAndTheFix() {
        refused("queus: {}", "windlass.yaml:1: queus: unknown field; did you mean \"queues\"?");
        refused(
                "queues:\n  a:\n    maxAtempts: 3",
                ":3: queues.a.maxAtempts: unknown field; did you mean \"maxAttempts\"?");
        refused("queues:\n  a:\n    backoff:\n      initial: 10", ":4: queues.a.backoff.initial: expected a duration");
        refused(
                "queues:\n  a:\n    http:\n      url: ${UNSET}\n      secrt: x",
                ":5: queues.a.http.secrt: unknown field");
        refused("queues:\n  a:\n    http: {}", ":3: queues.a.http.url: is required");
        refused("queues:\n  a:\n    command: backup --full", ":3: queues.a.command: expected a list such as");
        refused("queues:\n  a:\n    env: {A: b}", ":3: queues.a.env: goes with command");
        refused(
                "queues:\n  a:\n    http: {url: 'http://x'}\n    command: [x]",
                ":4: queues.a.command: is a second handler");
        refused("queues:\n  a:\n    concurrency: 0", ":3: queues.a.concurrency: expected 1 to");
        refused("queues:\n  a b:", ":2: queues.a b: expected 1 to 100 letters");
        refused("schedules:\n  n.1:\n    queue: a\n    cron: 61 * * * *", ":4: schedules.n.1.cron: ");
        refused("subscriptions:\n  user.created:\n    - a\n    - b c", ":4: subscriptions.user.created[1]: ");
        refused("worker:\n  lease: 15", ":2: worker.lease: expected a duration");
        refused("worker:\n  lease: 10ms", ":2: worker.lease: expected at least 1s");
        refused("worker:\n  shutdownGrace: 0s", ":2: worker.shutdownGrace: expected a duration of more than zero");
        refused("worker:\n  maxConcurrency: 0", ":2: worker.maxConcurrency: expected 1 or more");
    }

    @Test
    void brokenYamlIsRefusedWithoutQuotingIt() {
        refused("queues:\n  a: {}\n  a: {}", ":3: queues.a: is given twice, first on line 2");
        refused("queues:\n\ta: {}", ":2: not valid YAML");
        refused("hooks:\n  a: {secret: ${NAME}}", "put quotes around \"${NAME}\"");
        for (String cron : List.of("*/5 * * * *", "* * * * *", "@daily")) {
            refused("schedules:\n  a:\n    cron: " + cron, "put quotes around text that begins with * or @");
        }
        refused("owner: a\n---\nowner: b", ":2: not valid YAML");
        refused("owner: !!java.io.File a", "not valid YAML");
        refused("owner:\u00a0a\nqueues: {}", "line 1 has a no-break space");
        refused("owner: !env a", ":1: owner: tags are not read");
        refused("x-a: &a [*a]", "an alias holds itself");
        refused("owner: ${A:-b}", ":1: owner: expected ${NAME}");
        assertThatThrownBy(() -> load("owner: \"hunter22", Map.of())).hasMessageNotContaining("hunter22");
    }

    @Test
    void aPayloadIsReadAsJsonWouldReadIt() throws IOException {
        String numbers = "1.10,-0.0,0.00000001,1e3,123456789012345678901234567890";
        Config config = load(
                "schedules:\n  a: {queue: a, every: 1m, payload: [no, 03:00, 010, 1_000, 2030-01-01, '7', true, ~, "
                        + numbers + "]}",
                Map.of());

        assertThat(config.schedules().get(0).payload())
                .hasToString("[\"no\",\"03:00\",\"010\",\"1_000\",\"2030-01-01\",\"7\",true,null," + numbers + "]");
        refused("queues: {a: {maxAttempts: 010}}", "expected a whole number");
        refused("queues: {a: {groupOrdered: no}}", "expected true or false");
    }

    @Test
    void anUnsetVariableStopsOnlyWhoeverAsksForItsPart() throws IOException {
        Config config = load("""
                queues:
                  a:
                    maxAttempts: ${TRIES}
                    http: {url: "${URL}"}
                schedules:
                  n: {queue: a, every: 1m, payload: "$${TRIES} is ${TRIES} for $5", pingUrl: "${PING}"}
                hooks:
                  h: {verify: github, secret: "${SECRET}", queue: a}
                """, Map.of("TRIES", "4"));

        assertThat(config.queues().get("a").settings().get().maxAttempts()).isEqualTo(4);
        assertThat(config.schedules().get(0).payload()).hasToString("\"${TRIES} is 4 for $5\"");
        assertThatThrownBy(config.queues().get("a").handler().orElseThrow()::get)
                .hasMessageContaining(":4: queues.a.http.url: the environment variable URL is not set");
        assertThatThrownBy(config::schedulesWithPings).hasMessageContaining("PING is not set");
        assertThatThrownBy(config::hooks).hasMessageContaining("SECRET is not set");
    }

    @Test
    void aValueFromTheEnvironmentIsNeverShown() throws IOException {
        List<String> files = List.of(
                "owner: '${S}'",
                "queues: {a: {timeout: '${S}'}}",
                "queues: {a: {rateLimit: '${S}'}}",
                "queues: {a: {backoff: ['${S}']}}",
                "queues: {a: {history: {maxAge: '${S}'}}}",
                "queues: {a: {http: {url: '${S}'}}}",
                "schedules: {a: {queue: a, cron: '${S}'}}",
                "schedules: {a: {queue: '${S}', every: 1m}}",
                "schedules: {a: {queue: a, every: 1m, zone: '${S}'}}",
                "schedules: {a: {queue: a, every: 1m, overlap: '${S}'}}",
                "subscriptions: {a: ['${S}']}",
                "hooks: {a: {verify: '${S}', secret: x, queue: a}}");
        for (String file : files) {
            Config config = load(file, Map.of("S", "1 2 HUNTER " + "4".repeat(80) + " 5"));

            assertThatThrownBy(() -> readAll(config))
                    .as(file)
                    .hasMessageEndingWith("(the value of S is not shown)")
                    .message()
                    .doesNotContainIgnoringCase("hunter");
        }
    }

    @Test
    void anchorsShareSettingsAndAQueuesOwnWin() throws IOException {
        Config config = load(
                "x-usual: &usual {maxAttempts: 3, timeout: 5s}\nqueues:\n  a:\n    maxAttempts: 4\n    <<: *usual",
                Map.of());

        assertThat(config.queues().get("a").settings().get())
                .isEqualTo(QueueSettings.NONE.maxAttempts(4).timeout(ofSeconds(5)));
    }

    @Test
    void aFileAsWindowsSavesItReadsTheSame() throws IOException {
        String text = "\uFEFFschedules:\r\n\r\n  a:\r\n    queue: a\r\n    every: 1M\r\n    payload: |\r\n      é\r\n";
        for (var charset : List.of(UTF_8, StandardCharsets.UTF_16LE)) {
            Path file = Files.writeString(dir.resolve("saved.yaml"), text, charset);

            assertThat(Config.load(file, Map.of()).schedules().get(0).payload()).hasToString("\"é\\n\"");
        }
        Path latin = Files.writeString(dir.resolve("latin.yaml"), text.substring(1), ISO_8859_1);
        assertThatThrownBy(() -> Config.load(latin, Map.of())).hasMessageContaining("save it as UTF-8");
    }

    @Test
    void aDamagedFileIsReadOrRefusedButNeverCrashesTheReader() throws IOException {
        String example = examples("configuration.md").get(0);
        String noise = "{}[]:,&*!|>'\"$#-\n \t0\\%?";
        Random random = new Random(1);
        int refusals = 0;
        for (int i = 0; i < 500; i++) {
            StringBuilder damaged = new StringBuilder(example);
            damaged.setCharAt(random.nextInt(example.length()), noise.charAt(random.nextInt(noise.length())));
            try {
                load(damaged.toString(), Map.of());
            } catch (InvalidInputException e) {
                assertThat(e).hasMessageContaining("windlass.yaml:");
                refusals++;
            }
        }
        assertThat(refusals).isBetween(100, 499);
    }

    @Test
    void theManualsExamplesLoad() throws IOException {
        for (String page : List.of("configuration.md", "flow-control.md", "handlers.md", "../README.md")) {
            assertThat(examples(page)).isNotEmpty();
            for (String example : examples(page)) {
                Map<String, String> environment = new HashMap<>();
                Pattern.compile("\\$\\{(\\w+)}")
                        .matcher(example)
                        .results()
                        .forEach(name -> environment.put(name.group(1), "http://127.0.0.1/value"));
                readAll(load(example, environment));
            }
        }
    }

    private static List<String> examples(String page) throws IOException {
        return Pattern.compile("(?s)```yaml\n(.*?)```")
                .matcher(Files.readString(Path.of("../docs", page)))
                .results()
                .map(block -> block.group(1))
                .toList();
    }

    private static void readAll(Config config) {
        config.owner();
        config.schedulesWithPings();
        config.subscriptions();
        config.hooks();
        for (QueueConfig queue : config.queues().values()) {
            queue.over(HandlerOptions.DEFAULT);
            queue.handler().ifPresent(handler -> assertThat(handler.get()).isNotNull());
        }
    }

    private void refused(String yaml, String message) {
        assertThatThrownBy(() -> load(yaml, Map.of()))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining(message);
    }

    private Config load(String yaml, Map<String, String> environment) throws IOException {
        return Config.load(Files.writeString(dir.resolve("windlass.yaml"), yaml), environment);
    }
}

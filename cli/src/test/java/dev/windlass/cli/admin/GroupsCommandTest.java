package dev.windlass.cli.admin;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.Windlass;
import dev.windlass.cli.Cli;
import dev.windlass.job.NewJob;
import dev.windlass.queue.CircuitBreaker;
import dev.windlass.queue.GroupSettings;
import dev.windlass.queue.Rate;
import dev.windlass.testing.HandWorker;
import dev.windlass.testing.Namespace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class GroupsCommandTest {
    @RegisterExtension
    final Namespace namespace = new Namespace();

    @TempDir
    Path directory;

    private final Windlass windlass = namespace.connect();
    private final Cli cli = Cli.on(namespace);

    private String writeConfig(String yaml) throws IOException {
        return Files.writeString(directory.resolve("windlass.yaml"), yaml).toString();
    }

    @Test
    void listsAGroupWithItsLimitsAndPause() {
        windlass.enqueue(NewJob.of("hooks", 1), o -> o.group("acme"));
        cli.ok("groups", "set", "hooks", "acme", "--max-running", "2", "--rate-limit", "10/s");
        cli.ok("groups", "pause", "hooks", "acme");

        assertThat(cli.ok("groups", "list", "hooks").out()).containsPattern("acme +paused +1 +0 +2 +10/1s");
        assertThat(cli.ok("groups", "settings", "hooks").out()).containsPattern("acme +yes +2 +10/1s");
    }

    @Test
    void resumeClosesAnOpenCircuit() {
        cli.ok("queues", "set", "hooks", "--group-circuit-breaker", "1");
        String id =
                windlass.enqueue(NewJob.of("hooks", 1), o -> o.group("acme")).id();
        HandWorker worker = new HandWorker(windlass, "hooks");
        worker.fail(worker.claim(1), "503");

        assertThat(cli.ok("groups", "circuits", "hooks").out()).containsPattern("acme +circuit-open");
        assertThat(cli.ok("groups", "show", "hooks", "acme").out()).contains(id);
        assertThat(cli.ok("groups", "resume", "hooks", "acme").out()).containsPattern("State:? +active");
    }

    @Test
    void appliesTheGroupsOfAFile() throws IOException {
        String file = writeConfig("""
                queues:
                  hooks:
                    groupCircuitBreaker: {failures: 3}
                    groups:
                      acme: {maxRunning: 2, rateLimit: 10/1s}
                """);

        assertThat(cli.ok("apply", file).out()).contains("create group hooks acme: maxRunning null -> 2");

        assertThat(windlass.groups().get("hooks", "acme").settings())
                .isEqualTo(GroupSettings.NONE.maxRunning(2).rateLimit(new Rate(10, ofSeconds(1))));
        assertThat(windlass.queues().get("hooks").settings().groupCircuitBreaker())
                .contains(CircuitBreaker.DEFAULT.failures(3));
        assertThat(cli.ok("apply", file).out()).isEqualTo("Nothing to change.\n");
    }

    @Test
    void anInvalidGroupSettingNamesItsLine() throws IOException {
        String file = writeConfig("queues:\n  hooks:\n    groups:\n      acme:\n        maxRuning: 2\n");

        assertThat(cli.exits(2, "apply", file).err()).contains(":5", "queues.hooks.groups.acme.maxRuning");
    }
}

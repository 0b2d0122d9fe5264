package dev.windlass.cli.admin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.cli.Cli;
import dev.windlass.internal.json.Json;
import dev.windlass.testing.Namespace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class PrivateDataCommandsTest {
    @RegisterExtension
    final Namespace namespace = new Namespace();

    private final Cli cli = Cli.on(namespace);

    @Test
    void erasesTheExactTagAfterAConfirmation() {
        cli.ok("enqueue", "mail", "1", "--tag", "customer-42", "--tag", "eu");
        cli.ok("enqueue", "mail", "2", "--tags", "customer-421,eu");

        cli.exits(2, "jobs", "erase", "--tag", "customer-42");
        assertThat(cli.ok("jobs", "erase", "--tag", "eu", "--dry-run").out()).startsWith("Would erase 2 jobs.");
        assertThat(cli.typing("y\n").ok("jobs", "erase", "--tag", "customer-42").out())
                .isEqualTo("Erased 1 job. By queue: mail 1. By state: waiting 1.\n");

        assertThat(cli.ok("jobs", "export").out().lines())
                .map(line -> Json.tree(line).get("tags").toString())
                .containsExactly("[\"customer-421\",\"eu\"]");
    }

    @Test
    void rejectsAnErasureInAnUnknownQueue() {
        cli.ok("enqueue", "mail", "1", "--tag", "eu");

        assertThat(cli.run("jobs", "erase", "--tag", "eu", "--queue", "mial", "--yes")
                        .err())
                .contains("no queue \"mial\"");
    }

    @Test
    void enqueuesAnExportedJobWithItsTags() {
        cli.ok("enqueue", "mail", "1", "--tag", "eu");
        String exported = cli.ok("jobs", "export", "--tag", "eu").out();
        cli.ok("jobs", "erase", "--tag", "eu", "--yes");

        cli.stdin(exported).ok("enqueue", "mail", "--file", "-");

        assertThat(cli.ok("jobs", "export", "--tag", "eu").out().lines()).hasSize(1);
    }

    @Test
    void takesEncryptionKeysFromTheEnvironment() {
        Cli withKey = cli.env("WINDLASS_ENCRYPTION_KEYS", "k1:AAECAwQFBgcICQoLDA0ODw==");
        withKey.ok("enqueue", "mail", "\"ada\"");

        assertThat(withKey.ok("jobs", "export").out()).contains("\"payload\":\"ada\"");
        assertThat(cli.exits(1, "jobs", "export").err()).contains("encrypted with key \"k1\"");
    }

    @Test
    void saysThatTheCountLimitStillAppliesToAMaxAge(@TempDir Path directory) throws IOException {
        String warning = "history.maxJobs (10000) and history.maxBytes (33554432) still apply";
        Path file = Files.writeString(directory.resolve("windlass.yaml"), "queues: {mail: {history: {maxAge: 90d}}}");

        assertThat(cli.ok("queues", "set", "mail", "--history", "30d").err()).contains(warning);
        assertThat(cli.ok("apply", file.toString()).err()).contains(warning);
        assertThat(cli.ok("queues", "set", "mail", "--history", "{\"maxAge\": \"30d\", \"maxJobs\": 500}")
                        .err())
                .isEmpty();
    }
}

package dev.windlass.cli.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.Windlass;
import dev.windlass.cli.Cli;
import dev.windlass.cli.Main;
import dev.windlass.cli.output.Terminal;
import dev.windlass.job.NewJob;
import dev.windlass.testing.Namespace;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class QueuesCommandTest {
    @RegisterExtension
    final Namespace namespace = new Namespace();

    private final Cli cli = Cli.on(namespace);
    private final Windlass windlass = namespace.connect();

    @ParameterizedTest
    @ValueSource(strings = {"queues purge mail", "queues delete mail --force"})
    void deletesNothingIfAJobArrivesDuringTheConfirmation(String command) {
        windlass.enqueue(NewJob.of("mail", 1));
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        InputStream confirmation = new ByteArrayInputStream("yes\n".getBytes(UTF_8)) {
            @Override
            public synchronized int read(byte[] buffer, int offset, int length) {
                windlass.enqueue(NewJob.of("mail", 2), o -> o.idempotencyKey("once"));
                return super.read(buffer, offset, length);
            }
        };

        int exitCode =
                Main.run(new Terminal(confirmation, output, output, cli.environment(), () -> true), command.split(" "));

        assertThat(exitCode).isEqualTo(1);
        assertThat(output.toString(UTF_8)).contains("now has 2 jobs");
        assertThat(windlass.queues().get("mail").counts().waiting()).isEqualTo(2);
    }

    @Test
    void purgeKeepsTheQueue() {
        windlass.enqueue(NewJob.of("mail", 1));

        assertThat(cli.typing("y\n").ok("queues", "purge", "mail").out()).isEqualTo("Deleted 1 job from mail.\n");
        assertThat(windlass.queues().get("mail").counts().total()).isZero();
    }

    @Test
    void deleteNamesTheSubscriptionThatPreventsIt() {
        cli.ok("queues", "set", "mail", "--max-attempts", "2");
        windlass.subscriptions().set("user.created", List.of("mail"));

        assertThat(cli.exits(1, "queues", "delete", "mail").err()).contains("subscription \"user.created\"");
    }

    @Test
    void aPartialPublishNamesTheFlagThatCompletesIt() {
        windlass.subscriptions().set("user.created", List.of("crm", "mail"));
        cli.ok("queues", "set", "mail", "--max-waiting", "1");
        windlass.enqueue(NewJob.of("mail", 1));

        assertThat(cli.exits(1, "publish", "user.created").err()).contains("--queue mail");
        windlass.queues().purge("mail");
        cli.ok("publish", "user.created", "--queue", "mail");

        assertThat(windlass.queues().list())
                .map(queue -> queue.counts().waiting())
                .containsExactly(1L, 1L);
    }
}

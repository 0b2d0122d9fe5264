package dev.windlass.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.cli.output.Terminal;
import dev.windlass.localredis.TestRedis;
import dev.windlass.testing.Namespace;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class MainTest {
    @RegisterExtension
    final Namespace namespace = new Namespace();

    private final Cli cli = Cli.on(namespace);

    @Test
    void anUnknownOptionOrCommandIsRefusedWithTheNearestOne() {
        assertThat(cli.exits(2, "dlq", "list", "--qeue", "mail").err()).contains("did you mean \"--queue\"?");
        assertThat(cli.exits(2, "dlq", "replya").err()).contains("did you mean \"replay\"?");
        assertThat(cli.exits(2, "queue", "list").err()).contains("did you mean \"queues\"?");
    }

    @Test
    void aNounAloneListsItsVerbs() {
        assertThat(cli.exits(2, "dlq").err()).contains("summary", "replay");
        assertThat(cli.ok("help", "dlq", "replay").out()).contains("--rate");
    }

    @Test
    void aPasswordIsNeverPrinted() {
        String url = "redis://user:s3cret@127.0.0.1:1";
        assertThat(cli.exits(2, "enqueue", url.replace("@", "x".repeat(60) + "@"))
                        .err())
                .doesNotContain("s3cret");
        assertThat(cli.exits(2, url).toString()).doesNotContain("s3cret");
        assertThat(cli.exits(2, "--min-replicas", url).toString()).doesNotContain("s3cret");
        assertThat(cli.exits(2, "queues", "list", "--redis", url.substring(1)).toString())
                .doesNotContain("s3cret");
        assertThat(cli.env("WINDLASS_REDIS", url).ok("--redis", url, "--help").out())
                .contains("--redis")
                .doesNotContain("s3cret");
    }

    @Test
    void hidingPasswordsSparesTheExamplesInAnError() {
        assertThat(cli.exits(2, "queues", "list", "--redis", "127.0.0.1:1").err())
                .contains("redis://host:6379");
    }

    @Test
    void connectionOptionsGoAnywhereAndBeatTheEnvironment() {
        cli.ok("enqueue", "mail");
        Cli elsewhere = cli.env("WINDLASS_NAMESPACE", namespace.name() + "-other");
        assertThat(elsewhere.ok("queues", "list").out()).isEmpty();
        assertThat(elsewhere
                        .ok("--namespace", namespace.name(), "queues", "list")
                        .out())
                .contains("mail");
        assertThat(elsewhere
                        .ok("queues", "--namespace=" + namespace.name(), "list")
                        .out())
                .contains("mail");
        assertThat(elsewhere
                        .ok("queues", "list", "--namespace", namespace.name())
                        .out())
                .contains("mail");
    }

    @Test
    void anArgumentThatStartsWithAnAtSignIsNotAFile() {
        String id = cli.ok("enqueue", "mail", "--group", "@pom.xml").out().strip();
        assertThat(namespace.connect().jobs().get(id).group()).isEqualTo("@pom.xml");
    }

    @Test
    void aClosedPipeIsQuietAndStopsNoChange() {
        var err = new ByteArrayOutputStream();
        assertThat(enqueueWithFailingOutput("Broken pipe", err)).isZero();
        assertThat(err.toString(UTF_8)).doesNotContain("windlass:");
        assertThat(namespace.connect().queues().get("mail").counts().waiting()).isEqualTo(5001);
    }

    @Test
    void aFullDiskIsAFailure() {
        var err = new ByteArrayOutputStream();
        assertThat(enqueueWithFailingOutput("No space left on device", err)).isEqualTo(1);
        assertThat(err.toString(UTF_8)).contains("cannot write the output: No space left");
    }

    @Test
    void everyAotTrainingCommandSucceeds() {
        assertThat(AotTraining.runCommands(TestRedis.url(), namespace.name())).isEmpty();
    }

    private int enqueueWithFailingOutput(String reason, OutputStream err) {
        OutputStream out = new OutputStream() {
            @Override
            public void write(int b) throws IOException {
                throw new IOException(reason);
            }
        };
        var in = new ByteArrayInputStream("1\n".repeat(5001).getBytes(UTF_8));
        return Main.run(new Terminal(in, out, err, cli.environment(), () -> false), "enqueue", "mail", "-", "--json");
    }
}

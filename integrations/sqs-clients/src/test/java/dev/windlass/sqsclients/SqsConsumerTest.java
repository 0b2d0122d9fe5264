package dev.windlass.sqsclients;

import static dev.windlass.sqsclients.SqsServer.APP_SECRET;
import static dev.windlass.sqsclients.SqsServer.ENDPOINT;
import static dev.windlass.sqsclients.SqsServer.createQueue;
import static dev.windlass.sqsclients.SqsServer.getQueueInfo;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.fixtures.Prerequisites;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqsConsumerTest {
    private static final Path DIRECTORY = Path.of("src/test/node");

    @Test
    void aHandlerThatThrowsGetsTheMessageAgain(@TempDir Path temporaryDirectory) throws Exception {
        Path node = Prerequisites.requireProgram("node");
        if (!Files.isDirectory(DIRECTORY.resolve("node_modules/sqs-consumer"))) {
            throw Prerequisites.createMissingToolException(
                    "sqs-consumer is missing; run npm install in " + DIRECTORY.toAbsolutePath());
        }
        String queueUrl = createQueue(Map.of());
        Path output = temporaryDirectory.resolve("output");
        var builder = new ProcessBuilder(
                        node.toString(),
                        DIRECTORY.resolve("consumer.js").toString(),
                        ENDPOINT.toString(),
                        queueUrl,
                        APP_SECRET)
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        builder.environment().put("AWS_EC2_METADATA_DISABLED", "true");

        Process consumer = builder.start();
        try {
            consumer.waitFor(Duration.ofSeconds(60));
        } finally {
            consumer.destroyForcibly();
        }

        assertThat(Files.readAllLines(output)).containsExactly("acme héllo #1", "acme héllo #2", "deleted");
        assertThat(getQueueInfo(queueUrl).totals().succeeded()).isEqualTo(1);
    }
}

package dev.windlass.sqsclients;

import static dev.windlass.sqsclients.RandomCalls.parseMembers;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.internal.util.Ids;
import java.net.URI;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.elasticmq.StrictSQSLimits$;
import org.elasticmq.rest.sqs.SQSRestServer;
import org.elasticmq.rest.sqs.SQSRestServerBuilder;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Sends the same calls to Windlass and to ElasticMQ. {@code -Dseeds=N} runs more random sequences. */
class ElasticMqComparisonTest {
    private static final int CALLS_PER_SEED = 80;
    private static final JsonSqsClient WINDLASS = new JsonSqsClient(SqsServer.ENDPOINT);
    private static SQSRestServer server;
    private static JsonSqsClient elasticMq;

    @BeforeAll
    static void startElasticMq() {
        server = SQSRestServerBuilder.withInterface("127.0.0.1")
                .withDynamicPort()
                .withSQSLimits(StrictSQSLimits$.MODULE$)
                .start();
        elasticMq = new JsonSqsClient(URI.create(
                "http://127.0.0.1:" + server.waitUntilStarted().localAddress().getPort()));
    }

    @AfterAll
    static void stopElasticMq() {
        server.stopAndWait();
    }

    private static String createQueueName(boolean fifo) {
        return "compared-" + Ids.next() + (fifo ? ".fifo" : "");
    }

    private static QueuePair createQueues(String name) {
        QueuePair queues = new QueuePair(WINDLASS, elasticMq, name);
        String attributes =
                "\"VisibilityTimeout\": \"600\"" + (name.endsWith(".fifo") ? ", \"FifoQueue\": \"true\"" : "");
        queues.compare(
                "CreateQueue",
                parseMembers("\"Attributes\": {" + attributes + "}").put("QueueName", name));
        return queues;
    }

    static IntStream listSeeds() {
        return IntStream.range(0, Integer.getInteger("seeds", 2));
    }

    @ParameterizedTest
    @MethodSource("listSeeds")
    void randomCallsGetTheSameResponses(int seed) {
        boolean fifo = seed % 2 == 1;
        RandomCalls calls = new RandomCalls(seed, createQueues(createQueueName(fifo)), fifo);
        for (int i = 0; i < CALLS_PER_SEED; i++) {
            calls.compareNextCall();
        }
    }

    /** A row names ElasticMQ's outcome only where that differs, which {@code docs/sqs.md} must then explain. */
    @ParameterizedTest
    @CsvFileSource(resources = "/edge-cases.csv", delimiter = '|', quoteCharacter = '`')
    void edgeCasesHaveTheListedOutcomes(
            String queueType, String operation, String members, String expected, String elasticMqOutcome) {
        String name = createQueueName(queueType.equals("fifo"));
        if (!queueType.equals("absent")) {
            createQueues(name);
        }
        ObjectNode parameters = parseMembers(requireNonNullElse(members, "").replace("NAME", name));

        assertThat(Stream.of(WINDLASS, elasticMq)
                        .map(client -> describeOutcome(client.call(operation, name, parameters))))
                .as("%s %s", operation, members)
                .containsExactly(expected, requireNonNullElse(elasticMqOutcome, expected));
    }

    private static String describeOutcome(JsonNode response) {
        JsonNode failedEntry = response.at("/Failed/0/Code");
        return failedEntry.isMissingNode() ? response.path("Error").asString("ok") : "entry " + failedEntry.asString();
    }
}

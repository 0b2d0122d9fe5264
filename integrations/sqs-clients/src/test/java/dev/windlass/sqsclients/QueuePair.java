package dev.windlass.sqsclients;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.internal.json.Json;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One queue on Windlass and one on ElasticMQ, which get the same calls and must give the same responses. */
final class QueuePair {
    /** Each server generates the values of these members, so only their presence is compared. */
    private static final Set<String> GENERATED = Set.of(
            "MessageId",
            "ReceiptHandle",
            "SequenceNumber",
            "SenderId",
            "SentTimestamp",
            "ApproximateFirstReceiveTimestamp",
            "QueueUrl",
            "Message");

    /** A message in flight, with its receipt handle on each server. */
    record InFlight(String windlassHandle, String elasticMqHandle) {}

    final List<InFlight> inFlight = new ArrayList<>();

    private final JsonSqsClient windlass;
    private final JsonSqsClient elasticMq;
    private final String name;

    QueuePair(JsonSqsClient windlass, JsonSqsClient elasticMq, String name) {
        this.windlass = windlass;
        this.elasticMq = elasticMq;
        this.name = name;
    }

    void compare(String operation, ObjectNode parameters) {
        compare(operation, _ -> parameters);
    }

    /** {@code parameters} builds a request from the function that gives a message's handle on that server. */
    void compare(String operation, Function<Function<InFlight, String>, ObjectNode> parameters) {
        ObjectNode request = parameters.apply(InFlight::windlassHandle);
        assertThat(normalize(windlass.call(operation, name, request)))
                .as("%s %s", operation, request)
                .isEqualTo(normalize(elasticMq.call(operation, name, parameters.apply(InFlight::elasticMqHandle))));
    }

    /** Receives every visible message, because SQS does not define which messages one call returns. */
    void compareReceiveAll(ObjectNode parameters) {
        List<JsonNode> actual = receiveAll(windlass, parameters);
        List<JsonNode> expected = receiveAll(elasticMq, parameters);
        assertThat(actual).as("ReceiveMessage %s", parameters).hasSameSizeAs(expected);
        for (int i = 0; i < actual.size(); i++) {
            assertThat(normalize(actual.get(i)))
                    .as("ReceiveMessage %s", parameters)
                    .isEqualTo(normalize(expected.get(i)));
            inFlight.add(new InFlight(
                    actual.get(i).get("ReceiptHandle").asString(),
                    expected.get(i).get("ReceiptHandle").asString()));
        }
    }

    private List<JsonNode> receiveAll(JsonSqsClient server, ObjectNode parameters) {
        List<JsonNode> messages = new ArrayList<>();
        JsonNode received;
        do {
            ObjectNode response = server.call("ReceiveMessage", name, parameters);
            assertThat(response.get("Error")).isNull();
            received = response.path("Messages");
            received.forEach(messages::add);
        } while (!received.isEmpty());
        messages.sort(Comparator.comparing(message -> message.get("Body").asString()));
        return messages;
    }

    /** Masks generated values, and drops null and empty members, which SDKs treat like absent ones. */
    private static JsonNode normalize(JsonNode json) {
        if (json.isArray()) {
            return Json.mapper()
                    .createArrayNode()
                    .addAll(json.valueStream()
                            .map(QueuePair::normalize)
                            .sorted(Comparator.comparing(
                                    entry -> entry.path("Id").asString("")))
                            .toList());
        }
        if (!json.isObject()) {
            return json;
        }
        ObjectNode normalized = Json.mapper().createObjectNode();
        json.forEachEntry((member, value) -> {
            if (!value.isNull() && !(value.isContainer() && value.isEmpty())) {
                normalized.set(member, GENERATED.contains(member) ? normalized.stringNode("*") : normalize(value));
            }
        });
        // ElasticMQ omits the sequence number from an entry of a batch, although the API model has it.
        return normalized.has("Id") ? normalized.without("SequenceNumber") : normalized;
    }
}

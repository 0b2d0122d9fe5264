package dev.windlass.sqsclients;

import dev.windlass.internal.json.Json;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** A seeded sequence of valid calls. No timeout in it expires during a test, so the responses are deterministic. */
final class RandomCalls {
    private static final List<String> BODY_FORMATS = List.of(
            "text %d",
            "%d", "{\"n\":  %d}", " [%d]\n", "\"%d\"", "<a>é😀 &amp; %d</a>", "{broken %d", "\t\\n \"%d\"\r\n");
    private static final List<String> ATTRIBUTES = List.of(
            "\"color\": {\"DataType\": \"String\", \"StringValue\": \"grün\"}",
            "\"order.id\": {\"DataType\": \"Number\", \"StringValue\": \"42\"}",
            "\"order.kind\": {\"DataType\": \"String.label\", \"StringValue\": \"a b\"}",
            "\"Icon\": {\"DataType\": \"Binary\", \"BinaryValue\": \"AP8=\"}");

    private final Random random;
    private final QueuePair queues;
    private final boolean fifo;
    private int messageCount;

    RandomCalls(long seed, QueuePair queues, boolean fifo) {
        this.random = new Random(seed);
        this.queues = queues;
        this.fifo = fifo;
    }

    static ObjectNode parseMembers(String members) {
        return Json.tree("{" + members + "}").asObject();
    }

    void compareNextCall() {
        switch (random.nextInt(queues.inFlight.isEmpty() ? 6 : 10)) {
            case 0, 1 -> compareSend(createMessage());
            case 2 ->
                queues.compare(
                        "SendMessageBatch",
                        createBatch(Stream.generate(this::createMessage)
                                .limit(random.nextInt(1, 5))
                                .toList()));
            case 3, 4 -> queues.compareReceiveAll(createReceive());
            case 5 -> queues.compare("GetQueueAttributes", parseMembers("""
                    "AttributeNames": ["ApproximateNumberOfMessages", "ApproximateNumberOfMessagesNotVisible",
                                       "ApproximateNumberOfMessagesDelayed", "VisibilityTimeout"]"""));
            case 6, 7 -> compareReports("DeleteMessage", "", true);
            case 8 -> compareReports("ChangeMessageVisibility", "\"VisibilityTimeout\": 0", true);
            default -> compareReports("ChangeMessageVisibility", "\"VisibilityTimeout\": 900", false);
        }
    }

    /** Sometimes sends a FIFO message twice, which both servers must deduplicate. */
    private void compareSend(ObjectNode message) {
        queues.compare("SendMessage", message);
        if (fifo && random.nextBoolean()) {
            queues.compare("SendMessage", message);
        }
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private ObjectNode createMessage() {
        ObjectNode message = Json.mapper()
                .createObjectNode()
                .put("MessageBody", pick(BODY_FORMATS).formatted(++messageCount));
        String attributes =
                ATTRIBUTES.stream().filter(_ -> random.nextInt(3) == 0).collect(Collectors.joining(","));
        if (!attributes.isEmpty()) {
            message.set("MessageAttributes", parseMembers(attributes));
        }
        if (fifo) {
            message.put("MessageGroupId", "group-" + random.nextInt(4))
                    .put("MessageDeduplicationId", "id-" + messageCount);
        } else if (random.nextInt(6) == 0) {
            message.put("DelaySeconds", pick(List.of(0, 900)));
        }
        return message;
    }

    /** Windlass delivers one message of a FIFO group at a time, so a FIFO queue is asked for one message. */
    private ObjectNode createReceive() {
        ObjectNode receive =
                Json.mapper().createObjectNode().put("MaxNumberOfMessages", fifo ? 1 : random.nextInt(1, 11));
        receive.putArray(pick(List.of("AttributeNames", "MessageSystemAttributeNames")))
                .add(pick(List.of("All", "ApproximateReceiveCount")));
        receive.putArray("MessageAttributeNames").add(pick(List.of("All", ".*", "order.id", "color", "absent")));
        return receive;
    }

    private static ObjectNode createBatch(List<ObjectNode> entries) {
        ObjectNode batch = Json.mapper().createObjectNode();
        entries.forEach(entry -> batch.withArrayProperty("Entries")
                .add(entry.put("Id", "e" + batch.path("Entries").size())));
        return batch;
    }

    private void compareReports(String operation, String members, boolean endsDelivery) {
        Collections.shuffle(queues.inFlight, random);
        boolean batched = random.nextBoolean();
        List<QueuePair.InFlight> messages =
                queues.inFlight.subList(0, batched ? Math.min(3, queues.inFlight.size()) : 1);
        queues.compare(batched ? operation + "Batch" : operation, getHandle -> {
            List<ObjectNode> entries = messages.stream()
                    .map(message -> parseMembers(members).put("ReceiptHandle", getHandle.apply(message)))
                    .toList();
            return batched ? createBatch(entries) : entries.getFirst();
        });
        if (endsDelivery) {
            messages.clear();
        }
    }
}

package dev.windlass.api.sqs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windlass.internal.json.Json;
import dev.windlass.internal.util.UuidIds;
import dev.windlass.job.JobOptions;
import dev.windlass.spi.pull.PulledJob;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Formats claimed jobs as messages, with the attributes that a {@code ReceiveMessage} request selects. */
record MessageFormat(List<String> systemAttributeNames, List<String> messageAttributeNames) {
    static MessageFormat read(Parameters parameters) {
        List<String> systemAttributeNames = new ArrayList<>(parameters.getTexts("MessageSystemAttributeNames"));
        // AWS has deprecated this name of the parameter, and most clients still use it.
        systemAttributeNames.addAll(parameters.getTexts("AttributeNames"));
        return new MessageFormat(systemAttributeNames, parameters.getTexts("MessageAttributeNames"));
    }

    ObjectNode formatResponse(List<PulledJob> jobs, Instant now) {
        ObjectNode response = Json.mapper().createObjectNode();
        jobs.forEach(job -> response.withArrayProperty("Messages").add(formatMessage(job, now)));
        return response;
    }

    /** Omits empty maps, as SQS does. Some clients fail to verify the checksum of an empty one. */
    private ObjectNode formatMessage(PulledJob pulled, Instant now) {
        Map<String, String> stored = pulled.job().options().origin().attributes();
        String body = new MessageBody(pulled.payload(), stored).decode();
        ObjectNode message = Json.mapper()
                .createObjectNode()
                .put("MessageId", UuidIds.toUuid(pulled.job().id().local()))
                .put("ReceiptHandle", pulled.token())
                .put("MD5OfBody", Md5.computeHex(body.getBytes(UTF_8)))
                .put("Body", body);
        if (!systemAttributeNames.isEmpty()) {
            listSystemAttributes(pulled, now).forEach((name, value) -> {
                if (value != null && (systemAttributeNames.contains("All") || systemAttributeNames.contains(name))) {
                    message.withObjectProperty("Attributes").put(name, value);
                }
            });
        }
        MessageAttributes attributes = MessageAttributes.select(stored, messageAttributeNames);
        if (!attributes.isEmpty()) {
            message.put("MD5OfMessageAttributes", attributes.computeMd5())
                    .set("MessageAttributes", attributes.toJson());
        }
        return message;
    }

    private static Map<String, @Nullable String> listSystemAttributes(PulledJob pulled, Instant now) {
        JobOptions options = pulled.job().options();
        Map<String, String> stored = options.origin().attributes();
        // A claim does not return the time of the first attempt, and the send is its lower bound.
        Instant firstReceivedAt = pulled.attempt() == 1 ? now : pulled.createdAt();
        String sequenceNumber = stored.get(OutgoingMessage.STORED_SEQUENCE_NUMBER);
        String key = sequenceNumber == null ? null : options.idempotencyKey();
        Map<String, @Nullable String> attributes = new LinkedHashMap<>();
        attributes.put("SenderId", SqsQueue.ACCOUNT_ID);
        attributes.put("SentTimestamp", Long.toString(pulled.createdAt().toEpochMilli()));
        attributes.put("ApproximateReceiveCount", Integer.toString(pulled.attempt()));
        attributes.put("ApproximateFirstReceiveTimestamp", Long.toString(firstReceivedAt.toEpochMilli()));
        attributes.put("MessageGroupId", options.group());
        attributes.put("MessageDeduplicationId", key == null ? null : key.substring(key.lastIndexOf(' ') + 1));
        attributes.put("SequenceNumber", sequenceNumber);
        attributes.put(OutgoingMessage.TRACE_HEADER, stored.get(OutgoingMessage.STORED_TRACE_HEADER));
        return attributes;
    }
}

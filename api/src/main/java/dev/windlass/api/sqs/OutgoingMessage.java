package dev.windlass.api.sqs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windlass.api.auth.SignatureV4;
import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.json.Json;
import dev.windlass.internal.text.Strings;
import dev.windlass.job.JobOptions;
import dev.windlass.job.NewJob;
import dev.windlass.job.Origin;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * A message to send, validated as far as is possible without its queue.
 *
 * @param size the bytes of the body and the attributes, as SQS counts them
 */
record OutgoingMessage(
        byte[] body,
        MessageBody encodedBody,
        MessageAttributes attributes,
        MessageAttributes systemAttributes,
        int size,
        @Nullable Integer delaySeconds,
        @Nullable String groupId,
        @Nullable String deduplicationId) {

    static final String TRACE_HEADER = "AWSTraceHeader";

    /** The keys in {@link Origin#attributes()} of the system attributes that no job option holds. */
    static final String STORED_TRACE_HEADER = "sqs:traceHeader";

    static final String STORED_SEQUENCE_NUMBER = "sqs:sequenceNumber";

    private static final Pattern ID = Pattern.compile("[!-~]{1,128}");

    static OutgoingMessage read(Parameters parameters) {
        String text = parameters.require("MessageBody").text();
        if (!MessageBody.isValidText(text)) {
            throw new SqsException(
                    SqsError.INVALID_MESSAGE_CONTENTS,
                    "MessageBody: has a character that XML does not allow; encode binary data as Base64");
        }
        MessageAttributes attributes = MessageAttributes.read(parameters.getMap("MessageAttributes"));
        MessageAttributes systemAttributes = MessageAttributes.read(parameters.getMap("MessageSystemAttributes"));
        if (!Set.of(TRACE_HEADER).containsAll(systemAttributes.values().keySet())) {
            throw new InvalidInputException("MessageSystemAttributes", "expected only " + TRACE_HEADER);
        }
        byte[] body = text.getBytes(UTF_8);
        return new OutgoingMessage(
                body,
                MessageBody.encode(text),
                attributes,
                systemAttributes,
                body.length + attributes.countBytes(),
                parameters
                        .findInteger("DelaySeconds", 0, QueueAttribute.MAX_DELAY_SECONDS)
                        .orElse(null),
                readId(parameters, "MessageGroupId"),
                readId(parameters, "MessageDeduplicationId"));
    }

    private static @Nullable String readId(Parameters parameters, String name) {
        String id = parameters.findText(name).orElse(null);
        if (id != null && !ID.matcher(id).matches()) {
            throw new InvalidInputException(
                    name, "expected 1 to 128 ASCII letters, digits and punctuation marks, got " + Strings.quote(id));
        }
        return id;
    }

    /** Applies the rules and defaults of {@code queue}. {@code sequenceNumber} is null for a standard queue. */
    NewJob toJob(SqsQueue queue, @Nullable String sequenceNumber) {
        int maxSize = queue.getInteger(QueueAttribute.MAXIMUM_MESSAGE_SIZE);
        if (size > maxSize) {
            throw new InvalidInputException(
                    "MessageBody", "the message is " + size + " bytes, and the limit is " + maxSize);
        }
        JobOptions options = JobOptions.NONE.origin(createOrigin(sequenceNumber));
        if (queue.isFifo()) {
            options = options.idempotencyKey(createFifoKey(queue));
        } else if (deduplicationId != null) {
            throw new InvalidInputException(
                    "MessageDeduplicationId", "is valid only for a queue whose name ends in .fifo");
        }
        int delay =
                delaySeconds == null || queue.isFifo() ? queue.getInteger(QueueAttribute.DELAY_SECONDS) : delaySeconds;
        options = delay == 0 ? options : options.delay(Duration.ofSeconds(delay));
        return new NewJob(queue.name(), encodedBody.payload(), groupId == null ? options : options.group(groupId));
    }

    private Origin createOrigin(@Nullable String sequenceNumber) {
        Map<String, String> stored = attributes.toStored();
        stored.putAll(encodedBody.attributes());
        systemAttributes.values().forEach((_, value) -> stored.put(STORED_TRACE_HEADER, value.text()));
        if (sequenceNumber != null) {
            stored.put(STORED_SEQUENCE_NUMBER, sequenceNumber);
        }
        // OpenTelemetry's instrumentation of SQS clients sends the W3C trace context as message attributes.
        return stored.isEmpty()
                ? Origin.NONE
                : Origin.NONE.attributes(stored).trace(stored.get("traceparent"), stored.get("tracestate"));
    }

    /** Validates the message for a FIFO queue. The key ends with the deduplication id, after a space if it has a scope. */
    private String createFifoKey(SqsQueue queue) {
        if (!queue.settings().groupOrdered()) {
            throw new InvalidInputException(
                    "QueueUrl",
                    "the name ends in .fifo, but groupOrdered is off; turn that setting on, or call CreateQueue");
        }
        if (groupId == null) {
            throw new SqsException(SqsError.MISSING_PARAMETER, "MessageGroupId: is required for a FIFO queue");
        }
        if (delaySeconds != null && delaySeconds > 0) {
            throw new InvalidInputException(
                    "DelaySeconds", "a FIFO queue takes a delay only as an attribute of the queue");
        }
        if (deduplicationId == null
                && !queue.getText(QueueAttribute.CONTENT_BASED_DEDUPLICATION).equals("true")) {
            throw new InvalidInputException(
                    "MessageDeduplicationId", "is required unless the queue has ContentBasedDeduplication");
        }
        String id = deduplicationId == null ? SignatureV4.computeSha256(body) : deduplicationId;
        return queue.getText(QueueAttribute.DEDUPLICATION_SCOPE).equals("messageGroup") ? groupId + " " + id : id;
    }

    /** The checksums of the response, which the client compares with its own. */
    ObjectNode computeChecksums() {
        ObjectNode json = Json.mapper().createObjectNode().put("MD5OfMessageBody", Md5.computeHex(body));
        if (!attributes.isEmpty()) {
            json.put("MD5OfMessageAttributes", attributes.computeMd5());
        }
        if (!systemAttributes.isEmpty()) {
            json.put("MD5OfMessageSystemAttributes", systemAttributes.computeMd5());
        }
        return json;
    }
}

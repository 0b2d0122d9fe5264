package dev.windlass.api.sqs;

import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.json.JsonField;
import dev.windlass.internal.json.Validation;
import dev.windlass.internal.text.Strings;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The table of the queue attributes that a client can set. */
enum QueueAttribute {
    DELAY_SECONDS("DelaySeconds", "0", integer(0, QueueAttribute.MAX_DELAY_SECONDS)),
    MAXIMUM_MESSAGE_SIZE("MaximumMessageSize", "1048576", integer(1024, QueueAttribute.MAX_MESSAGE_BYTES)),
    MESSAGE_RETENTION_PERIOD("MessageRetentionPeriod", "345600", integer(60, 1_209_600)),
    RECEIVE_MESSAGE_WAIT_TIME_SECONDS(
            "ReceiveMessageWaitTimeSeconds", "0", integer(0, QueueAttribute.MAX_WAIT_SECONDS)),
    VISIBILITY_TIMEOUT("VisibilityTimeout", "30", integer(0, QueueAttribute.MAX_VISIBILITY_SECONDS)),
    REDRIVE_POLICY(
            "RedrivePolicy",
            "",
            text -> text.isEmpty() ? "" : RedrivePolicy.parse(text).format()),
    FIFO_QUEUE("FifoQueue", "true", choice("true", "false")),
    CONTENT_BASED_DEDUPLICATION("ContentBasedDeduplication", "false", choice("true", "false")),
    DEDUPLICATION_SCOPE("DeduplicationScope", "queue", choice("queue", "messageGroup")),
    FIFO_THROUGHPUT_LIMIT("FifoThroughputLimit", "perQueue", choice("perQueue", "perMessageGroupId")),
    KMS_DATA_KEY_REUSE_PERIOD_SECONDS("KmsDataKeyReusePeriodSeconds", "", integer(60, 86_400)),
    // Accepting these would promise a protection that the queue does not have.
    SQS_MANAGED_SSE_ENABLED("SqsManagedSseEnabled", "false", unsupported("false", "set WINDLASS_ENCRYPTION_KEYS")),
    KMS_MASTER_KEY_ID("KmsMasterKeyId", "", unsupported("", "set WINDLASS_ENCRYPTION_KEYS")),
    POLICY("Policy", "", unsupported("", "limit a token to queues")),
    REDRIVE_ALLOW_POLICY(
            "RedriveAllowPolicy", "", unsupported("", "leave it out, since each queue keeps its own dead jobs"));

    static final int MAX_DELAY_SECONDS = 900;
    static final int MAX_WAIT_SECONDS = 20;
    static final int MAX_VISIBILITY_SECONDS = 43_200;
    static final int MAX_MESSAGE_BYTES = 1 << 20;

    final String sqsName;

    /** Empty for an attribute that is absent by default. */
    final String defaultValue;

    @SuppressWarnings("ImmutableEnumChecker") // Normalizers hold no state.
    private final UnaryOperator<String> normalizer;

    QueueAttribute(String sqsName, String defaultValue, UnaryOperator<String> normalizer) {
        this.sqsName = sqsName;
        this.defaultValue = defaultValue;
        this.normalizer = normalizer;
    }

    static Optional<QueueAttribute> find(String sqsName) {
        return Stream.of(values())
                .filter(attribute -> attribute.sqsName.equals(sqsName))
                .findFirst();
    }

    /** Validates the attributes of a request, and returns them in their stored form. */
    static Map<String, String> readAll(Map<String, JsonField> members, boolean fifo) {
        Map<String, String> values = new TreeMap<>();
        members.forEach((name, field) -> {
            QueueAttribute attribute = find(name).orElseThrow(() -> createUnknownNameError(name));
            String value = attribute.normalize(field);
            if (attribute == FIFO_QUEUE && Boolean.parseBoolean(value) != fifo) {
                throw new InvalidInputException(name, "must be true if and only if the queue's name ends in .fifo");
            }
            if (fifo || !attribute.isFifoOnly()) {
                values.put(name, value);
            } else if (attribute != FIFO_QUEUE) {
                throw new SqsException(SqsError.INVALID_ATTRIBUTE_NAME, name + ": is valid only for a FIFO queue");
            }
        });
        return values;
    }

    static SqsException createUnknownNameError(String name) {
        return new SqsException(SqsError.INVALID_ATTRIBUTE_NAME, "unknown attribute " + Strings.quote(name));
    }

    boolean isFifoOnly() {
        return switch (this) {
            case FIFO_QUEUE, CONTENT_BASED_DEDUPLICATION, DEDUPLICATION_SCOPE, FIFO_THROUGHPUT_LIMIT -> true;
            default -> false;
        };
    }

    private String normalize(JsonField field) {
        try {
            return normalizer.apply(field.detached().text().strip());
        } catch (InvalidInputException e) {
            throw new SqsException(
                    SqsError.INVALID_ATTRIBUTE_VALUE,
                    String.valueOf(e.under(sqsName).getMessage()));
        }
    }

    private static UnaryOperator<String> integer(int min, int max) {
        return text -> Integer.toString(parseInteger("", text, min, max));
    }

    static int parseInteger(String field, String text, int min, int max) {
        if (!text.matches("-?\\d{1,9}")) {
            throw new InvalidInputException(field, "expected " + min + " to " + max + ", got " + Strings.quote(text));
        }
        return Validation.range(field, Integer.parseInt(text), min, max);
    }

    private static UnaryOperator<String> choice(String first, String second) {
        return text -> Stream.of(first, second)
                .filter(text::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() -> new InvalidInputException(
                        "", "expected " + first + " or " + second + ", got " + Strings.quote(text)));
    }

    private static UnaryOperator<String> unsupported(String disabledValue, String alternative) {
        return text -> {
            if (!text.equalsIgnoreCase(disabledValue)) {
                throw new InvalidInputException("", "is not supported by Windlass; " + alternative);
            }
            return disabledValue;
        };
    }
}

package dev.windlass.api.sqs;

import dev.windlass.internal.text.Strings;
import dev.windlass.queue.QueueSettings;
import java.util.Map;
import java.util.TreeMap;

/** An existing queue, with the attributes that SQS clients have stored for it. */
record SqsQueue(String name, Map<String, String> storedAttributes, QueueSettings settings) {
    static final String ACCOUNT_ID = "000000000000";

    static boolean isFifoName(String name) {
        return name.endsWith(".fifo");
    }

    static SqsException createNotFoundError(String name) {
        return new SqsException(SqsError.QUEUE_DOES_NOT_EXIST, "there is no queue " + Strings.quote(name));
    }

    boolean isFifo() {
        return isFifoName(name);
    }

    String getText(QueueAttribute attribute) {
        return storedAttributes.getOrDefault(attribute.sqsName, attribute.defaultValue);
    }

    int getInteger(QueueAttribute attribute) {
        return Integer.parseInt(getText(attribute));
    }

    /** The stored attributes and the defaults. The redrive count is {@code maxAttempts}, which an operator can change. */
    Map<String, String> listAttributes() {
        Map<String, String> attributes = new TreeMap<>(storedAttributes);
        for (QueueAttribute attribute : QueueAttribute.values()) {
            if (!attribute.defaultValue.isEmpty() && (isFifo() || !attribute.isFifoOnly())) {
                attributes.putIfAbsent(attribute.sqsName, attribute.defaultValue);
            }
        }
        attributes.computeIfPresent(
                QueueAttribute.REDRIVE_POLICY.sqsName,
                (_, policy) -> new RedrivePolicy(
                                RedrivePolicy.parse(policy).deadLetterTargetArn(), settings.maxAttempts())
                        .format());
        return attributes;
    }
}

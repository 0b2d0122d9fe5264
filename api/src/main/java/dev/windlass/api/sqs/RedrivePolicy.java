package dev.windlass.api.sqs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windlass.internal.json.Json;
import dev.windlass.internal.json.JsonField;
import java.util.regex.Pattern;

/** A queue's {@code RedrivePolicy}. Only the count takes effect, as {@code maxAttempts}. */
record RedrivePolicy(String deadLetterTargetArn, int maxReceiveCount) {
    /** The largest count that SQS accepts. A queue without a policy gets it, since SQS then retries for days. */
    static final int MAX_RECEIVE_COUNT = 1000;

    private static final int DEFAULT_RECEIVE_COUNT = 10;
    private static final Pattern ARN = Pattern.compile("[!-~]{1,300}");

    static RedrivePolicy parse(String json) {
        JsonField policy = Parameters.parse(json.getBytes(UTF_8)).fields();
        JsonField arn = policy.required("deadLetterTargetArn");
        if (!ARN.matcher(arn.text()).matches()) {
            throw arn.expected("the ARN of a queue");
        }
        // AWS's own examples write the count both as a number and as a string.
        int count = policy.optional("maxReceiveCount")
                .map(field -> field.node().isString() ? field.text() : Integer.toString(field.integer()))
                .map(text -> QueueAttribute.parseInteger("maxReceiveCount", text, 1, MAX_RECEIVE_COUNT))
                .orElse(DEFAULT_RECEIVE_COUNT);
        return new RedrivePolicy(arn.text(), count);
    }

    String format() {
        return Json.text(Json.mapper()
                .createObjectNode()
                .put("deadLetterTargetArn", deadLetterTargetArn)
                .put("maxReceiveCount", maxReceiveCount));
    }
}

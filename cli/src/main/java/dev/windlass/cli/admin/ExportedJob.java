package dev.windlass.cli.admin;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.json.Json;
import dev.windlass.internal.json.JsonField;
import dev.windlass.internal.json.JsonInput;
import dev.windlass.job.JobOptions;
import dev.windlass.job.Origin;
import dev.windlass.json.JsonText;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.core.JsonToken;

/** A line of {@code jobs export} or {@code dlq export}, from which the job can be enqueued again. */
final class ExportedJob {
    /** Every exported job has these fields, and a payload is very unlikely to have them all. */
    private static final List<String> IDENTIFYING_FIELDS =
            List.of("id", "queue", "state", "payload", "result", "createdAt", "finishedAt", "reason", "attempts");

    private final Map<String, byte[]> fields;

    private ExportedJob(Map<String, byte[]> fields) {
        this.fields = fields;
    }

    /** Returns empty if {@code json} is any other value. */
    static Optional<ExportedJob> parse(byte[] json) {
        // Saves a second parse of almost every ordinary payload.
        if (!new String(json, ISO_8859_1).contains("\"finishedAt\"")) {
            return Optional.empty();
        }
        Map<String, byte[]> fields = JsonInput.readOne(json, ExportedJob::readFields);
        return fields.keySet().containsAll(IDENTIFYING_FIELDS)
                ? Optional.of(new ExportedJob(fields))
                : Optional.empty();
    }

    String getQueue() {
        return getRequiredText("queue");
    }

    JsonText getPayload() {
        return findField("payloadText")
                .map(text -> JsonText.parse(text.text()))
                .orElseGet(() -> JsonText.trusted(requireNonNull(fields.get("payload"))));
    }

    /**
     * Adds the exported options that {@code flags} does not set. A job without an idempotency key gets its former id as
     * the key: that is the key its handler saw, and it makes a repeated import a duplicate.
     */
    JobOptions mergeOptions(JobOptions flags) {
        JobOptions options = flags.origin(readOrigin());
        if (flags.idempotencyKey() == null) {
            options = options.idempotencyKey(findText("idempotencyKey").orElse(getRequiredText("id")));
        }
        if (flags.group() == null) {
            options = findText("group").map(options::group).orElse(options);
        }
        for (JsonField tag : findField("tags").map(JsonField::items).orElse(List.of())) {
            options = options.addTags(List.of(tag.text()));
        }
        if (flags.priority() == 0) {
            options = findField("priority")
                    .map(JsonField::integer)
                    .map(options::priority)
                    .orElse(options);
        }
        return findText("uniqueKey").map(options::uniqueKey).orElse(options);
    }

    private Origin readOrigin() {
        Map<String, String> attributes = new HashMap<>();
        findField("attributes")
                .ifPresent(field -> field.members().forEach((name, value) -> attributes.put(name, value.text())));
        Origin origin = findText("eventType")
                .map(Origin.NONE::event)
                .orElse(Origin.NONE)
                .attributes(attributes);
        try {
            return findText("scheduledFor")
                    .map(time -> origin.tick(getRequiredText("schedule"), OffsetDateTime.parse(time)))
                    .orElse(origin);
        } catch (DateTimeParseException e) {
            throw new InvalidInputException("scheduledFor", "expected an ISO 8601 time with an offset");
        }
    }

    private String getRequiredText(String name) {
        return findText(name).orElseThrow(() -> new InvalidInputException(name, "is required in an exported job"));
    }

    private Optional<String> findText(String name) {
        return findField(name).map(JsonField::text);
    }

    private Optional<JsonField> findField(String name) {
        return Optional.ofNullable(fields.get(name))
                .map(json -> new JsonField(name, Json.tree(json)))
                .filter(field -> !field.node().isNull());
    }

    private static Map<String, byte[]> readFields(JsonInput input) {
        Map<String, byte[]> fields = new HashMap<>();
        if (input.parser().currentToken() != JsonToken.START_OBJECT) {
            input.parser().skipChildren();
            return fields;
        }
        while (input.parser().nextToken() == JsonToken.PROPERTY_NAME) {
            String name = input.parser().currentName();
            input.parser().nextToken();
            fields.put(name, input.rawValue());
        }
        return fields;
    }
}

package dev.windlass.schedule;

import dev.windlass.cron.Cron;
import dev.windlass.error.InvalidInputException;
import dev.windlass.flow.Flow;
import dev.windlass.internal.json.Json;
import dev.windlass.internal.json.JsonField;
import dev.windlass.internal.json.JsonInput;
import dev.windlass.internal.json.Validation;
import dev.windlass.internal.text.Strings;
import dev.windlass.job.NewJob;
import dev.windlass.json.JsonText;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.node.ObjectNode;

/** Reads the JSON and YAML form of a schedule. */
final class ScheduleReader {
    private static final List<String> NAMES = List.of(
            "queue",
            "payload",
            "flow",
            "cron",
            "every",
            "after",
            "zone",
            "overlap",
            "missed",
            "startWithin",
            "expectSuccessWithin",
            "pingUrl");

    // Many web frameworks refuse a body of `null`, and a record with no components needs an object.
    private static final JsonText NO_PAYLOAD = JsonText.parse("{}");

    private ScheduleReader() {}

    static Schedule fromFile(String id, JsonField object) {
        JsonField payload = object.members().get("payload");
        JsonField source = object.members().getOrDefault("flow", payload);
        return read(id, object, source == null ? NO_PAYLOAD : JsonText.parse(Json.bytes(source.node())));
    }

    static Schedule fromBody(String id, byte[] json) {
        return JsonInput.readOne(json, input -> {
            if (input.parser().currentToken() != JsonToken.START_OBJECT) {
                throw JsonField.root(Json.tree(input)).expected("an object");
            }
            ObjectNode rest = Json.mapper().createObjectNode();
            JsonText payload = NO_PAYLOAD;
            while (input.parser().nextToken() == JsonToken.PROPERTY_NAME) {
                String name = input.parser().currentName();
                input.parser().nextToken();
                if (rest.has(name)) {
                    throw new InvalidInputException(Strings.shorten(name, 100), "is given twice; keep one");
                } else if (name.equals("payload") || name.equals("flow")) {
                    payload = JsonText.trusted(input.rawValue());
                    rest.putNull(name);
                } else {
                    rest.set(name, Json.tree(input));
                }
            }
            if (rest.hasNonNull("pingUrl")) {
                throw new InvalidInputException(
                        "pingUrl", "can be set only in the scheduler's own file; move it there");
            }
            return read(id, JsonField.root(rest), payload);
        });
    }

    /** Reads a schedule whose {@code payload} or {@code flow} field has the value {@code content}. */
    private static Schedule read(String id, JsonField object, JsonText content) {
        NewJob job = readJob(id, object.object(NAMES), content);
        ZoneId zone =
                object.optional("zone").map(name -> Cron.zone(name.text())).orElse(Schedule.UTC);
        return new Schedule(
                id,
                job.queue(),
                job.payload(),
                object.optional("cron").map(cron -> Cron.of(cron.text(), zone)).orElse(null),
                duration(object, "every"),
                duration(object, "after"),
                zone,
                object.optional("overlap")
                        .map(rule -> rule.choice(Overlap.class))
                        .orElse(Overlap.SKIP),
                object.optional("missed").map(rule -> rule.choice(Missed.class)).orElse(Missed.ONCE),
                duration(object, "startWithin"),
                duration(object, "expectSuccessWithin"),
                object.optional("pingUrl").map(ScheduleReader::url).orElse(null));
    }

    private static NewJob readJob(String id, JsonField object, JsonText content) {
        JsonField flow = object.members().get("flow");
        if (flow != null && (object.node().has("queue") || object.node().has("payload"))) {
            throw flow.invalid("replaces queue and payload; remove them");
        }
        String queue = flow == null ? object.required("queue").text() : Flow.QUEUE;
        if (!queue.equals(Flow.QUEUE)) {
            return NewJob.of(queue, content);
        }
        Validation.name("id", id);
        try {
            return NewJob.of(queue, Flow.read(content.bytes(), id).toJson(JsonText.class::cast));
        } catch (InvalidInputException e) {
            throw e.under(flow == null ? "payload" : "flow");
        }
    }

    private static @Nullable Duration duration(JsonField object, String name) {
        return object.optional(name).map(JsonField::duration).orElse(null);
    }

    private static URI url(JsonField field) {
        try {
            return new URI(field.text().strip());
        } catch (URISyntaxException e) {
            throw field.invalid("is not a URL: " + e.getReason().toLowerCase(Locale.ROOT));
        }
    }
}

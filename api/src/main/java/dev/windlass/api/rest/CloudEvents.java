package dev.windlass.api.rest;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.windlass.api.problem.Problem;
import dev.windlass.api.server.JsonBody;
import dev.windlass.api.server.Request;
import dev.windlass.error.InvalidInputException;
import dev.windlass.event.Subscription;
import dev.windlass.internal.json.JsonField;
import dev.windlass.internal.json.JsonInput;
import dev.windlass.internal.json.Validation;
import dev.windlass.internal.text.Strings;
import dev.windlass.internal.util.Ids;
import dev.windlass.job.JobOptions;
import dev.windlass.job.Origin;
import dev.windlass.json.JsonText;
import java.net.URLDecoder;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonToken;

/** Reads the binary, structured and batched modes of the CloudEvents 1.0 HTTP binding. */
final class CloudEvents {
    private static final String MEDIA_TYPE_PREFIX = "application/cloudevents";
    private static final String STRUCTURED = "application/cloudevents+json";
    private static final String BATCH = "application/cloudevents-batch+json";
    private static final int MAX_BATCH_SIZE = 1000;

    /** The context attributes that a handler gets in {@link Origin#attributes()}. */
    private static final List<String> RETAINED_ATTRIBUTES = List.of("id", "source", "subject", "time");

    private CloudEvents() {}

    static boolean isCloudEvent(Request request) {
        return parseMediaType(request.header("content-type")).startsWith(MEDIA_TYPE_PREFIX)
                || hasAttributeHeaders(request);
    }

    private static boolean hasAttributeHeaders(Request request) {
        return Stream.of("ce-specversion", "ce-id", "ce-type").anyMatch(request.headers()::contains);
    }

    static List<Event> read(Request request) {
        String mediaType = parseMediaType(request.header("content-type"));
        if (mediaType.equals(BATCH)) {
            return readBatch(request);
        }
        if (mediaType.startsWith(MEDIA_TYPE_PREFIX)
                && !mediaType.equals(STRUCTURED)
                && !mediaType.equals(MEDIA_TYPE_PREFIX)) {
            throw new Problem(415, "expected " + STRUCTURED + " or " + BATCH + ", got " + Strings.quote(mediaType));
        }
        if (mediaType.startsWith(MEDIA_TYPE_PREFIX) || !hasAttributeHeaders(request)) {
            return List.of(readStructured(request, request.body()));
        }
        JsonText data = request.body().length == 0 ? JsonText.NULL : parseData(request.body(), mediaType);
        return List.of(createEvent(request, "ce-", name -> decodeHeader(request, "ce-" + name), data));
    }

    private static String parseMediaType(@Nullable String contentType) {
        return requireNonNullElse(contentType, "").split(";", 2)[0].strip().toLowerCase(Locale.ROOT);
    }

    private static List<Event> readBatch(Request request) {
        return JsonInput.readOne(request.body(), input -> {
            if (input.parser().currentToken() != JsonToken.START_ARRAY) {
                throw new InvalidInputException("", "expected a JSON array of CloudEvents");
            }
            List<Event> events = new ArrayList<>();
            while (input.parser().nextToken() != JsonToken.END_ARRAY) {
                if (events.size() == MAX_BATCH_SIZE) {
                    throw new Problem(413, "the batch has over " + MAX_BATCH_SIZE + " events; split it");
                }
                try {
                    events.add(readStructured(request, input.rawValue()));
                } catch (InvalidInputException e) {
                    throw e.under("[" + events.size() + "]");
                }
            }
            return events;
        });
    }

    private static Event readStructured(Request request, byte[] json) {
        JsonBody body = JsonBody.read(json, "data");
        return createEvent(request, "", name -> body.fields().optional(name).map(JsonField::text), readData(body));
    }

    private static Event createEvent(
            Request request, String prefix, Function<String, Optional<String>> attributes, JsonText data) {
        UnaryOperator<String> required = name -> attributes
                .apply(name)
                .filter(value -> !value.isEmpty())
                .orElseThrow(() -> new InvalidInputException(
                        prefix + name, "is required in a CloudEvent; post any other event to /v1/events/{type}"));
        String version = required.apply("specversion");
        if (!version.equals("1.0")) {
            throw new InvalidInputException(prefix + "specversion", "expected \"1.0\", got " + Strings.quote(version));
        }
        String source = required.apply("source");
        // Either may be longer than a key, and the length keeps one pair from reading as another.
        String key = "ce:" + Ids.digest(source.length() + ":" + source + required.apply("id"));
        Map<String, String> retained = new HashMap<>();
        RETAINED_ATTRIBUTES.forEach(name -> attributes.apply(name).ifPresent(value -> retained.put(name, value)));
        Origin origin = attributes
                .apply("traceparent")
                .map(parent ->
                        Origin.NONE.trace(parent, attributes.apply("tracestate").orElse(null)))
                .orElseGet(() -> JobHeaders.origin(request));
        Validation.payloadSize("payload", data.bytes());
        return new Event(
                Subscription.checkType(required.apply("type")),
                data,
                JobOptions.NONE.idempotencyKey(key).origin(origin.attributes(retained)));
    }

    /** The HTTP binding percent-encodes values, in which a plus is itself. */
    private static Optional<String> decodeHeader(Request request, String name) {
        String value = request.header(name);
        if (value == null) {
            return Optional.empty();
        }
        try {
            String bytes = URLDecoder.decode(JobHeaders.unquote(value).replace("+", "%2B"), ISO_8859_1);
            return Optional.of(
                    UTF_8.newDecoder().decode(ISO_8859_1.encode(bytes)).toString());
        } catch (IllegalArgumentException | CharacterCodingException e) {
            throw new InvalidInputException(name, "is not percent-encoded UTF-8; write a % as %25");
        }
    }

    private static JsonText readData(JsonBody body) {
        JsonField encoded = body.fields().optional("data_base64").orElse(null);
        if (encoded == null) {
            return requireNonNullElse(body.payload(), JsonText.NULL);
        }
        if (body.payload() != null) {
            throw encoded.invalid("give either data or data_base64, not both");
        }
        String mediaType = parseMediaType(
                body.fields().optional("datacontenttype").map(JsonField::text).orElse(null));
        try {
            byte[] bytes = Base64.getDecoder().decode(encoded.text());
            return encoded.within(() -> parseData(bytes, mediaType));
        } catch (IllegalArgumentException e) {
            throw encoded.expected("JSON in Base64");
        }
    }

    /** Data that is not JSON is malformed if {@code mediaType} is JSON or absent, and otherwise an unsupported format. */
    private static JsonText parseData(byte[] data, String mediaType) {
        try {
            return JsonText.parse(data);
        } catch (InvalidInputException e) {
            if (mediaType.isEmpty() || mediaType.endsWith("/json") || mediaType.endsWith("+json")) {
                throw e;
            }
            throw new Problem(415, "the event's data must be JSON, got " + Strings.quote(mediaType));
        }
    }
}

package dev.windlass.api.sqs;

import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.json.JsonField;
import dev.windlass.internal.json.Validation;
import dev.windlass.internal.text.Strings;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.json.JsonMapper;

/** The members of a request, or of one entry of a batch. Unknown members are ignored, as AWS's protocol requires. */
record Parameters(JsonField fields) {
    /** A full batch has under 2,000 tokens. The limit bounds the size of the tree. */
    private static final int MAX_TOKEN_COUNT = 5000;

    private static final ObjectMapper MAPPER = JsonMapper.builder(JsonFactory.builder()
                    .disable(JsonFactory.Feature.CANONICALIZE_PROPERTY_NAMES)
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxTokenCount(MAX_TOKEN_COUNT)
                            .maxNestingDepth(10)
                            .build())
                    .build())
            .build();

    static Parameters parse(byte[] body) {
        try {
            JsonNode root = body.length == 0 ? MAPPER.createObjectNode() : MAPPER.readTree(body);
            if (!root.isObject()) {
                throw new InvalidInputException("", "expected a JSON object");
            }
            return new Parameters(JsonField.root(root));
        } catch (JacksonException e) {
            throw new InvalidInputException(
                    "", "not a valid request: " + Strings.shorten(String.valueOf(e.getOriginalMessage()), 200));
        }
    }

    JsonField require(String name) {
        return fields.optional(name)
                .filter(field -> !field.node().isString() || !field.text().isEmpty())
                .orElseThrow(() -> new SqsException(SqsError.MISSING_PARAMETER, name + ": is required"));
    }

    Optional<String> findText(String name) {
        return fields.optional(name).map(JsonField::text);
    }

    Optional<Integer> findInteger(String name, int min, int max) {
        return fields.optional(name).map(field -> Validation.range(name, field.integer(), min, max));
    }

    /** Returns an empty list if the member is absent. */
    List<String> getTexts(String name) {
        return fields.optional(name)
                .map(list -> list.items().stream().map(JsonField::text).toList())
                .orElse(List.of());
    }

    /** Returns an empty map if the member is absent. */
    Map<String, JsonField> getMap(String name) {
        return fields.optional(name).map(JsonField::members).orElse(Map.of());
    }
}

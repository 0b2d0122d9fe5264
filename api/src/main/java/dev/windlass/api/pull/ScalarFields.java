package dev.windlass.api.pull;

import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.json.Json;
import dev.windlass.internal.json.JsonField;
import dev.windlass.internal.json.JsonInput;
import dev.windlass.internal.json.Validation;
import dev.windlass.internal.text.Strings;
import java.util.List;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Reads a JSON object with known fields from a stream. It builds no tree of a nested value, which would take many times its size. */
final class ScalarFields {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private ScalarFields() {}

    static JsonField createEmpty() {
        return JsonField.root(NODES.objectNode());
    }

    /**
     * Reads the object at the current token, whose fields must be among {@code names}.
     *
     * @param nestedNames the fields whose value {@code nestedReader} consumes. They are null in the result
     */
    static JsonField read(JsonInput input, List<String> names, List<String> nestedNames, Runnable nestedReader) {
        JsonParser parser = input.parser();
        if (parser.currentToken() != JsonToken.START_OBJECT) {
            throw new InvalidInputException("", "expected a JSON object");
        }
        ObjectNode fields = NODES.objectNode();
        while (parser.nextToken() == JsonToken.PROPERTY_NAME) {
            String name = parser.currentName();
            if (!names.contains(name)) {
                throw new InvalidInputException(
                        Strings.shorten(name, 100), "unknown field; " + Strings.hint(name, names));
            }
            if (fields.has(name)) {
                throw new InvalidInputException(name, "is given twice; remove one");
            }
            parser.nextToken();
            if (nestedNames.contains(name)) {
                nestedReader.run();
                fields.putNull(name);
            } else {
                fields.set(name, readScalar(input, name));
            }
        }
        return JsonField.root(fields);
    }

    /** An array or an object is returned empty, which is enough for the error that follows. */
    private static JsonNode readScalar(JsonInput input, String name) {
        JsonToken token = input.parser().currentToken();
        byte[] json = Validation.payloadSize(name, input.rawValue());
        return switch (token) {
            case VALUE_STRING -> NODES.stringNode(input.parser().getString());
            case START_OBJECT -> NODES.objectNode();
            case START_ARRAY -> NODES.arrayNode();
            default -> Json.tree(json);
        };
    }
}

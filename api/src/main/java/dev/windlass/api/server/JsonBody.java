package dev.windlass.api.server;

import dev.windlass.error.InvalidInputException;
import dev.windlass.error.TooLargeException;
import dev.windlass.internal.json.Json;
import dev.windlass.internal.json.JsonField;
import dev.windlass.internal.json.JsonInput;
import dev.windlass.internal.text.Strings;
import dev.windlass.json.JsonText;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.node.ObjectNode;

/**
 * The object in a request's body. A tree takes many times the memory of its text, so only small members become one.
 *
 * @param fields every member but the payload
 * @param payload the member that is kept byte for byte, if it is there
 */
public record JsonBody(JsonField fields, @Nullable JsonText payload) {
    private static final int MAX_FIELD_BYTES = 256 << 10;

    /** Reads an object, or an empty body as an empty one. */
    public static JsonBody read(byte[] body, String payloadName) {
        ObjectNode fields = Json.mapper().createObjectNode();
        if (body.length == 0) {
            return new JsonBody(JsonField.root(fields), null);
        }
        return JsonInput.readOne(body, input -> {
            JsonParser parser = input.parser();
            if (parser.currentToken() != JsonToken.START_OBJECT) {
                throw new InvalidInputException("", "expected a JSON object");
            }
            JsonText payload = null;
            long bytes = 0;
            while (parser.nextToken() == JsonToken.PROPERTY_NAME) {
                String name = parser.currentName();
                if (name.equals(payloadName) ? payload != null : fields.has(name)) {
                    throw new InvalidInputException(Strings.shorten(name, 100), "is given twice; remove one");
                }
                parser.nextToken();
                byte[] value = input.rawValue();
                if (name.equals(payloadName)) {
                    payload = JsonText.trusted(value);
                    continue;
                }
                bytes += name.length() + value.length;
                if (bytes > MAX_FIELD_BYTES) {
                    throw new TooLargeException(
                            Strings.shorten(name, 100), "the fields other than " + payloadName + " are over 256 KiB");
                }
                fields.set(name, Json.tree(value));
            }
            return new JsonBody(JsonField.root(fields), payload);
        });
    }

    /** The fields of a body that has no payload. */
    public static JsonField withoutPayload(byte[] body) {
        JsonBody members = read(body, "payload");
        if (members.payload() != null) {
            throw new InvalidInputException("payload", "unknown field; this call takes no payload");
        }
        return members.fields();
    }
}

package dev.windlass.api.sqs;

import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.json.Json;
import dev.windlass.json.JsonText;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A message's body as a job's payload, from which the body can be restored byte for byte. A JSON body is the payload, and
 * other text is a JSON string.
 *
 * @param attributes the whitespace around a JSON body. They are empty unless the payload alone would restore other text
 */
record MessageBody(JsonText payload, Map<String, String> attributes) {
    private static final String PREFIX = "sqs:bodyPrefix";
    private static final String SUFFIX = "sqs:bodySuffix";
    private static final String JSON_FIRST_CHARACTERS = "{[\"-0123456789tfn";
    private static final int MAX_WHITESPACE_LENGTH = 1024;

    static MessageBody encode(String body) {
        // In valid text, trim() removes exactly the characters that JSON treats as whitespace.
        String trimmed = body.trim();
        JsonText json = body.length() - trimmed.length() > MAX_WHITESPACE_LENGTH ? null : parseJson(trimmed);
        if (json == null) {
            return new MessageBody(JsonText.trusted(Json.bytes(body)), Map.of());
        }
        if (trimmed.length() == body.length() && !isString(json)) {
            return new MessageBody(json, Map.of());
        }
        int start = body.indexOf(trimmed.charAt(0));
        return new MessageBody(
                json, Map.of(PREFIX, body.substring(0, start), SUFFIX, body.substring(start + trimmed.length())));
    }

    private static @Nullable JsonText parseJson(String text) {
        try {
            // The first character rules out most other text without the cost of an exception.
            return text.isEmpty() || JSON_FIRST_CHARACTERS.indexOf(text.charAt(0)) < 0 ? null : JsonText.parse(text);
        } catch (InvalidInputException e) {
            return null;
        }
    }

    private static boolean isString(JsonText json) {
        return json.bytes()[0] == '"';
    }

    /** A string that another interface enqueued may not be a valid body, and then stays in its JSON form. */
    String decode() {
        if (attributes.containsKey(PREFIX)) {
            return attributes.get(PREFIX) + payload.text() + attributes.getOrDefault(SUFFIX, "");
        }
        String text = isString(payload) ? Json.tree(payload.bytes()).stringValue() : "";
        return text.isEmpty() || !isValidText(text) ? payload.text() : text;
    }

    /** Whether {@code text} has only the characters that SQS allows, which are those of XML 1.0. */
    static boolean isValidText(String text) {
        for (int i = 0; i < text.length(); ) {
            int c = text.codePointAt(i);
            boolean valid = c < 0x20
                    ? c == '\t' || c == '\n' || c == '\r'
                    : c < 0xD800 || (c >= 0xE000 && c != 0xFFFE && c != 0xFFFF);
            if (!valid) {
                return false;
            }
            i += Character.charCount(c);
        }
        return true;
    }
}

package dev.windlass.internal.json;

import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.text.Strings;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** Streams the members of a user's JSON object, so that values can be copied byte for byte. */
public final class JsonMembers {
    private JsonMembers() {}

    /**
     * Calls {@code valueReader} with each member's name, while {@code input} is at the first token of its value. An error
     * from {@code valueReader} gets the name as a prefix of its path. A duplicate name is rejected.
     */
    public static void forEachMember(JsonInput input, Consumer<String> valueReader) {
        JsonParser parser = input.parser();
        if (parser.currentToken() != JsonToken.START_OBJECT) {
            throw new InvalidInputException("", "expected an object, got " + describeValue(input));
        }
        Set<String> names = new HashSet<>();
        while (parser.nextToken() == JsonToken.PROPERTY_NAME) {
            String name = parser.currentName();
            parser.nextToken();
            try {
                if (!names.add(name)) {
                    throw new InvalidInputException("", "is given twice; rename or remove one");
                }
                valueReader.accept(name);
            } catch (InvalidInputException e) {
                throw e.under(Strings.shorten(name, 100));
            }
        }
    }

    /** The value at the current token, short enough for an error message. */
    public static String describeValue(JsonInput input) {
        return switch (input.parser().currentToken()) {
            case START_OBJECT -> "an object";
            case START_ARRAY -> "a list";
            case VALUE_STRING -> Strings.quote(input.parser().getString());
            default -> Strings.shorten(input.parser().getString(), 60);
        };
    }
}

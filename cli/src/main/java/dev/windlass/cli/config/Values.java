package dev.windlass.cli.config;

import java.math.BigDecimal;
import java.util.function.Function;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.util.RawValue;

/** How a part's scalars become JSON. */
enum Values {
    /** What JSON would read as a number or a boolean is one, and the rest is text: {@code no}, {@code 03:00}, {@code 010}. */
    TYPED,

    /** As {@link #TYPED}, with each number kept digit for digit. */
    PAYLOAD,

    /** Everything is text, as arguments, headers and secrets are. */
    TEXT;

    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
    private static final Pattern NUMBER = Pattern.compile("-?(0|[1-9]\\d*)(\\.\\d+)?([eE][+-]?\\d{1,4})?");
    private static final Pattern BOOLEAN = Pattern.compile("true|True|TRUE|false|False|FALSE");
    private static final int LONGEST_SETTING = 100;

    JsonNode of(Part part, Function<Part.Scalar, String> texts) {
        if (part instanceof Part.Mapping mapping) {
            ObjectNode object = NODES.objectNode();
            mapping.members()
                    .forEach((name, member) -> object.set(
                            name, (this == TYPED && name.equals("payload") ? PAYLOAD : this).of(member, texts)));
            return object;
        }
        if (part instanceof Part.Scalar scalar) {
            return scalar.isNull() ? NODES.nullNode() : of(texts.apply(scalar), scalar.plain());
        }
        ArrayNode array = NODES.arrayNode();
        for (Part item : part.children()) {
            array.add(
                    this == TEXT && item instanceof Part.Scalar word
                            ? NODES.stringNode(texts.apply(word))
                            : of(item, texts));
        }
        return array;
    }

    private JsonNode of(String text, boolean plain) {
        if (this == TEXT || !plain) {
            return NODES.stringNode(text);
        }
        if (BOOLEAN.matcher(text).matches()) {
            return NODES.booleanNode(Boolean.parseBoolean(text));
        }
        boolean number = NUMBER.matcher(text).matches();
        if (number && this == PAYLOAD) {
            return NODES.rawValueNode(new RawValue(text));
        }
        return number && text.length() <= LONGEST_SETTING
                ? NODES.numberNode(new BigDecimal(text))
                : NODES.stringNode(text);
    }
}

package dev.windlass.cli.admin;

import dev.windlass.error.InvalidInputException;
import dev.windlass.json.JsonText;
import dev.windlass.option.ValueType;
import java.util.Locale;
import java.util.regex.Pattern;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Spec;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * Options that stand for the fields of a JSON object, as {@code --max-attempts} does for {@code maxAttempts}. The reader
 * that HTTP uses then checks them. An option's label says how its text becomes a value.
 */
abstract class Flags {
    /** A whole number, or a word such as {@code none}. */
    static final String NUMBER = "N";

    /** A list with commas, or JSON. */
    static final String WAITS = "WAITS";

    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    @Spec
    CommandSpec spec;

    /** The options that were given. */
    final ObjectNode given() {
        ObjectNode object = NODES.objectNode();
        for (OptionSpec option : spec.options()) {
            Object value = option.getValue();
            if (value != null) {
                String name = fieldOf(option.longestName());
                object.set(name, getValueType(option).parseText(name, value.toString()));
            }
        }
        return object;
    }

    private static String fieldOf(String option) {
        return Pattern.compile("-(.)")
                .matcher(option.substring(2))
                .replaceAll(letter -> letter.group(1).toUpperCase(Locale.ROOT));
    }

    private static ValueType getValueType(OptionSpec option) {
        return switch (option.paramLabel()) {
            case NUMBER -> ValueType.INTEGER;
            case WAITS -> ValueType.BACKOFF;
            default -> option.typeInfo().isBoolean() ? ValueType.BOOLEAN : ValueType.TEXT;
        };
    }

    /** Reads a payload that was given as an argument. */
    static JsonText payload(String json) {
        try {
            return JsonText.parse(json);
        } catch (InvalidInputException e) {
            throw new InvalidInputException(
                    "payload", e.problem() + "; in a shell, put JSON in single quotes: '{\"name\": \"Ada\"}'");
        }
    }
}

package dev.windlass.option;

import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.json.Json;
import dev.windlass.internal.text.Numbers;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;

/** The type of an option's value, which determines how text from a flag, a form or a property becomes JSON. */
public enum ValueType {
    INTEGER,
    BOOLEAN,
    TEXT,
    DURATION,
    TIME,
    RATE,
    /** Comma-separated texts, or a JSON array. */
    TEXT_LIST,
    /** One duration, a comma-separated list of them, or JSON. */
    BACKOFF,
    /** A number of failures, or a JSON object. */
    CIRCUIT_BREAKER,
    /** A number of jobs, a duration, or a JSON object. */
    HISTORY;

    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    /**
     * Converts text to JSON. A word, such as {@code none}, becomes a string, which the option accepts or rejects.
     *
     * @param path the name that an error gives to the value
     */
    public JsonNode parseText(String path, String text) {
        if (text.isEmpty()) {
            // Ignoring it would let an unset shell variable widen a filter.
            throw new InvalidInputException(path, "is empty; give it a value or leave it out");
        }
        return switch (this) {
            case TEXT, DURATION, TIME, RATE -> NODES.stringNode(text);
            case INTEGER -> parseInteger(path, text);
            case BOOLEAN ->
                text.matches("(?i)\\s*(true|false)\\s*")
                        ? NODES.booleanNode(Boolean.parseBoolean(text.strip()))
                        : NODES.stringNode(text);
            case BACKOFF, TEXT_LIST -> isJson(text) ? parseJson(path, text) : parseList(text);
            case CIRCUIT_BREAKER -> isJson(text) ? parseJson(path, text) : parseInteger(path, text);
            case HISTORY -> isJson(text) ? parseJson(path, text) : NODES.stringNode(text);
        };
    }

    private static JsonNode parseInteger(String path, String text) {
        return text.chars().anyMatch(Character::isDigit)
                ? NODES.numberNode(Numbers.parseInteger(path, text))
                : NODES.stringNode(text);
    }

    private static boolean isJson(String text) {
        return text.matches("(?s)\\s*[\\[{].*");
    }

    private static JsonNode parseJson(String path, String text) {
        try {
            return Json.tree(text);
        } catch (InvalidInputException e) {
            throw e.under(path);
        }
    }

    private static JsonNode parseList(String text) {
        if (!text.contains(",")) {
            return NODES.stringNode(text);
        }
        ArrayNode items = NODES.arrayNode();
        Stream.of(text.split(",", -1)).forEach(items::add);
        return items;
    }
}

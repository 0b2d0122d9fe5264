package dev.windlass.internal.json;

import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.text.Strings;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * A value in a user's JSON or YAML, with its path. Each reader takes one type and nothing that merely resembles it, and
 * its error names the path, what was expected and what came.
 */
public record JsonField(String path, JsonNode node) {
    public static JsonField root(JsonNode node) {
        return new JsonField("", node);
    }

    public static JsonField parse(byte[] json) {
        return root(Json.tree(json));
    }

    /** Checks that this is an object with no names but these. */
    public JsonField object(Collection<String> names) {
        for (String name : members().keySet()) {
            if (!names.contains(name)) {
                throw child(Strings.shorten(name, 100)).invalid("unknown field; " + Strings.hint(name, names));
            }
        }
        return this;
    }

    public JsonField object(String... names) {
        return object(List.of(names));
    }

    /** The members of an object, in order. */
    public Map<String, JsonField> members() {
        if (!node.isObject()) {
            throw expected("an object");
        }
        Map<String, JsonField> members = new LinkedHashMap<>();
        node.propertyNames().forEach(name -> members.put(name, child(name)));
        return members;
    }

    /** The member, unless it is absent or null. */
    public Optional<JsonField> optional(String name) {
        return node.hasNonNull(name) ? Optional.of(child(name)) : Optional.empty();
    }

    public JsonField required(String name) {
        return optional(name).orElseThrow(() -> child(name).invalid("is required"));
    }

    public List<JsonField> items() {
        if (!node.isArray()) {
            throw expected("a list");
        }
        return IntStream.range(0, node.size())
                .mapToObj(i -> new JsonField(path + "[" + i + "]", node.get(i)))
                .toList();
    }

    public String text() {
        if (!node.isString()) {
            throw expected("a string");
        }
        return node.stringValue();
    }

    /** Whether this is the given word, in any letter case. */
    public boolean is(String word) {
        return node.isString() && node.stringValue().strip().equalsIgnoreCase(word);
    }

    public boolean bool() {
        if (!node.isBoolean()) {
            throw expected("true or false");
        }
        return node.booleanValue();
    }

    public int integer() {
        if (!node.canConvertToInt() || !node.canConvertToExactIntegral()) {
            boolean quotedNumber = node.isString() && node.stringValue().matches("-?\\d+");
            String form = quotedNumber ? ", with no quotes" : node.isNumber() ? " up to " + Integer.MAX_VALUE : "";
            throw expected("a whole number" + form);
        }
        return node.intValue();
    }

    public double number() {
        if (!node.isNumber()) {
            throw expected("a number");
        }
        return node.doubleValue();
    }

    public Duration duration() {
        if (!node.isString()) {
            throw Durations.expected(path, shown());
        }
        return Durations.parse(path, node.stringValue());
    }

    public Instant time() {
        return Durations.parseTime(path, node.isString() ? node.stringValue() : shown());
    }

    /** The constant whose name this is, in any letter case and with hyphens for underscores. */
    public <E extends Enum<E>> E choice(Class<E> type) {
        return choice(path, text(), type);
    }

    public static <E extends Enum<E>> E choice(String path, String text, Class<E> type) {
        List<String> words =
                Stream.of(type.getEnumConstants()).map(JsonField::word).toList();
        int index = words.indexOf(text.strip().toLowerCase(Locale.ROOT));
        if (index < 0) {
            throw new InvalidInputException(path, Strings.quote(text) + " is not known; " + Strings.hint(text, words));
        }
        return type.getEnumConstants()[index];
    }

    /** How a constant is written in JSON, flags and Lua. */
    public static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** Builds something whose own checks name fields relative to this one. */
    public <T> T within(Supplier<T> build) {
        try {
            return build.get();
        } catch (InvalidInputException e) {
            throw e.under(path);
        }
    }

    /** This value as the root of its own paths, for use inside {@link #within}. */
    public JsonField detached() {
        return root(node);
    }

    public InvalidInputException expected(String what) {
        return invalid("expected " + what + ", got " + shown());
    }

    public InvalidInputException invalid(String problem) {
        return new InvalidInputException(path, problem);
    }

    private JsonField child(String name) {
        return new JsonField(path.isEmpty() ? name : path + "." + name, node.path(name));
    }

    private String shown() {
        return node.isObject() ? "an object" : node.isArray() ? "a list" : Strings.shorten(node.toString(), 60);
    }
}

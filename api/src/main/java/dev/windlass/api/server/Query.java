package dev.windlass.api.server;

import dev.windlass.error.InvalidInputException;
import dev.windlass.error.TooLargeException;
import dev.windlass.internal.json.Json;
import dev.windlass.internal.json.JsonField;
import dev.windlass.internal.json.Validation;
import dev.windlass.internal.text.Strings;
import dev.windlass.job.Page;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The parameters of a query string or a form. An error names the parameter. */
public record Query(Map<String, String> values) {
    private static final int MAX_PARAMETERS = 20_000;

    public static Query parse(String encoded) {
        // Netty silently drops the parameters beyond its limit.
        if (encoded.chars().filter(c -> c == '&').count() >= MAX_PARAMETERS) {
            throw new TooLargeException("", "expected at most " + MAX_PARAMETERS + " parameters; send fewer");
        }
        Map<String, List<String>> all;
        try {
            all = QueryStringDecoder.builder()
                    .hasPath(false)
                    .maxParams(MAX_PARAMETERS)
                    .semicolonIsNormalChar(true)
                    .build(withRawBytesEncoded(encoded))
                    .parameters();
        } catch (IllegalArgumentException e) {
            throw new InvalidInputException("", "the query has a % that is not followed by two hex digits; write %25");
        }
        Map<String, String> values = new LinkedHashMap<>();
        all.forEach((name, given) -> {
            if (given.size() > 1) {
                throw new InvalidInputException(Strings.shorten(name, 100), "is given twice; remove one");
            }
            values.put(name, given.get(0));
        });
        return new Query(values);
    }

    /** Some clients send UTF-8 as it is, and the request line is read as Latin-1. */
    private static String withRawBytesEncoded(String text) {
        StringBuilder encoded = new StringBuilder(text.length());
        text.chars()
                .forEach(c ->
                        encoded.append((c < 0x80 || c > 0xff) ? Character.toString(c) : "%" + Integer.toHexString(c)));
        return encoded.toString();
    }

    /** Rejects any other parameter, because a misspelled filter would match more jobs than intended. */
    public Query only(List<String> names) {
        for (String name : values.keySet()) {
            if (!names.contains(name)) {
                String hint = names.isEmpty() ? "this call takes none" : Strings.hint(name, names);
                throw new InvalidInputException(Strings.shorten(name, 100), "unknown parameter; " + hint);
            }
        }
        return this;
    }

    public @Nullable String text(String name) {
        return values.get(name);
    }

    /** False if absent, and true if given with no value. */
    public boolean flag(String name) {
        String text = values.getOrDefault(name, "false");
        if (!text.isEmpty() && !text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
            throw new InvalidInputException(name, "expected true or false, got " + Strings.quote(text));
        }
        return !text.equalsIgnoreCase("false");
    }

    public int limit(int defaultLimit) {
        String text = values.get("limit");
        if (text != null && !text.matches("-?\\d{1,9}")) {
            throw new InvalidInputException(
                    "limit", "expected 1 to " + Page.MAX_LIMIT + ", got " + Strings.quote(text));
        }
        return text == null ? defaultLimit : Validation.range("limit", Integer.parseInt(text), 1, Page.MAX_LIMIT);
    }

    public @Nullable String cursor() {
        String cursor = values.get("cursor");
        return cursor == null || cursor.isEmpty() ? null : cursor;
    }

    /** The parameters as an object of strings, for the readers that bodies use. */
    public JsonField asObject() {
        ObjectNode object = Json.mapper().createObjectNode();
        values.forEach(object::put);
        return JsonField.root(object);
    }
}

package dev.windlass.api.sqs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.json.Json;
import dev.windlass.internal.json.JsonField;
import dev.windlass.internal.text.Strings;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import tools.jackson.databind.node.ObjectNode;

/**
 * A message's attributes, by name. In {@link Origin#attributes()} each is stored under its name, and a type other than
 * {@code String} under {@code NAME:type}. SQS allows no colon in a name, so such keys cannot collide with one.
 */
record MessageAttributes(SortedMap<String, Value> values) {
    private static final int MAX_COUNT = 10;
    private static final String STRING_TYPE = "String";
    private static final String TYPE_SUFFIX = ":type";
    private static final Pattern NAME = Pattern.compile("(?!(?i:aws|amazon)\\.|\\.|.*\\.\\.)[\\w.-]{1,256}(?<!\\.)");
    private static final Pattern TYPE = Pattern.compile("(?:String|Number|Binary)(?:\\..{1,249})?");
    private static final Pattern NUMBER = Pattern.compile("[+-]?+(?:\\d++\\.?+\\d*+|\\.\\d++)(?:[eE][+-]?+\\d{1,3})?");

    /** The {@code text} of a binary value is Base64. */
    record Value(String type, String text) {
        boolean isBinary() {
            return type.startsWith("Binary");
        }

        /** Pads a binary value, and throws an {@link IllegalArgumentException} if it is not Base64. */
        Value normalize() {
            return isBinary() ? new Value(type, Base64.getEncoder().encodeToString(toBytes())) : this;
        }

        byte[] toBytes() {
            return isBinary() ? Base64.getDecoder().decode(text) : text.getBytes(UTF_8);
        }
    }

    static MessageAttributes read(Map<String, JsonField> members) {
        if (members.size() > MAX_COUNT) {
            throw new InvalidInputException(
                    "MessageAttributes", "expected at most " + MAX_COUNT + ", got " + members.size());
        }
        SortedMap<String, Value> values = new TreeMap<>();
        members.forEach((name, field) -> {
            if (!NAME.matcher(name).matches()) {
                throw new InvalidInputException(
                        "MessageAttributes",
                        "expected a name of up to 256 letters, digits, '_', '-' and single inner dots that does not"
                                + " start with AWS. or Amazon., got " + Strings.quote(name));
            }
            values.put(name, readValue(field));
        });
        return new MessageAttributes(values);
    }

    private static Value readValue(JsonField attribute) {
        JsonField typeField = attribute.required("DataType");
        String type = typeField.text();
        if (!TYPE.matcher(type).matches() || !MessageBody.isValidText(type)) {
            throw typeField.expected("String, Number or Binary, with an optional label after a dot");
        }
        JsonField valueField = attribute.required(type.startsWith("Binary") ? "BinaryValue" : "StringValue");
        Value value = new Value(type, valueField.text());
        if (value.text().isEmpty() || !MessageBody.isValidText(value.text())) {
            throw valueField.invalid("is empty, or has a character that XML does not allow");
        }
        if (type.startsWith("Number") && !NUMBER.matcher(value.text()).matches()) {
            throw valueField.expected("a number");
        }
        try {
            return value.normalize();
        } catch (IllegalArgumentException e) {
            throw valueField.expected("Base64");
        }
    }

    /** Reads the stored attributes that {@code selectors} name: exactly, by {@code prefix.*}, or with {@code All}. */
    static MessageAttributes select(Map<String, String> stored, List<String> selectors) {
        SortedMap<String, Value> values = new TreeMap<>();
        stored.forEach((name, text) -> {
            if (name.indexOf(':') < 0 && selectors.stream().anyMatch(selector -> matchesSelector(name, selector))) {
                values.put(name, restoreValue(stored.getOrDefault(name + TYPE_SUFFIX, STRING_TYPE), text));
            }
        });
        return new MessageAttributes(values);
    }

    /** An import or a Java producer can store a binary value that is not Base64, which must not fail a whole receive. */
    private static Value restoreValue(String type, String text) {
        try {
            return new Value(type, text).normalize();
        } catch (IllegalArgumentException e) {
            return new Value(STRING_TYPE, text);
        }
    }

    private static boolean matchesSelector(String name, String selector) {
        return switch (selector) {
            case "All", "*", ".*" -> true;
            default ->
                selector.endsWith(".*")
                        ? name.startsWith(selector.substring(0, selector.length() - 2))
                        : name.equals(selector);
        };
    }

    Map<String, String> toStored() {
        Map<String, String> stored = new HashMap<>();
        values.forEach((name, value) -> {
            stored.put(name, value.text());
            if (!value.type().equals(STRING_TYPE)) {
                stored.put(name + TYPE_SUFFIX, value.type());
            }
        });
        return stored;
    }

    ObjectNode toJson() {
        ObjectNode json = Json.mapper().createObjectNode();
        values.forEach((name, value) -> json.putObject(name)
                .put("DataType", value.type())
                .put(value.isBinary() ? "BinaryValue" : "StringValue", value.text()));
        return json;
    }

    boolean isEmpty() {
        return values.isEmpty();
    }

    /** The bytes that count toward a message's size. */
    int countBytes() {
        int byteCount = 0;
        for (var entry : values.entrySet()) {
            byteCount += entry.getKey().length()
                    + entry.getValue().type().getBytes(UTF_8).length
                    + entry.getValue().toBytes().length;
        }
        return byteCount;
    }

    /** Digests each name, type, transport type and value, in the order of the names, as the SDKs do. */
    String computeMd5() {
        MessageDigest digest = Md5.createDigest();
        values.forEach((name, value) -> {
            updateWithLength(digest, name.getBytes(UTF_8));
            updateWithLength(digest, value.type().getBytes(UTF_8));
            digest.update((byte) (value.isBinary() ? 2 : 1));
            updateWithLength(digest, value.toBytes());
        });
        return HexFormat.of().formatHex(digest.digest());
    }

    private static void updateWithLength(MessageDigest digest, byte[] bytes) {
        digest.update(ByteBuffer.allocate(Integer.BYTES).putInt(bytes.length).array());
        digest.update(bytes);
    }
}

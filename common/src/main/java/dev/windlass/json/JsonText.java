package dev.windlass.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonRawValue;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.windlass.internal.json.JsonInput;
import java.util.Arrays;

/** One JSON value, kept byte for byte: a payload, a result or a step's saved value. */
public final class JsonText {
    /** The JSON value {@code null}. */
    public static final JsonText NULL = new JsonText("null".getBytes(UTF_8));

    private final byte[] bytes;

    private JsonText(byte[] bytes) {
        this.bytes = bytes;
    }

    /** Checks that the text is one JSON value, nested at most 200 deep. */
    public static JsonText parse(String json) {
        return parse(json.getBytes(UTF_8));
    }

    /** Checks that the UTF-8 bytes are one JSON value, nested at most 200 deep. */
    public static JsonText parse(byte[] json) {
        return new JsonText(JsonInput.readOne(json, JsonInput::rawValue));
    }

    /** Wraps bytes that are known to be JSON, without checking or copying them. */
    public static JsonText trusted(byte[] json) {
        return new JsonText(json);
    }

    /** The UTF-8 bytes. The array is shared, so it must not be changed. */
    public byte[] bytes() {
        return bytes;
    }

    @JsonValue
    @JsonRawValue
    public String text() {
        return new String(bytes, UTF_8);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof JsonText that && Arrays.equals(bytes, that.bytes);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(bytes);
    }

    @Override
    public String toString() {
        return text();
    }
}

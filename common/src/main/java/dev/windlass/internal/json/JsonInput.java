package dev.windlass.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windlass.error.InvalidInputException;
import dev.windlass.error.TooLargeException;
import dev.windlass.internal.text.Strings;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;

/** A user's JSON being read token by token, from which values can be cut byte for byte. */
public final class JsonInput {
    public static final int MAX_NESTING = 200;

    /** No payload can hold a longer name, and reading one takes several times its size. */
    private static final int MAX_NAME_BYTES = 1 << 20;

    /** A factory remembers thousands of the names that it has read, so only small inputs may share one. */
    private static final int MAX_SHARED_BYTES = 1 << 10;

    // Numbers are only passed over here, never converted, so long ones cost nothing extra.
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .disable(JsonFactory.Feature.INTERN_PROPERTY_NAMES)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNumberLength(Integer.MAX_VALUE)
                    .maxNameLength(MAX_NAME_BYTES)
                    .build())
            .build();

    /** Reads something from the input, starting at its current token. */
    @FunctionalInterface
    public interface Reader<T> {
        T read(JsonInput input);
    }

    private final byte[] bytes;
    private final JsonParser parser;

    private JsonInput(byte[] bytes, JsonParser parser) {
        this.bytes = bytes;
        this.parser = parser;
    }

    /** Reads from the first token on, and turns broken JSON into an error that gives the line and column. */
    public static <T> T read(byte[] json, Reader<T> reader) {
        JsonFactory factory = json.length <= MAX_SHARED_BYTES ? FACTORY : FACTORY.copy();
        try (JsonParser parser = factory.createParser(ObjectReadContext.empty(), json)) {
            if (parser.nextToken() == null) {
                throw new InvalidInputException("", "expected JSON, got nothing");
            }
            if (parser.currentTokenLocation().getByteOffset() < 0) {
                throw new InvalidInputException("", "expected JSON in UTF-8, got UTF-16 or UTF-32; save it as UTF-8");
            }
            return reader.read(new JsonInput(json, parser));
        } catch (StreamConstraintsException e) {
            throw new TooLargeException("", "the JSON has a name or a string that is too long; send less");
        } catch (JacksonException e) {
            throw broken(e.getLocation(), e.getOriginalMessage());
        }
    }

    /** As {@link #read}, for input that must hold one value and no more. */
    public static <T> T readOne(byte[] json, Reader<T> reader) {
        return read(json, input -> {
            T value = reader.read(input);
            if (input.parser.nextToken() != null) {
                throw broken(input.parser.currentTokenLocation(), "more follows the end of the value");
            }
            return value;
        });
    }

    private static InvalidInputException broken(@Nullable TokenStreamLocation at, String reason) {
        String place = at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr();
        String plain = reason.replaceAll("\\s*\\((for \\w+ starting|start marker) at \\[Source.*|: enable `.*", "");
        return new InvalidInputException("", "not valid JSON" + place + ": " + Strings.shorten(plain, 200));
    }

    public JsonParser parser() {
        return parser;
    }

    /** The bytes of the value that starts at the current token. */
    public byte[] rawValue() {
        int start = (int) parser.currentTokenLocation().getByteOffset();
        int depth = 0;
        for (JsonToken token = parser.currentToken(); ; token = parser.nextToken()) {
            if (token.isStructStart() && ++depth > MAX_NESTING) {
                throw new InvalidInputException("", "nested more than " + MAX_NESTING + " deep; flatten it");
            }
            if (token.isStructEnd()) {
                depth--;
            }
            if (depth == 0) {
                break;
            }
        }
        parser.finishToken();
        int end = Math.min((int) parser.currentLocation().getByteOffset(), bytes.length);
        // The parser reads one blank past a number that stands alone.
        while (bytes[end - 1] >= 0 && bytes[end - 1] <= ' ') {
            end--;
        }
        checkUtf8(start, end);
        return Arrays.copyOfRange(bytes, start, end);
    }

    /** The parser lets overlong forms and numbers beyond Unicode through, and no reader could get those back intact. */
    private void checkUtf8(int start, int end) {
        int at = start;
        while (at < end && bytes[at] >= 0) {
            at++;
        }
        try {
            if (at < end) {
                UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes, at, end - at));
            }
        } catch (CharacterCodingException e) {
            throw new InvalidInputException("", "holds bytes that are not UTF-8; save it as UTF-8");
        }
    }
}

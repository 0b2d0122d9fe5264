package dev.windlass.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.text.Strings;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.exc.MismatchedInputException;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;

/** How Windlass reads and writes its own JSON. The HTTP API and {@code --json} both print what this writes. */
public final class Json {
    // Queue settings and schedules are compared as stored text, so property order and enum names must stay as stored.
    private static final ObjectMapper MAPPER = JsonMapper.builderWithJackson2Defaults()
            .enable(DeserializationFeature.FAIL_ON_READING_DUP_TREE_KEY)
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .addModule(new SimpleModule()
                    .addSerializer(Duration.class, asText(Durations::format))
                    .addSerializer(Instant.class, asText(Instant::toString))
                    .addSerializer(ZoneId.class, asText(ZoneId::getId))
                    .addSerializer(OffsetDateTime.class, asText(DateTimeFormatter.ISO_OFFSET_DATE_TIME::format)))
            .build();

    private Json() {}

    private static <T> ValueSerializer<T> asText(Function<T, String> format) {
        return new ValueSerializer<>() {
            @Override
            public void serialize(T value, JsonGenerator out, SerializationContext provider) {
                out.writeString(format.apply(value));
            }
        };
    }

    public static ObjectMapper mapper() {
        return MAPPER;
    }

    public static byte[] bytes(@Nullable Object value) {
        return MAPPER.writeValueAsBytes(value);
    }

    public static String text(@Nullable Object value) {
        return new String(bytes(value), UTF_8);
    }

    /** Parses one JSON value, with an error that gives the line and column if it is broken. */
    public static JsonNode tree(byte[] json) {
        return JsonInput.readOne(json, Json::tree);
    }

    public static JsonNode tree(String json) {
        return tree(json.getBytes(UTF_8));
    }

    /** The value that starts at the input's current token. */
    public static JsonNode tree(JsonInput input) {
        try {
            return MAPPER.readTree(input.rawValue());
        } catch (MismatchedInputException e) {
            // Sound JSON fits a tree unless it repeats a name.
            String problem = e.getOriginalMessage().replaceFirst(" for `ObjectNode`.*", "");
            throw new InvalidInputException("", Strings.shorten(problem, 200) + "; remove one");
        } catch (NumberFormatException e) {
            throw new InvalidInputException("", "holds a number whose exponent is out of range");
        }
    }
}

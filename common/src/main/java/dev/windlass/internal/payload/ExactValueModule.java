package dev.windlass.internal.payload;

import dev.windlass.json.JsonText;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.sql.Timestamp;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Date;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JacksonModule;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.module.SimpleModule;

/** Exact encodings for types that Jackson's defaults change or cannot read. */
final class ExactValueModule {
    private ExactValueModule() {}

    static JacksonModule createModule() {
        return new SimpleModule("windlass-exact-values")
                .addSerializer(Path.class, new PathSerializer())
                .addSerializer(Timestamp.class, new TimestampSerializer())
                .addDeserializer(Timestamp.class, new TimestampDeserializer())
                .addDeserializer(JsonText.class, new JsonTextDeserializer());
    }

    /** Jackson writes every path as a URI, which resolves a relative path against the producer's working directory. */
    private static final class PathSerializer extends ValueSerializer<Path> {
        @Override
        public void serialize(Path path, JsonGenerator output, SerializationContext context) {
            output.writeString(path.isAbsolute() ? path.toUri().toString() : path.toString());
        }
    }

    /** Jackson truncates a timestamp to milliseconds. */
    private static final class TimestampSerializer extends ValueSerializer<Timestamp> {
        @Override
        public void serialize(Timestamp timestamp, JsonGenerator output, SerializationContext context) {
            if (timestamp.getNanos() % 1_000_000 == 0) {
                context.defaultSerializeDateValue(timestamp, output);
            } else {
                output.writeString(timestamp.toInstant().toString());
            }
        }
    }

    private static final class TimestampDeserializer extends ValueDeserializer<Timestamp> {
        @Override
        @SuppressWarnings("JavaUtilDate")
        public Timestamp deserialize(JsonParser input, DeserializationContext context) {
            if (input.hasToken(JsonToken.VALUE_STRING)) {
                try {
                    return Timestamp.from(
                            OffsetDateTime.parse(input.getString()).toInstant());
                } catch (DateTimeParseException _) {
                    // Jackson's date formats include more than ISO 8601 with an offset.
                }
            }
            Date date = context.readValue(input, Date.class);
            return date == null
                    ? context.reportInputMismatch(this, "expected a timestamp")
                    : new Timestamp(date.getTime());
        }
    }

    private static final class JsonTextDeserializer extends ValueDeserializer<JsonText> {
        @Override
        public JsonText deserialize(JsonParser input, DeserializationContext context) {
            ByteArrayOutputStream buffer = new ByteArrayOutputStream();
            try (JsonGenerator output =
                    context.tokenStreamFactory().createGenerator(ObjectWriteContext.empty(), buffer)) {
                output.copyCurrentStructureExact(input);
            }
            return JsonText.trusted(buffer.toByteArray());
        }
    }
}

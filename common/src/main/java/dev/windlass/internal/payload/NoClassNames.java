package dev.windlass.internal.payload;

import tools.jackson.core.JsonParser;
import tools.jackson.databind.DatabindContext;
import tools.jackson.databind.DatabindException;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JacksonModule;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.KeyDeserializer;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.jsontype.PolymorphicTypeValidator;
import tools.jackson.databind.module.SimpleModule;

/** Closes the ways in which Jackson looks up a class by a name in its input: type ids, values and the keys of maps. */
final class NoClassNames extends PolymorphicTypeValidator.Base {
    private static final long serialVersionUID = 1;
    private static final String REFUSAL = "a payload cannot name a class";

    @Override
    public Validity validateSubClassName(DatabindContext context, JavaType base, String name) {
        // Validity.DENIED would raise an InvalidTypeIdException, which is retried as version skew.
        throw DatabindException.from((JsonParser) null, REFUSAL);
    }

    static JacksonModule module() {
        return new SimpleModule()
                .addDeserializer(Class.class, refusing())
                .addDeserializer(JavaType.class, refusing())
                .addKeyDeserializer(Class.class, new KeyDeserializer() {
                    @Override
                    public Object deserializeKey(String key, DeserializationContext context) {
                        throw DatabindException.from(context, REFUSAL);
                    }
                });
    }

    private static <T> ValueDeserializer<T> refusing() {
        return new ValueDeserializer<>() {
            @Override
            public T deserialize(JsonParser parser, DeserializationContext context) {
                throw DatabindException.from(parser, REFUSAL);
            }
        };
    }
}

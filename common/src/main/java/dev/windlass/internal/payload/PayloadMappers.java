package dev.windlass.internal.payload;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import dev.windlass.internal.json.JsonInput;
import dev.windlass.job.NewJob;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Month;
import java.time.Year;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamWriteConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.core.util.JsonGeneratorDelegate;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JacksonModule;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.cfg.CoercionAction;
import tools.jackson.databind.cfg.CoercionInputShape;
import tools.jackson.databind.cfg.ConstructorDetector;
import tools.jackson.databind.cfg.DateTimeFeature;
import tools.jackson.databind.cfg.EnumFeature;
import tools.jackson.databind.deser.AbstractDeserializer;
import tools.jackson.databind.introspect.AnnotationIntrospectorPair;
import tools.jackson.databind.introspect.JacksonAnnotationIntrospector;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.ser.std.ToStringSerializer;
import tools.jackson.databind.type.LogicalType;

/** The Jackson configurations of a codec. Each is built on first use: a process that only forwards JSON needs none. */
final class PayloadMappers {
    enum Profile {
        /** Payloads, whose record components must not be null. */
        PAYLOAD,
        /** Results, progress, steps and checkpoints. Their work is already done, so a null component is kept. */
        ATTEMPT_DATA,
        /** Jackson's own encoding, over which digests in a format 1 store may have been computed. */
        FORMAT_1
    }

    private final List<JacksonModule> modules;
    private final Map<Profile, ObjectMapper> mappers = new ConcurrentHashMap<>();

    PayloadMappers(List<JacksonModule> modules) {
        this.modules = List.copyOf(modules);
    }

    ObjectMapper getMapper(Profile profile) {
        ObjectMapper mapper = mappers.get(profile);
        return mapper != null ? mapper : mappers.computeIfAbsent(profile, this::buildMapper);
    }

    /** Whether the type is sealed and abstract, and no annotation or module tells Jackson how to read it. */
    boolean needsTypeProperty(Class<?> type) {
        if (!type.isSealed()
                || !Modifier.isAbstract(type.getModifiers())
                || TypeTraits.isJdkType(type)
                || type.isAnnotationPresent(JsonSubTypes.class)) {
            return false;
        }
        DeserializationContext context = getMapper(Profile.FORMAT_1)._deserializationContext();
        JavaType javaType = context.constructType(type);
        // With @JsonTypeInfo, the root deserializer is a wrapper.
        return context.findRootValueDeserializer(javaType) instanceof AbstractDeserializer;
    }

    private ObjectMapper buildMapper(Profile profile) {
        JsonMapper.Builder builder =
                createBaseBuilder().accessorNaming(new PropertyNaming(profile == Profile.FORMAT_1));
        builder.configure(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8, profile != Profile.FORMAT_1);
        if (profile != Profile.FORMAT_1) {
            SimpleModule rules = new SimpleModule("windlass-components");
            if (profile == Profile.PAYLOAD) {
                rules.setSerializerModifier(new RecordComponents.RequiredOnWrite());
            }
            builder.annotationIntrospector(new AnnotationIntrospectorPair(
                            new SealedTypes(this::needsTypeProperty),
                            new AnnotationIntrospectorPair(
                                    new JacksonAnnotationIntrospector(),
                                    new RecordComponents.RequiredOnRead(profile == Profile.ATTEMPT_DATA))))
                    .enable(MapperFeature.DETECT_PARAMETER_NAMES)
                    .constructorDetector(ConstructorDetector.DEFAULT.withAllowImplicitWithDefaultConstructor(false))
                    .addModule(rules)
                    .addModule(new SimpleModule("windlass-order").setSerializerModifier(new DeterministicOrder()))
                    .addModule(ExactValueModule.createModule());
        }
        return builder.addModules(modules).build();
    }

    private static JsonMapper.Builder createBaseBuilder() {
        JsonFactory factory = JsonFactory.builder()
                .addDecorator((_, output) -> new NumberLengthCheck(output))
                .streamWriteConstraints(StreamWriteConstraints.builder()
                        .maxNestingDepth(JsonInput.MAX_NESTING)
                        .build())
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxNameLength(NewJob.MAX_PAYLOAD_BYTES)
                        .build())
                .build();
        return JsonMapper.builder(factory)
                .configureForJackson2()
                .polymorphicTypeValidator(new NoClassNames())
                .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
                .disable(DateTimeFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
                .disable(MapperFeature.ALLOW_COERCION_OF_SCALARS)
                .disable(DateTimeFeature.WRITE_DATES_AS_TIMESTAMPS, DateTimeFeature.WRITE_DURATIONS_AS_TIMESTAMPS)
                .enable(DateTimeFeature.WRITE_DATES_WITH_ZONE_ID)
                .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
                .enable(EnumFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
                .withCoercionConfig(
                        LogicalType.Textual,
                        text -> text.setCoercion(CoercionInputShape.Integer, CoercionAction.Fail)
                                .setCoercion(CoercionInputShape.Float, CoercionAction.Fail)
                                .setCoercion(CoercionInputShape.Boolean, CoercionAction.Fail))
                // A string is how most languages write an exact decimal.
                .withCoercionConfig(
                        BigDecimal.class,
                        decimal -> decimal.setCoercion(CoercionInputShape.String, CoercionAction.TryConvert))
                .enable(DateTimeFeature.ONE_BASED_MONTHS)
                // Jackson 3 writes these three types differently from the form that is stored and digested.
                .addModule(new SimpleModule("windlass-stored-forms")
                        .addSerializer(Year.class, ToStringSerializer.instance)
                        .addSerializer(Month.class, ToStringSerializer.instance)
                        .addSerializer(Locale.class, ToStringSerializer.instance)
                        .addKeySerializer(Locale.class, new LocaleKeySerializer()))
                .addModule(NoClassNames.module());
    }

    private static final class LocaleKeySerializer extends ValueSerializer<Locale> {
        @Override
        public void serialize(Locale locale, JsonGenerator output, SerializationContext context) {
            output.writeName(locale.toString());
        }
    }

    /** Rejects a number that exceeds the parser's length limit, which bounds the cost of decoding. */
    private static final class NumberLengthCheck extends JsonGeneratorDelegate {
        NumberLengthCheck(JsonGenerator output) {
            super(output, false);
        }

        @Override
        public JsonGenerator writeNumber(BigInteger value) {
            return super.writeNumber(checkLength(value));
        }

        @Override
        public JsonGenerator writeNumber(BigDecimal value) {
            return super.writeNumber(checkLength(value));
        }

        private static <T extends Number> T checkLength(T value) {
            StreamReadConstraints.defaults()
                    .validateFPLength(String.valueOf(value).length());
            return value;
        }
    }
}

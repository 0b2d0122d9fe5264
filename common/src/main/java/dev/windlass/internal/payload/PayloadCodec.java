package dev.windlass.internal.payload;

import static dev.windlass.internal.payload.SealedTypes.TYPE_PROPERTY;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.json.Json;
import dev.windlass.internal.json.Validation;
import dev.windlass.internal.payload.PayloadMappers.Profile;
import dev.windlass.internal.text.Strings;
import dev.windlass.job.JobKind;
import dev.windlass.job.JobName;
import dev.windlass.json.CompositePayload;
import dev.windlass.json.JsonText;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JacksonModule;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.exc.InvalidFormatException;
import tools.jackson.databind.exc.InvalidNullException;
import tools.jackson.databind.exc.InvalidTypeIdException;
import tools.jackson.databind.exc.ValueInstantiationException;

/**
 * Encodes and decodes payloads, results, steps and checkpoints. It never loads a class that the JSON names.
 *
 * <p>A value that will be decoded again is rejected unless it decodes to an equal value. {@link TypeTraits} proves that
 * once per class for records of standard types; any other value is decoded and compared when it is encoded.
 */
public final class PayloadCodec {
    private static final String PAYLOAD = "payload";
    private static final JsonText EMPTY_OBJECT = JsonText.trusted(new byte[] {'{', '}'});

    /** Fields that are displayed, and whose type need not be decodable. */
    private static final Set<String> OUTPUT_FIELDS = Set.of("result", "progress");

    /** Declared types that stand for any JSON value, and so promise no Java type to the reader. */
    private static final List<Class<?>> UNTYPED_CONTAINERS =
            List.of(Map.class, Collection.class, Optional.class, JsonNode.class, JsonText.class);

    /** Version skew: the JSON names a subtype or an enum constant that a newer worker may have, so the job is retried. */
    public static final class UnknownNameException extends RuntimeException {
        UnknownNameException(String message) {
            super(message);
        }
    }

    /** What is cached for one root type under one profile. */
    private record TypeKey(Profile profile, Class<?> type) {}

    private final PayloadMappers mappers;
    private final boolean hasModules;
    private final Map<TypeKey, ObjectReader> readers = new ConcurrentHashMap<>();
    private final Map<TypeKey, Optional<String>> typeNames = new ConcurrentHashMap<>();
    private final Set<TypeKey> checkedTypes = ConcurrentHashMap.newKeySet();

    public PayloadCodec(List<JacksonModule> modules) {
        this.mappers = new PayloadMappers(modules);
        this.hasModules = !modules.isEmpty();
    }

    public static byte[] checkSize(String field, byte[] json) {
        return Validation.payloadSize(field, json);
    }

    /** Throws an {@link InvalidInputException} if no JSON can be decoded as the type. Success is cached. */
    public void checkType(String field, Class<?> type) {
        TypeKey key = new TypeKey(selectProfile(field), type);
        if (type == JsonText.class || checkedTypes.contains(key)) {
            return;
        }
        if (field.equals(PAYLOAD) && mappers.needsTypeProperty(type)) {
            JobKind.findNamedSubtypes(type);
        }
        DecodableTypeCheck.checkType(mappers.getMapper(key.profile()), field, type);
        checkedTypes.add(key);
    }

    /**
     * Encodes a value of any size that will be decoded as its own class.
     *
     * @param field {@code payload}, {@code result}, {@code progress}, {@code step} or {@code checkpoint}
     */
    public JsonText encode(String field, @Nullable Object value) {
        return value == null ? JsonText.NULL : encode(field, value, getPublicType(value));
    }

    /** As {@link #encode(String, Object)}, for a value that will be decoded as {@code declaredType}. */
    public JsonText encode(String field, @Nullable Object value, Class<?> declaredType) {
        if (value == null || value instanceof JsonText) {
            return value == null ? JsonText.NULL : (JsonText) value;
        }
        if (value instanceof CompositePayload composite) {
            return composite.toJson(payload -> encode(PAYLOAD, payload));
        }
        JsonText json = writeJson(field, selectProfile(field), value, declaredType);
        boolean provenExact = !hasModules && TypeTraits.of(declaredType).exact();
        if (!provenExact && !OUTPUT_FIELDS.contains(field) && !isUntyped(declaredType)) {
            verifyRoundTrip(field, value, json, declaredType);
        }
        return json;
    }

    /** The payload as format 1 producers encoded it, for comparison with a stored digest. It is never stored. */
    public Optional<JsonText> encodeFormat1(Object payload) {
        if (payload instanceof CompositePayload) {
            return Optional.empty();
        }
        try {
            return Optional.of(
                    payload instanceof JsonText json
                            ? json
                            : writeJson(PAYLOAD, Profile.FORMAT_1, payload, Object.class));
        } catch (InvalidInputException _) {
            return Optional.empty();
        }
    }

    /** Whether {@link #encodeFormat1} can have another idempotency digest than {@link #encode}. It encodes nothing. */
    public boolean mayDifferInFormat1(@Nullable Object payload) {
        return switch (payload) {
            case null -> false;
            case JsonText _, CompositePayload _ -> false;
            case List<?> list -> list.stream().anyMatch(this::mayDifferInFormat1);
            case Map<?, ?> map -> map.values().stream().anyMatch(this::mayDifferInFormat1);
            default -> !TypeTraits.of(payload.getClass()).sameInFormat1();
        };
    }

    /** Decodes a payload as a handler's type. The subtype of a sealed queue is named by the payload, or else the event. */
    public <T> T decodePayload(JsonText payload, Class<T> type, @Nullable String eventType) {
        Map<String, Class<?>> variants = JobKind.of(type).variants();
        Class<?> target = variants.isEmpty() ? type : selectVariant(payload, variants, eventType);
        // An absent payload is an empty object, which fits a record that has no required component.
        T value = type.cast(
                decode(PAYLOAD, target.isRecord() && payload.equals(JsonText.NULL) ? EMPTY_OBJECT : payload, target));
        if (value == null) {
            throw new InvalidInputException(PAYLOAD, "is null, which does not fit " + type.getSimpleName());
        }
        return value;
    }

    /**
     * Decodes a value.
     *
     * @throws InvalidInputException if the JSON does not fit the type. Its path starts with {@code field}
     * @throws UnknownNameException on version skew in a payload, a step or a checkpoint
     */
    public <T> @Nullable T decode(String field, JsonText json, Class<T> type) {
        if (type == JsonText.class) {
            return type.cast(json);
        }
        try {
            return readers.computeIfAbsent(
                            new TypeKey(selectProfile(field), type),
                            key -> mappers.getMapper(key.profile()).readerFor(key.type()))
                    .readValue(json.bytes());
        } catch (JacksonException e) {
            String path = formatPath(field, e);
            if (isVersionSkew(e) && !OUTPUT_FIELDS.contains(field)) {
                throw new UnknownNameException(
                        path + ": is unknown to this worker: " + Strings.shorten(e.getOriginalMessage(), 500));
            }
            throw new InvalidInputException(
                    path,
                    e instanceof InvalidNullException
                            ? "is missing or null; give it a value, or make the component Optional or @Nullable"
                            : "does not fit " + type.getSimpleName() + ": "
                                    + e.getOriginalMessage().replaceFirst(" \\(but (could|might) if coercion.*", ""));
        } catch (NumberFormatException e) {
            throw new InvalidInputException(field, "cannot be read: " + e.getMessage());
        }
    }

    private JsonText writeJson(String field, Profile profile, Object value, Class<?> declaredType) {
        try {
            byte[] json = mappers.getMapper(profile).writeValueAsBytes(value);
            Optional<String> typeName =
                    typeNames.computeIfAbsent(new TypeKey(profile, getPublicType(value)), this::findTypeName);
            return JsonText.trusted(
                    typeName.isPresent() && (json[0] == '{' || mappers.needsTypeProperty(declaredType))
                            ? prependTypeProperty(typeName.get(), json)
                            : json);
        } catch (JacksonException e) {
            throw new InvalidInputException(
                    formatPath(field, e), "cannot be written as JSON: " + e.getOriginalMessage());
        } catch (StackOverflowError _) {
            // Sets are sorted in separate buffers, so Jackson's nesting limit does not stop a cycle through them.
            throw new InvalidInputException(field, "cannot be written as JSON: it contains a reference cycle");
        }
    }

    /**
     * Jackson writes a subtype's name only below the root. A payload is named only by {@link JobName}, since a name in the
     * payload would take precedence over its event type.
     */
    private Optional<String> findTypeName(TypeKey key) {
        Class<?> type = key.type();
        boolean hasSealedParent = Stream.concat(
                        Stream.of(type.getInterfaces()), Stream.ofNullable(type.getSuperclass()))
                .anyMatch(mappers::needsTypeProperty);
        boolean named = switch (key.profile()) {
            case FORMAT_1 -> false;
            case PAYLOAD -> hasSealedParent && type.isAnnotationPresent(JobName.class);
            case ATTEMPT_DATA -> hasSealedParent;
        };
        return Optional.ofNullable(
                named ? JobKind.getStoredName(type) : JobKind.of(type).name());
    }

    /** As in Jackson, a value that is not an object is wrapped in an array after its type name. */
    private static byte[] prependTypeProperty(String typeName, byte[] json) {
        String value = new String(json, UTF_8);
        String name = Json.text(typeName);
        return (json[0] == '{'
                        ? "{\"" + TYPE_PROPERTY + "\":" + name + (json.length > 2 ? "," : "") + value.substring(1)
                        : "[" + name + "," + value + "]")
                .getBytes(UTF_8);
    }

    private void verifyRoundTrip(String field, Object value, JsonText json, Class<?> type) {
        checkType(field, type);
        Object decoded;
        try {
            decoded = decode(field, json, type);
        } catch (UnknownNameException e) {
            throw new InvalidInputException(field, "cannot be decoded as " + type.getName() + ": " + e.getMessage());
        }
        ValueComparison.findDifference(value, decoded).ifPresent(difference -> {
            throw new InvalidInputException(
                    field + difference.path(),
                    difference.description() + "; declare a type that JSON preserves, such as a record, a java.time"
                            + " class or Map<String, Long>, or mark a class's field transient");
        });
    }

    private Class<?> selectVariant(JsonText payload, Map<String, Class<?>> variants, @Nullable String eventType) {
        JsonNode tree = decode(PAYLOAD, payload, JsonNode.class);
        String name = tree != null && tree.path(TYPE_PROPERTY).isString()
                ? tree.path(TYPE_PROPERTY).stringValue()
                : eventType;
        if (name == null) {
            throw new InvalidInputException(
                    PAYLOAD + "." + TYPE_PROPERTY, "is required, and one of " + variants.keySet());
        }
        Class<?> variant = variants.get(name);
        if (variant == null) {
            throw new UnknownNameException(
                    "this worker has no record named " + Strings.quote(name) + "; it knows " + variants.keySet());
        }
        return variant;
    }

    private static boolean isVersionSkew(JacksonException exception) {
        return switch (exception) {
            case InvalidTypeIdException e -> e.getTypeId() != null;
            case InvalidFormatException e ->
                e.getValue() instanceof String
                        && e.getTargetType() != null
                        && e.getTargetType().isEnum();
            case ValueInstantiationException e -> e.getType().isEnumType();
            default -> false;
        };
    }

    private static Profile selectProfile(String field) {
        return field.equals(PAYLOAD) ? Profile.PAYLOAD : Profile.ATTEMPT_DATA;
    }

    private static boolean isUntyped(Class<?> type) {
        return type == Object.class
                || UNTYPED_CONTAINERS.stream().anyMatch(container -> container.isAssignableFrom(type));
    }

    /** The type that a reader would declare for a value whose class is an implementation detail. */
    private static Class<?> getPublicType(Object value) {
        return switch (value) {
            case Enum<?> constant -> constant.getDeclaringClass();
            case Path _ -> Path.class;
            case ZoneId _ -> ZoneId.class;
            default -> value.getClass();
        };
    }

    private static String formatPath(String field, JacksonException exception) {
        return exception.getPath().stream()
                .map(step ->
                        step.getPropertyName() == null ? "[" + step.getIndex() + "]" : "." + step.getPropertyName())
                .collect(Collectors.joining("", field, ""));
    }
}

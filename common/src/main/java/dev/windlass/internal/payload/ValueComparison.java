package dev.windlass.internal.payload;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.windlass.json.JsonText;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Finds where a decoded value differs from the value that was encoded. An application's class is compared field by field
 * unless its {@code equals} reports equality, since it may have no {@code equals}, or hold an array.
 */
final class ValueComparison {
    /** The description names types only: a value may be a secret, and the description is logged. */
    record Difference(String path, String description) {
        Difference under(String parentPath) {
            return new Difference(parentPath + path, description);
        }
    }

    private static final ClassValue<List<Field>> STATE_FIELDS = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            return Stream.<Class<?>>iterate(type, Objects::nonNull, Class::getSuperclass)
                    .flatMap(declaringType -> Stream.of(declaringType.getDeclaredFields()))
                    .filter(field -> (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0)
                    .filter(field -> !field.isSynthetic() && !isIgnored(field))
                    .toList();
        }
    };

    /** The objects being compared, which a back reference reaches again. */
    private final Set<Object> ancestors = Collections.newSetFromMap(new IdentityHashMap<>());

    private ValueComparison() {}

    static Optional<Difference> findDifference(Object sent, @Nullable Object received) {
        return new ValueComparison().compareValues(sent, received);
    }

    private static boolean isIgnored(Field field) {
        return field.isAnnotationPresent(JsonIgnore.class)
                || Stream.of(field.getDeclaringClass().getDeclaredMethods())
                        .anyMatch(method -> method.isAnnotationPresent(JsonIgnore.class)
                                && method.getName()
                                        .replaceFirst("^(get|is)", "")
                                        .equalsIgnoreCase(field.getName()));
    }

    private Optional<Difference> compareValues(@Nullable Object sent, @Nullable Object received) {
        if (sent == null || received == null) {
            return sent == null && received == null ? Optional.empty() : describeTypeChange(sent, received);
        }
        return switch (sent) {
            case Set<?> set when received instanceof Set<?> other -> compareSets(set, other);
            case Set<?> _ -> describeTypeChange(sent, received);
            case Collection<?> elements
            when received instanceof Collection<?> other ->
                compareLists(new ArrayList<>(elements), new ArrayList<>(other));
            case Map<?, ?> map when received instanceof Map<?, ?> other -> compareMaps(map, other);
            case Optional<?> optional
            when received instanceof Optional<?> other && optional.isPresent() == other.isPresent() ->
                compareValues(optional.orElse(null), other.orElse(null));
            case JsonNode tree
            when received instanceof JsonNode other ->
                requireEqual(tree.toString().equals(other.toString()), sent);
            case Object _
            when TypeTraits.isJdkType(sent.getClass()) && sent.equals(received) && received.equals(sent) ->
                Optional.empty();
            case Object _ when sent.getClass() != received.getClass() -> describeTypeChange(sent, received);
            case JsonText json ->
                requireEqual(
                        IdempotencyDigest.digestPayload(json.bytes())
                                .equals(IdempotencyDigest.digestPayload(((JsonText) received).bytes())),
                        sent);
            case Object _ when sent.getClass().isArray() -> compareArrays(sent, received);
            case Object _ when !sent.getClass().isRecord() && sent.equals(received) -> Optional.empty();
            default -> compareFields(sent, received);
        };
    }

    private Optional<Difference> compareArrays(Object sent, Object received) {
        return Objects.deepEquals(sent, received) ? Optional.empty() : compareLists(toList(sent), toList(received));
    }

    private static List<Object> toList(Object array) {
        return IntStream.range(0, Array.getLength(array))
                .mapToObj(index -> Array.get(array, index))
                .toList();
    }

    private Optional<Difference> compareLists(List<?> sent, List<?> received) {
        if (sent.size() != received.size()) {
            return describeSizeChange(sent.size(), received.size());
        }
        return IntStream.range(0, sent.size())
                .mapToObj(index -> compareValues(sent.get(index), received.get(index))
                        .map(difference -> difference.under("[" + index + "]")))
                .flatMap(Optional::stream)
                .findFirst();
    }

    private Optional<Difference> compareSets(Set<?> sent, Set<?> received) {
        if (sent.size() != received.size()) {
            return describeSizeChange(sent.size(), received.size());
        }
        return requireEqual(
                sent.stream()
                        .allMatch(element -> received.contains(element)
                                || received.stream()
                                        .anyMatch(other ->
                                                compareValues(element, other).isEmpty())),
                sent);
    }

    private Optional<Difference> compareMaps(Map<?, ?> sent, Map<?, ?> received) {
        if (!sent.keySet().equals(received.keySet())) {
            return Optional.of(new Difference("", "would arrive with different keys"));
        }
        return sent.entrySet().stream()
                .flatMap(entry -> compareValues(entry.getValue(), received.get(entry.getKey())).stream()
                        .map(difference -> difference.under("." + entry.getKey())))
                .findFirst();
    }

    private Optional<Difference> compareFields(Object sent, Object received) {
        List<Field> fields = STATE_FIELDS.get(sent.getClass());
        if (TypeTraits.isJdkType(sent.getClass()) || !fields.stream().allMatch(Field::trySetAccessible)) {
            return requireEqual(
                    inheritsIdentityEquals(sent.getClass())
                            ? sent.toString().equals(received.toString())
                            : sent.equals(received),
                    sent);
        }
        if (!ancestors.add(sent)) {
            return Optional.empty();
        }
        try {
            for (Field field : fields) {
                Optional<Difference> difference = compareValues(field.get(sent), field.get(received));
                if (difference.isPresent()) {
                    return difference.map(found -> found.under("." + field.getName()));
                }
            }
            return Optional.empty();
        } catch (IllegalAccessException e) {
            throw new IllegalStateException("trySetAccessible succeeded, but the field is not readable", e);
        } finally {
            ancestors.remove(sent);
        }
    }

    private static boolean inheritsIdentityEquals(Class<?> type) {
        return Stream.of(type.getMethods())
                .anyMatch(method -> method.getName().equals("equals") && method.getDeclaringClass() == Object.class);
    }

    private static Optional<Difference> requireEqual(boolean equal, Object sent) {
        return equal
                ? Optional.empty()
                : Optional.of(new Difference("", "would arrive as a different " + getTypeName(sent)));
    }

    private static Optional<Difference> describeSizeChange(int sentSize, int receivedSize) {
        return Optional.of(new Difference("", "has " + sentSize + " elements and would arrive with " + receivedSize));
    }

    private static Optional<Difference> describeTypeChange(@Nullable Object sent, @Nullable Object received) {
        return Optional.of(
                new Difference("", "is " + getTypeName(sent) + " and would arrive as " + getTypeName(received)));
    }

    private static String getTypeName(@Nullable Object value) {
        return value == null ? "null" : value.getClass().getTypeName();
    }
}

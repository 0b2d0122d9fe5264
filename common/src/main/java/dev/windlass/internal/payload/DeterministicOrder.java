package dev.windlass.internal.payload;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windlass.internal.json.JsonInput;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.Spliterator;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.BeanProperty;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.SerializationConfig;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.jsontype.TypeSerializer;
import tools.jackson.databind.ser.ValueSerializerModifier;
import tools.jackson.databind.type.CollectionType;
import tools.jackson.databind.type.MapType;

/**
 * Sorts sets and maps whose iteration order is unspecified, and so differs between JVMs. A defined encounter order is
 * kept, except in a property that is declared as {@code Set}, which is read as a {@code HashSet} anyway.
 */
final class DeterministicOrder extends ValueSerializerModifier {
    private static final long serialVersionUID = 1;

    @Override
    public ValueSerializer<?> modifyCollectionSerializer(
            SerializationConfig config,
            CollectionType type,
            BeanDescription.Supplier bean,
            ValueSerializer<?> serializer) {
        return type.isTypeOrSubTypeOf(Set.class) ? wrapSerializer(serializer, false) : serializer;
    }

    @Override
    public ValueSerializer<?> modifyMapSerializer(
            SerializationConfig config, MapType type, BeanDescription.Supplier bean, ValueSerializer<?> serializer) {
        return wrapSerializer(serializer, false);
    }

    /** A serializer from an application's module may need the original class, and is not wrapped. */
    @SuppressWarnings("unchecked") // The delegate receives only a value of its own type, or a copy of a map.
    private static ValueSerializer<?> wrapSerializer(ValueSerializer<?> serializer, boolean declaredAsSet) {
        return serializer.getClass().getName().startsWith("tools.jackson.databind.ser.jdk.")
                ? new SortingSerializer((ValueSerializer<Object>) serializer, declaredAsSet)
                : serializer;
    }

    private static boolean containsSetType(JavaType type) {
        return type.hasRawClass(Set.class) || (type.hasContentType() && containsSetType(type.getContentType()));
    }

    private static boolean hasEncounterOrder(Collection<?> elements) {
        return elements.spliterator().hasCharacteristics(Spliterator.ORDERED);
    }

    /** Byte order, except that a shorter number precedes a longer one. */
    private static int compareJson(byte[] first, byte[] second) {
        return first.length != second.length && Character.isDigit(first[0]) && Character.isDigit(second[0])
                ? Integer.compare(first.length, second.length)
                : Arrays.compareUnsigned(first, second);
    }

    private static Map<?, ?> sortByKey(Map<?, ?> map) {
        List<Map.Entry<?, ?>> entries = new ArrayList<>(map.entrySet());
        entries.sort(Comparator.comparing(entry -> String.valueOf(entry.getKey())));
        Map<Object, Object> sorted = LinkedHashMap.newLinkedHashMap(entries.size());
        entries.forEach(entry -> sorted.put(entry.getKey(), entry.getValue()));
        return sorted;
    }

    private static List<byte[]> readElements(JsonInput array) {
        List<byte[]> elements = new ArrayList<>();
        while (array.parser().nextToken() != JsonToken.END_ARRAY) {
            elements.add(array.rawValue());
        }
        return elements;
    }

    private static final class SortingSerializer extends ValueSerializer<Object> {
        private final ValueSerializer<Object> delegate;
        private final boolean declaredAsSet;

        SortingSerializer(ValueSerializer<Object> delegate, boolean declaredAsSet) {
            this.delegate = delegate;
            this.declaredAsSet = declaredAsSet;
        }

        @Override
        public ValueSerializer<?> createContextual(SerializationContext context, @Nullable BeanProperty property) {
            return wrapSerializer(
                    delegate.createContextual(context, property),
                    property != null && containsSetType(property.getType()));
        }

        @Override
        public void serialize(Object value, JsonGenerator output, SerializationContext context) {
            switch (value) {
                case Map<?, ?> map
                when map.size() > 1 && !hasEncounterOrder(map.entrySet()) ->
                    delegate.serialize(sortByKey(map), output, context);
                case Set<?> set
                when set.size() > 1 && (declaredAsSet || !hasEncounterOrder(set)) ->
                    writeSortedSet(set, output, context);
                default -> delegate.serialize(value, output, context);
            }
        }

        /** Elements need not be comparable, so they are sorted by their JSON. */
        private void writeSortedSet(Set<?> set, JsonGenerator output, SerializationContext context) {
            ByteArrayOutputStream buffer = new ByteArrayOutputStream();
            try (JsonGenerator bufferOutput = context.createGenerator(buffer)) {
                delegate.serialize(set, bufferOutput, context);
            }
            List<byte[]> elements = JsonInput.read(buffer.toByteArray(), DeterministicOrder::readElements);
            elements.sort(DeterministicOrder::compareJson);
            output.writeStartArray();
            elements.forEach(element -> output.writeRawValue(new String(element, UTF_8)));
            output.writeEndArray();
        }

        @Override
        public void serializeWithType(
                Object value, JsonGenerator output, SerializationContext context, TypeSerializer typeSerializer) {
            delegate.serializeWithType(value, output, context, typeSerializer);
        }

        @Override
        public boolean isEmpty(SerializationContext context, Object value) {
            return delegate.isEmpty(context, value);
        }
    }
}

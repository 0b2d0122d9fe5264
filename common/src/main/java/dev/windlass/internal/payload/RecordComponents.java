package dev.windlass.internal.payload;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.Parameter;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.DatabindException;
import tools.jackson.databind.SerializationConfig;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.cfg.MapperConfig;
import tools.jackson.databind.introspect.Annotated;
import tools.jackson.databind.introspect.AnnotatedMember;
import tools.jackson.databind.introspect.AnnotatedParameter;
import tools.jackson.databind.introspect.NopAnnotationIntrospector;
import tools.jackson.databind.ser.BeanPropertyWriter;
import tools.jackson.databind.ser.ValueSerializerModifier;

/** Jackson extensions that make a record's components required. */
final class RecordComponents {
    private static final Set<Class<?>> OPTIONAL_TYPES =
            Set.of(Optional.class, OptionalInt.class, OptionalLong.class, OptionalDouble.class);

    private RecordComponents() {}

    static Optional<RecordComponent> findComponent(Class<?> type, String name) {
        return type.isRecord()
                ? Stream.of(type.getRecordComponents())
                        .filter(component -> component.getName().equals(name))
                        .findFirst()
                : Optional.empty();
    }

    private static boolean isNullable(RecordComponent component) {
        return hasNullableAnnotation(component, component.getAnnotatedType(), component.getAccessor());
    }

    private static boolean isNullable(Class<?> type, Parameter parameter) {
        return hasNullableAnnotation(parameter, parameter.getAnnotatedType())
                || findComponent(type, parameter.getName())
                        .filter(RecordComponents::isNullable)
                        .isPresent();
    }

    private static boolean hasNullableAnnotation(AnnotatedElement... elements) {
        return Stream.of(elements)
                .flatMap(element -> Stream.of(element.getAnnotations()))
                .anyMatch(annotation ->
                        annotation.annotationType().getSimpleName().equals("Nullable"));
    }

    /** On read, rejects a missing component unless it is optional or has any {@code @Nullable} annotation. */
    static final class RequiredOnRead extends NopAnnotationIntrospector {
        private static final long serialVersionUID = 1;

        private final boolean acceptsExplicitNull;

        RequiredOnRead(boolean acceptsExplicitNull) {
            this.acceptsExplicitNull = acceptsExplicitNull;
        }

        @Override
        public JsonSetter.Value findSetterInfo(MapperConfig<?> config, Annotated member) {
            return isRequired(member)
                            && (!acceptsExplicitNull || member.getRawType().isPrimitive())
                    ? JsonSetter.Value.forValueNulls(Nulls.FAIL)
                    : JsonSetter.Value.empty();
        }

        @Override
        public @Nullable Boolean hasRequiredMarker(MapperConfig<?> config, AnnotatedMember member) {
            return (acceptsExplicitNull && isRequired(member)) ? true : null;
        }

        private static boolean isRequired(Annotated member) {
            return member instanceof AnnotatedParameter component
                    && component.getDeclaringClass().isRecord()
                    && component.getOwner().getAnnotated() instanceof Constructor<?> constructor
                    && !OPTIONAL_TYPES.contains(component.getRawType())
                    && !isNullable(component.getDeclaringClass(), constructor.getParameters()[component.getIndex()]);
        }
    }

    /** On write, rejects a null component that {@link RequiredOnRead} would reject, or read as an empty optional. */
    static final class RequiredOnWrite extends ValueSerializerModifier {
        private static final long serialVersionUID = 1;

        @Override
        public List<BeanPropertyWriter> changeProperties(
                SerializationConfig config, BeanDescription.Supplier bean, List<BeanPropertyWriter> properties) {
            Class<?> type = bean.getBeanClass();
            for (BeanPropertyWriter property : properties) {
                findComponent(type, property.getMember().getName())
                        .filter(_ -> !property.willSuppressNulls() && !property.hasNullSerializer())
                        .ifPresent(component -> {
                            if (OPTIONAL_TYPES.contains(component.getType())) {
                                rejectNull(property, "is null; use an empty Optional");
                            } else if (!isNullable(component) && !isNullable(type, findParameter(component))) {
                                rejectNull(
                                        property,
                                        "is null; give it a value, or make the component Optional or @Nullable");
                            }
                        });
            }
            return properties;
        }

        private static Parameter findParameter(RecordComponent component) {
            List<RecordComponent> components =
                    List.of(component.getDeclaringRecord().getRecordComponents());
            try {
                Constructor<?> canonical = component
                        .getDeclaringRecord()
                        .getDeclaredConstructor(components.stream()
                                .map(RecordComponent::getType)
                                .toArray(Class<?>[]::new));
                return canonical
                        .getParameters()[
                        components.stream()
                                .map(RecordComponent::getName)
                                .toList()
                                .indexOf(component.getName())];
            } catch (NoSuchMethodException e) {
                throw new IllegalStateException("a record has no canonical constructor", e);
            }
        }

        private static void rejectNull(BeanPropertyWriter property, String problem) {
            property.assignNullSerializer(new ValueSerializer<>() {
                @Override
                public void serialize(Object value, JsonGenerator output, SerializationContext context) {
                    throw DatabindException.from(output, problem);
                }
            });
        }
    }
}

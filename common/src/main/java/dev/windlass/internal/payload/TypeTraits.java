package dev.windlass.internal.payload;

import com.fasterxml.jackson.annotation.JacksonAnnotation;
import com.fasterxml.jackson.annotation.JsonAlias;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZoneId;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * What a class's declaration proves about the encoding of all its values, without application modules. It is computed
 * once per class.
 *
 * @param exact whether every value that can be encoded decodes to an equal value, so that none needs a round trip
 * @param sameInFormat1 whether every value has the idempotency digest that Jackson's own encoding gives it
 */
record TypeTraits(boolean exact, boolean sameInFormat1) {
    private static final Set<Class<?>> MAP_KEY_TYPES = Set.of(String.class, Integer.class, Long.class, UUID.class);
    private static final Set<Class<?>> SCALAR_TYPES = Set.of(
            Boolean.class,
            Byte.class,
            Short.class,
            Character.class,
            Float.class,
            Double.class,
            BigInteger.class,
            BigDecimal.class,
            URI.class,
            Instant.class,
            Duration.class,
            Period.class,
            LocalDate.class,
            LocalTime.class,
            LocalDateTime.class,
            OffsetDateTime.class,
            ZoneId.class);

    private static final ClassValue<TypeTraits> CACHE = new ClassValue<>() {
        @Override
        protected TypeTraits computeValue(Class<?> type) {
            Analysis analysis = new Analysis();
            boolean exact = analysis.isExact(type);
            return new TypeTraits(exact, exact && analysis.sameInFormat1);
        }
    };

    static TypeTraits of(Class<?> type) {
        return CACHE.get(type);
    }

    static boolean isJdkType(Class<?> type) {
        ClassLoader loader = type.getClassLoader();
        return loader == null || loader.equals(ClassLoader.getPlatformClassLoader());
    }

    private static final class Analysis {
        private final Set<Class<?>> visitedTypes = new HashSet<>();
        private boolean sameInFormat1 = true;

        boolean isExact(Type type) {
            return switch (type) {
                case Class<?> rawType -> isExactClass(rawType);
                case ParameterizedType generic -> isExactContainer(generic);
                default -> false;
            };
        }

        private boolean isExactClass(Class<?> type) {
            if (type.isPrimitive() || MAP_KEY_TYPES.contains(type) || SCALAR_TYPES.contains(type)) {
                return true;
            }
            if (type.isArray()) {
                return isExactClass(type.componentType());
            }
            if (!visitedTypes.add(type)) {
                return true;
            }
            if (hasJacksonAnnotations(type)) {
                return false;
            }
            if (type.isRecord()) {
                sameInFormat1 &= Stream.of(type.getMethods()).noneMatch(Analysis::isBeanGetter);
                return RecordBytecode.storesComponentsUnchanged(type)
                        && Stream.of(type.getRecordComponents()).allMatch(this::isExactComponent);
            }
            if (type.isInterface() && type.isSealed() && !isJdkType(type)) {
                sameInFormat1 = false;
                return Stream.of(type.getPermittedSubclasses()).allMatch(this::isExactClass);
            }
            return type.isEnum();
        }

        /** Below a component, an empty optional and null have the same JSON, so an optional is exact only here. */
        private boolean isExactComponent(RecordComponent component) {
            Type type = component.getGenericType();
            if (type instanceof ParameterizedType generic && generic.getRawType() == Optional.class) {
                return isExact(generic.getActualTypeArguments()[0]);
            }
            return isExact(type);
        }

        private boolean isExactContainer(ParameterizedType type) {
            Type rawType = type.getRawType();
            Type[] arguments = type.getActualTypeArguments();
            if (rawType == Map.class) {
                return arguments[0] instanceof Class<?> key
                        && (MAP_KEY_TYPES.contains(key) || (key.isEnum() && isExactClass(key)))
                        && isExact(arguments[1]);
            }
            sameInFormat1 &= rawType != Set.class;
            return (rawType == List.class || rawType == Set.class) && isExact(arguments[0]);
        }

        private static boolean isBeanGetter(Method method) {
            return method.getParameterCount() == 0
                    && method.getName().matches("(get|is).+")
                    && method.getDeclaringClass() != Object.class;
        }

        private static boolean hasJacksonAnnotations(Class<?> type) {
            return Stream.<AnnotatedElement[]>of(
                                    new AnnotatedElement[] {type},
                                    type.getDeclaredFields(),
                                    type.getDeclaredMethods(),
                                    type.getDeclaredConstructors())
                            .flatMap(Stream::of)
                            .flatMap(element -> Stream.of(element.getAnnotations()))
                            .anyMatch(annotation -> !(annotation instanceof JsonAlias)
                                    && annotation.annotationType().isAnnotationPresent(JacksonAnnotation.class))
                    || Stream.of(type.getInterfaces()).anyMatch(Analysis::hasJacksonAnnotations);
        }
    }
}

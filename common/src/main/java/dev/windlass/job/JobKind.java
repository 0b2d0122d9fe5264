package dev.windlass.job;

import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.json.Validation;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a Java type's annotations say of it. It is for Windlass's own modules, not for applications.
 *
 * @param name the type's own {@link JobName}, if it is one record of a sealed queue
 * @param variants the records of a sealed type, by name; otherwise empty
 */
public record JobKind(
        @Nullable String declaredQueue, @Nullable String name, Map<String, Class<?>> variants, Class<?> type) {
    private static final ClassValue<JobKind> KINDS = new ClassValue<>() {
        @Override
        protected JobKind computeValue(Class<?> type) {
            Class<?> root = annotated(type).orElse(null);
            if (root == null) {
                return new JobKind(null, null, Map.of(), type);
            }
            String queue = Validation.name(
                    "@JobQueue of " + root.getName(),
                    root.getAnnotation(JobQueue.class).value());
            if (!root.isSealed()) {
                return new JobKind(queue, null, Map.of(), type);
            }
            Map<String, Class<?>> variants = findNamedSubtypes(root);
            return type.isSealed()
                    ? new JobKind(queue, null, variants, type)
                    : new JobKind(queue, type.getAnnotation(JobName.class).value(), Map.of(), type);
        }
    };

    public static JobKind of(Class<?> type) {
        return KINDS.get(type);
    }

    public String queue() {
        if (declaredQueue == null) {
            throw new InvalidInputException("", type.getName() + " has no queue; add @JobQueue(\"a-name\") to it");
        }
        return declaredQueue;
    }

    /** Refuses one record of a sealed queue, since a handler of the queue gets all of them. */
    public JobKind requireWhole() {
        if (name != null) {
            throw new InvalidInputException(
                    "",
                    type.getName() + " shares queue \"" + declaredQueue
                            + "\" with other records; handle their sealed interface");
        }
        return this;
    }

    private static Optional<Class<?>> annotated(Class<?> type) {
        if (type.isAnnotationPresent(JobQueue.class)) {
            return Optional.of(type);
        }
        return Stream.of(type.getInterfaces())
                .filter(Class::isSealed)
                .flatMap(parent -> annotated(parent).stream())
                .findFirst();
    }

    /** The subtypes of a sealed payload type. A stored payload outlives a rename, so each needs a {@link JobName}. */
    public static Map<String, Class<?>> findNamedSubtypes(Class<?> sealedType) {
        Map<String, Class<?>> subtypes = findSubtypes(sealedType);
        for (Class<?> subtype : subtypes.values()) {
            if (!subtype.isAnnotationPresent(JobName.class)) {
                throw new InvalidInputException(
                        "", subtype.getName() + " shares its queue, so it needs @JobName(\"a-name\")");
            }
        }
        return subtypes;
    }

    /** The concrete subtypes of a sealed type, by stored name. */
    public static Map<String, Class<?>> findSubtypes(Class<?> sealedType) {
        Map<String, Class<?>> subtypes = new TreeMap<>();
        streamLeafTypes(sealedType).distinct().forEach(subtype -> {
            Class<?> other = subtypes.put(getStoredName(subtype), subtype);
            if (other != null) {
                throw new InvalidInputException(
                        "", subtype.getName() + " and " + other.getName() + " have the same @JobName; change one");
            }
        });
        return subtypes;
    }

    public static String getStoredName(Class<?> subtype) {
        JobName name = subtype.getAnnotation(JobName.class);
        return name == null ? subtype.getSimpleName() : name.value();
    }

    private static Stream<Class<?>> streamLeafTypes(Class<?> type) {
        // An enum with constant bodies is sealed too.
        return type.isSealed() && !type.isEnum()
                ? Stream.of(type.getPermittedSubclasses()).flatMap(JobKind::streamLeafTypes)
                : Stream.of(type);
    }
}

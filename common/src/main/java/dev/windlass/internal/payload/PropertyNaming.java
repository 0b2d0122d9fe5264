package dev.windlass.internal.payload;

import com.fasterxml.jackson.annotation.JsonGetter;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.cfg.MapperConfig;
import tools.jackson.databind.introspect.AccessorNamingStrategy;
import tools.jackson.databind.introspect.AnnotatedClass;
import tools.jackson.databind.introspect.AnnotatedField;
import tools.jackson.databind.introspect.AnnotatedMethod;
import tools.jackson.databind.introspect.DefaultAccessorNamingStrategy;

/**
 * Derives property names from methods as stored payloads have them: {@code getURL()} is {@code url}, where Jackson 3's
 * default is {@code URL}.
 */
final class PropertyNaming extends AccessorNamingStrategy.Provider {
    private static final long serialVersionUID = 1;
    private static final Pattern LEADING_UPPER_CASE = Pattern.compile("^\\p{Lu}+");
    private static final AccessorNamingStrategy.Provider DEFAULTS =
            new DefaultAccessorNamingStrategy.Provider().withFirstCharAcceptance(true, true);

    private final boolean includesRecordGetters;

    /** Without {@code includesRecordGetters}, a record's {@code getX()} is a property only if it is annotated. */
    PropertyNaming(boolean includesRecordGetters) {
        this.includesRecordGetters = includesRecordGetters;
    }

    @Override
    public AccessorNamingStrategy forPOJO(MapperConfig<?> config, AnnotatedClass type) {
        return new Strategy(DEFAULTS.forPOJO(config, type), _ -> true);
    }

    @Override
    public AccessorNamingStrategy forBuilder(MapperConfig<?> config, AnnotatedClass type, BeanDescription valueType) {
        return new Strategy(DEFAULTS.forBuilder(config, type, valueType), _ -> true);
    }

    @Override
    public AccessorNamingStrategy forRecord(MapperConfig<?> config, AnnotatedClass type) {
        return new Strategy(
                DEFAULTS.forRecord(config, type),
                method -> includesRecordGetters
                        || method.hasAnnotation(JsonProperty.class)
                        || method.hasAnnotation(JsonGetter.class)
                        || RecordComponents.findComponent(type.getRawType(), method.getName())
                                .isPresent());
    }

    private static final class Strategy extends AccessorNamingStrategy {
        private final AccessorNamingStrategy defaults;
        private final Predicate<AnnotatedMethod> isProperty;

        Strategy(AccessorNamingStrategy defaults, Predicate<AnnotatedMethod> isProperty) {
            this.defaults = defaults;
            this.isProperty = isProperty;
        }

        @Override
        public @Nullable String findNameForIsGetter(AnnotatedMethod method, String name) {
            return adjustName(method, defaults.findNameForIsGetter(method, name));
        }

        @Override
        public @Nullable String findNameForRegularGetter(AnnotatedMethod method, String name) {
            return adjustName(method, defaults.findNameForRegularGetter(method, name));
        }

        @Override
        public @Nullable String findNameForMutator(AnnotatedMethod method, String name) {
            return adjustName(method, defaults.findNameForMutator(method, name));
        }

        @Override
        public String modifyFieldName(AnnotatedField field, String name) {
            return name;
        }

        private @Nullable String adjustName(AnnotatedMethod method, @Nullable String propertyName) {
            if (propertyName == null || !isProperty.test(method)) {
                return null;
            }
            // A component's accessor has no prefix, and keeps its name.
            return propertyName.equals(method.getName())
                    ? propertyName
                    : LEADING_UPPER_CASE
                            .matcher(propertyName)
                            .replaceFirst(prefix -> prefix.group().toLowerCase(Locale.ROOT));
        }
    }
}

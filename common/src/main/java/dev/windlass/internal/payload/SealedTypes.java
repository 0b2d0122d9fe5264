package dev.windlass.internal.payload;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.windlass.job.JobKind;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.cfg.MapperConfig;
import tools.jackson.databind.introspect.Annotated;
import tools.jackson.databind.introspect.AnnotatedClass;
import tools.jackson.databind.introspect.NopAnnotationIntrospector;
import tools.jackson.databind.jsontype.NamedType;

/** Makes Jackson write and read the subtype of a sealed type as the property {@code "@type"}. */
final class SealedTypes extends NopAnnotationIntrospector {
    static final String TYPE_PROPERTY = "@type";

    private static final long serialVersionUID = 1;
    private static final JsonTypeInfo.Value TYPE_INFO =
            JsonTypeInfo.Value.from(TypeInfoTemplate.class.getAnnotation(JsonTypeInfo.class));

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = TYPE_PROPERTY)
    private interface TypeInfoTemplate {}

    private final transient Predicate<Class<?>> needsTypeProperty;

    SealedTypes(Predicate<Class<?>> needsTypeProperty) {
        this.needsTypeProperty = needsTypeProperty;
    }

    @Override
    public JsonTypeInfo.@Nullable Value findPolymorphicTypeInfo(MapperConfig<?> config, Annotated annotated) {
        return appliesTo(annotated) ? TYPE_INFO : null;
    }

    @Override
    public @Nullable List<NamedType> findSubtypes(MapperConfig<?> config, Annotated annotated) {
        return appliesTo(annotated)
                ? JobKind.findSubtypes(annotated.getRawType()).entrySet().stream()
                        .map(subtype -> new NamedType(subtype.getValue(), subtype.getKey()))
                        .toList()
                : null;
    }

    private boolean appliesTo(Annotated annotated) {
        return annotated instanceof AnnotatedClass && needsTypeProperty.test(annotated.getRawType());
    }
}

package dev.windlass.internal.payload;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.windlass.error.InvalidInputException;
import java.util.HashSet;
import java.util.Set;
import tools.jackson.databind.DatabindException;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.annotation.JsonDeserialize;
import tools.jackson.databind.deser.AbstractDeserializer;
import tools.jackson.databind.deser.bean.BeanDeserializerBase;

/** Walks the types that are reachable from a root type, and rejects any that no JSON can be decoded as. */
final class DecodableTypeCheck {
    static final String CONSTRUCTOR_ADVICE = "make it a record, compile it with -parameters, or add a @JsonCreator;"
            + " a Kotlin class needs jsonModule(kotlinModule())";

    private final DeserializationContext context;
    private final Set<JavaType> visitedTypes = new HashSet<>();

    private DecodableTypeCheck(ObjectMapper mapper) {
        this.context = mapper._deserializationContext();
    }

    static void checkType(ObjectMapper mapper, String path, Class<?> type) {
        new DecodableTypeCheck(mapper).visitType(path, mapper.constructType(type));
    }

    private void visitType(String path, JavaType type) {
        if (!visitedTypes.add(type)) {
            return;
        }
        if (type.hasRawClass(Class.class)) {
            throw new InvalidInputException(
                    path, "is a Class, which is never loaded from JSON; use an enum or a String");
        }
        switch (findDeserializer(path, type)) {
            case AbstractDeserializer _ ->
                throw new InvalidInputException(
                        path,
                        type.getRawClass().getName() + " is abstract, so it cannot be decoded; make it sealed, or add"
                                + " @JsonTypeInfo");
            case BeanDeserializerBase bean -> visitBean(path, type, bean);
            case Object _ when type.hasContentType() -> visitType(path + "[]", type.getContentType());
            case Object _
            when type.getRawClass().isSealed() && !TypeTraits.isJdkType(type.getRawClass()) ->
                visitSubtypes(path, type);
            default -> {}
        }
    }

    private void visitSubtypes(String path, JavaType type) {
        if (context.findTypeDeserializer(type) != null) {
            for (Class<?> subtype : type.getRawClass().getPermittedSubclasses()) {
                visitType(path, context.constructType(subtype));
            }
        }
    }

    private void visitBean(String path, JavaType type, BeanDeserializerBase bean) {
        if (!bean.getValueInstantiator().canInstantiate()) {
            throw new InvalidInputException(
                    path, type.getRawClass().getName() + " has no usable constructor; " + CONSTRUCTOR_ADVICE);
        }
        bean.properties().forEachRemaining(property -> {
            // These annotations replace the deserializer of the property's declared type.
            if (property.getAnnotation(JsonDeserialize.class) == null
                    && property.getAnnotation(JsonTypeInfo.class) == null) {
                visitType(path + "." + property.getName(), property.getType());
            }
        });
    }

    private ValueDeserializer<?> findDeserializer(String path, JavaType type) {
        try {
            return context.findRootValueDeserializer(type);
        } catch (DatabindException e) {
            throw new InvalidInputException(path, "cannot be decoded: " + e.getOriginalMessage());
        }
    }
}

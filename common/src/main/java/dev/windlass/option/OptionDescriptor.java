package dev.windlass.option;

import java.util.Locale;

/** Describes a job option or a queue setting to the code that generates flags, form fields and properties. */
public interface OptionDescriptor {
    /** The name in JSON and YAML, such as {@code maxAttempts}. */
    String jsonName();

    ValueType valueType();

    /** One or two sentences of help text. */
    String description();

    /** The name in flags and Spring properties, such as {@code max-attempts}. */
    default String kebabName() {
        return jsonName().replaceAll("\\p{Upper}", "-$0").toLowerCase(Locale.ROOT);
    }

    /** The name in a form, such as {@code Max attempts}. */
    default String label() {
        return Character.toUpperCase(jsonName().charAt(0))
                + kebabName().substring(1).replace('-', ' ');
    }
}

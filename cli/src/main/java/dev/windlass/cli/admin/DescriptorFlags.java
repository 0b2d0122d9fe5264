package dev.windlass.cli.admin;

import static java.util.Objects.requireNonNull;

import dev.windlass.option.OptionDescriptor;
import dev.windlass.option.ValueType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Spec;

/** Generates one flag for each row of a descriptor table. */
abstract class DescriptorFlags<D extends OptionDescriptor> {
    private final List<D> descriptors;
    private final Map<D, OptionSpec> options = new LinkedHashMap<>();

    DescriptorFlags(List<D> descriptors) {
        this.descriptors = descriptors;
    }

    /** Picocli calls this when it adds the mixin to a command. */
    @Spec(Spec.Target.MIXEE)
    final void addOptions(CommandSpec command) {
        for (D descriptor : descriptors) {
            boolean isBoolean = descriptor.valueType() == ValueType.BOOLEAN;
            boolean isList = descriptor.valueType() == ValueType.TEXT_LIST;
            String flag = "--" + descriptor.kebabName();
            // A list can also be given one item at a time, under its singular name.
            OptionSpec option = OptionSpec.builder(
                            isList ? new String[] {flag, flag.replaceFirst("s$", "")} : new String[] {flag})
                    .type(isBoolean ? Boolean.class : isList ? String[].class : String.class)
                    .arity(isBoolean ? "0..1" : "1")
                    .paramLabel(getParameterLabel(descriptor.valueType()))
                    .description(descriptor.description())
                    .build();
            options.put(descriptor, option);
            command.addOption(option);
        }
    }

    /** Applies {@code setter} to {@code initial} for each flag that was given. */
    final <T> T applyGivenFlags(T initial, Setter<T, D> setter) {
        T result = initial;
        for (D descriptor : descriptors) {
            Object value = requireNonNull(options.get(descriptor)).getValue();
            if (value != null) {
                result = setter.withText(
                        result,
                        descriptor,
                        value instanceof String[] items ? String.join(",", items) : value.toString());
            }
        }
        return result;
    }

    interface Setter<T, D> {
        T withText(T target, D descriptor, String text);
    }

    private static String getParameterLabel(ValueType type) {
        return switch (type) {
            case INTEGER -> "N";
            case BOOLEAN -> "true|false";
            case TEXT_LIST -> "A,B";
            case BACKOFF -> "WAITS";
            case CIRCUIT_BREAKER, HISTORY -> "JSON";
            case TEXT, DURATION, TIME, RATE -> type.name();
        };
    }
}

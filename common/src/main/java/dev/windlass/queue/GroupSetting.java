package dev.windlass.queue;

import dev.windlass.internal.json.JsonField;
import dev.windlass.internal.json.Validation;
import dev.windlass.option.OptionDescriptor;
import dev.windlass.option.ValueType;
import java.util.Optional;

/** The table of the settings that one group can have. The JSON reader, flags and form fields derive from it. */
public enum GroupSetting implements OptionDescriptor {
    MAX_RUNNING("maxRunning", ValueType.INTEGER, "Jobs of this group at once. Overrides groupMaxRunning."),
    RATE_LIMIT("rateLimit", ValueType.RATE, "Starts in this group, such as 100/1m. Overrides groupRateLimit."),
    PAUSED("paused", ValueType.BOOLEAN, "Whether no new attempt of this group starts.");

    private final String jsonName;
    private final ValueType valueType;
    private final String description;

    GroupSetting(String jsonName, ValueType valueType, String description) {
        this.jsonName = jsonName;
        this.valueType = valueType;
        this.description = description;
    }

    @Override
    public String jsonName() {
        return jsonName;
    }

    @Override
    public ValueType valueType() {
        return valueType;
    }

    @Override
    public String description() {
        return description;
    }

    /** Returns empty, which removes the setting, for a JSON null, {@code default} and {@code false}. */
    Optional<Object> readValue(JsonField field) {
        if (field.is("none")) {
            throw field.invalid(
                    "a group cannot be exempt from its queue's limit; give it a higher limit, or \"default\" for the queue's");
        }
        if (field.node().isNull() || field.is("default")) {
            return Optional.empty();
        }
        return switch (this) {
            case MAX_RUNNING -> Optional.of(Validation.positive(field.path(), field.integer()));
            case RATE_LIMIT -> Optional.of(Rate.read(field));
            case PAUSED -> field.bool() ? Optional.of(true) : Optional.empty();
        };
    }
}

package dev.windlass.queue;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.windlass.internal.json.Json;
import dev.windlass.internal.json.JsonField;
import dev.windlass.internal.json.Validation;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Some or all of one group's own settings. It is immutable, and storing it changes only the settings that it names. Where a
 * group has no limit of its own, the queue's {@code groupMaxRunning} or {@code groupRateLimit} applies.
 */
public final class GroupSettings {
    /** Names no setting. */
    public static final GroupSettings NONE = new GroupSettings(new EnumMap<>(GroupSetting.class));

    private static final List<String> NAMES =
            Stream.of(GroupSetting.values()).map(GroupSetting::jsonName).toList();

    private final Map<GroupSetting, Optional<Object>> named;

    private GroupSettings(Map<GroupSetting, Optional<Object>> named) {
        this.named = named;
    }

    /** Reads an object of settings. A null removes a setting, and an unknown member is rejected. */
    public static GroupSettings fromJson(JsonNode object) {
        GroupSettings settings = NONE;
        Map<String, JsonField> fields = JsonField.root(object).object(NAMES).members();
        for (GroupSetting setting : GroupSetting.values()) {
            JsonField field = fields.get(setting.jsonName());
            settings = field == null ? settings : settings.with(setting, setting.readValue(field));
        }
        return settings;
    }

    /** How many of the group's jobs may run at once, across all workers. An ordered group still runs one at a time. */
    public GroupSettings maxRunning(int jobs) {
        return with(GroupSetting.MAX_RUNNING, Optional.of(Validation.positive("maxRunning", jobs)));
    }

    public Optional<Integer> maxRunning() {
        return getValue(GroupSetting.MAX_RUNNING).map(Integer.class::cast);
    }

    /** How many of the group's attempts may start in any window, across all workers. */
    public GroupSettings rateLimit(Rate rate) {
        return with(GroupSetting.RATE_LIMIT, Optional.of(rate));
    }

    public Optional<Rate> rateLimit() {
        return getValue(GroupSetting.RATE_LIMIT).map(Rate.class::cast);
    }

    /** Whether no new attempt of the group starts. */
    public GroupSettings paused(boolean paused) {
        return with(GroupSetting.PAUSED, paused ? Optional.of(true) : Optional.empty());
    }

    public boolean paused() {
        return getValue(GroupSetting.PAUSED).isPresent();
    }

    /** Removes the group's own value of a setting. */
    public GroupSettings reset(GroupSetting setting) {
        return with(setting, Optional.empty());
    }

    /** Sets a setting from the text of a flag or a form field. The text {@code default} removes it. */
    public GroupSettings withText(GroupSetting setting, String text) {
        String path = setting.jsonName();
        return with(
                setting,
                setting.readValue(new JsonField(path, setting.valueType().parseText(path, text))));
    }

    /** The named settings with their typed values. An empty value removes the setting. */
    public Map<GroupSetting, Optional<Object>> asMap() {
        return Collections.unmodifiableMap(named);
    }

    /** Every setting, as it is shown in JSON. */
    @JsonValue
    public Map<String, @Nullable Object> all() {
        Map<String, @Nullable Object> all = new LinkedHashMap<>();
        for (GroupSetting setting : GroupSetting.values()) {
            all.put(setting.jsonName(), getValue(setting).orElse(setting == GroupSetting.PAUSED ? false : null));
        }
        return all;
    }

    /** Only the settings that this names, in the same form. */
    public Map<String, @Nullable Object> named() {
        Map<String, @Nullable Object> values = all();
        values.keySet()
                .retainAll(named.keySet().stream().map(GroupSetting::jsonName).toList());
        return values;
    }

    private Optional<Object> getValue(GroupSetting setting) {
        return named.getOrDefault(setting, Optional.empty());
    }

    private GroupSettings with(GroupSetting setting, Optional<Object> value) {
        Map<GroupSetting, Optional<Object>> copy = new EnumMap<>(named);
        copy.put(setting, value);
        return new GroupSettings(copy);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof GroupSettings that && named.equals(that.named);
    }

    @Override
    public int hashCode() {
        return named.hashCode();
    }

    @Override
    public String toString() {
        return Json.text(named());
    }
}

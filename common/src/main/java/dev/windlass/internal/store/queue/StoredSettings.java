package dev.windlass.internal.store.queue;

import dev.windlass.internal.json.Json;
import dev.windlass.internal.redis.LuaTable;
import dev.windlass.queue.CircuitBreaker;
import dev.windlass.queue.History;
import dev.windlass.queue.QueueSetting;
import dev.windlass.queue.QueueSettings;
import dev.windlass.queue.Rate;
import dev.windlass.retry.Backoff;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** A queue's settings as scripts have them. */
public final class StoredSettings {
    private StoredSettings() {}

    /** The settings in a script's reply. Any that only a newer release knows are left out. */
    public static QueueSettings in(LuaTable reply) {
        return decode(reply.packed("settings"));
    }

    /** Decodes a map from the names of settings to their JSON text. */
    static QueueSettings decode(LuaTable texts) {
        if (texts.fields().isEmpty()) {
            return QueueSettings.NONE;
        }
        ObjectNode settings = Json.mapper().createObjectNode();
        QueueSettings.NAMES.stream()
                .filter(texts::has)
                .forEach(name -> settings.set(name, Json.tree(texts.text(name))));
        return QueueSettings.fromJson(settings);
    }

    /** Encodes each named setting as its JSON text, and as the rule that scripts enforce. A reset has neither. */
    public static List<LuaTable> encodeFields(QueueSettings settings) {
        Map<String, @Nullable Object> jsonValues = settings.named();
        List<LuaTable> fields = new ArrayList<>();
        settings.asMap().forEach((setting, value) -> {
            LuaTable field = new LuaTable().put("name", setting.jsonName());
            value.ifPresent(given -> field.put("text", Json.text(jsonValues.get(setting.jsonName())))
                    .put("rule", encodeRule(setting, given))
                    .put("format", getMinFormat(setting)));
            fields.add(field);
        });
        return fields;
    }

    /** Returns null for a setting that only workers enforce. */
    private static @Nullable Object encodeRule(QueueSetting setting, Object value) {
        return switch (value) {
            case Rate rate -> encodeRate(rate);
            case CircuitBreaker breaker ->
                new LuaTable()
                        .put("failures", breaker.failures())
                        .put("probeMillis", breaker.probeInterval().toMillis())
                        .put("maxOutageMillis", breaker.maxOutage().toMillis());
            case History history ->
                new LuaTable()
                        .put("millis", history.maxAge().toMillis())
                        .put("jobs", history.maxJobs())
                        .put("bytes", history.maxBytes());
            case Backoff _ -> null;
            case Duration duration -> setting == QueueSetting.TIMEOUT ? null : duration.toMillis();
            default -> value;
        };
    }

    static LuaTable encodeRate(Rate rate) {
        return new LuaTable()
                .put("count", rate.count())
                .put("millis", rate.per().toMillis());
    }

    /** A release that knows only format 1 would ignore the settings that were added after {@code history}. */
    private static int getMinFormat(QueueSetting setting) {
        return setting.compareTo(QueueSetting.HISTORY) > 0 ? 2 : 1;
    }

    /** The defaults that scripts need, as a Lua table. */
    static String defaultRules() {
        return "return {maxAttempts = %s, idempotencyWindow = %s, history = {millis = %s, jobs = %s, bytes = %s}}\n"
                .formatted(
                        QueueSettings.NONE.maxAttempts(),
                        QueueSettings.NONE.idempotencyWindow().toMillis(),
                        History.DEFAULT.maxAge().toMillis(),
                        History.DEFAULT.maxJobs(),
                        History.DEFAULT.maxBytes());
    }
}

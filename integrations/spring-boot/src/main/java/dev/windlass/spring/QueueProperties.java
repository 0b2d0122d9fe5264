package dev.windlass.spring;

import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.json.Json;
import dev.windlass.internal.json.JsonField;
import dev.windlass.internal.text.Strings;
import dev.windlass.option.ValueType;
import dev.windlass.queue.CircuitBreaker;
import dev.windlass.queue.History;
import dev.windlass.queue.QueueSetting;
import dev.windlass.queue.QueueSettings;
import dev.windlass.retry.Backoff;
import dev.windlass.worker.handler.HandlerOptions;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads the properties under {@code windlass.queues.NAME}: {@code concurrency}, and each {@link QueueSetting}. */
final class QueueProperties {
    private static final String CONCURRENCY = "concurrency";

    /** The JSON names inside the settings that are objects. */
    private static final List<String> NESTED_NAMES = Stream.<Class<?>>of(
                    Backoff.Exponential.class, History.class, CircuitBreaker.class)
            .flatMap(type -> Stream.of(type.getRecordComponents()))
            .map(RecordComponent::getName)
            .toList();

    private QueueProperties() {}

    /**
     * Overrides {@code options} with one queue's properties.
     *
     * @param properties in the order of Spring's property sources, so the first spelling of a name takes precedence
     */
    static HandlerOptions applyTo(HandlerOptions options, Map<String, String> properties) {
        ObjectNode json = Json.mapper().createObjectNode();
        properties.forEach((key, text) -> addProperty(json, key, text));
        JsonNode concurrency = json.remove(CONCURRENCY);
        return new HandlerOptions(
                concurrency == null ? options.concurrency() : new JsonField(CONCURRENCY, concurrency).integer(),
                options.settings().and(QueueSettings.fromJson(json)));
    }

    private static void addProperty(ObjectNode json, String key, String text) {
        if (matchesName(key, CONCURRENCY)) {
            json.putIfAbsent(CONCURRENCY, ValueType.INTEGER.parseText(key, text));
            return;
        }
        Optional<QueueSetting> setting = findSetting(key);
        if (setting.isPresent()) {
            json.putIfAbsent(setting.get().jsonName(), setting.get().valueType().parseText(key, text));
            return;
        }
        for (int dot = key.indexOf('.'); dot > 0; dot = key.indexOf('.', dot + 1)) {
            Optional<QueueSetting> parent = findSetting(key.substring(0, dot));
            if (parent.isPresent()) {
                addNestedProperty(json, parent.get().jsonName(), key.substring(dot + 1), text);
                return;
            }
        }
        throw createUnknownKeyException(key);
    }

    /** {@code childKey} is a field's name, or an index if the setting is a YAML list. */
    private static void addNestedProperty(ObjectNode json, String parentName, String childKey, String text) {
        boolean isIndex = childKey.matches("\\d{1,4}");
        json.putIfAbsent(parentName, isIndex ? json.arrayNode() : json.objectNode());
        JsonNode value = text.matches("\\d+(\\.\\d+)?") ? parseNumber(json, text) : json.stringNode(text);
        if (isIndex && json.get(parentName) instanceof ArrayNode items) {
            int index = Integer.parseInt(childKey);
            while (items.size() <= index) {
                items.addNull();
            }
            items.set(index, value);
        } else if (!isIndex && json.get(parentName) instanceof ObjectNode fields) {
            fields.putIfAbsent(
                    NESTED_NAMES.stream()
                            .filter(name -> matchesName(childKey, name))
                            .findFirst()
                            .orElse(childKey),
                    value);
        }
    }

    private static JsonNode parseNumber(ObjectNode factory, String text) {
        return text.contains(".") ? factory.numberNode(new BigDecimal(text)) : ValueType.INTEGER.parseText("", text);
    }

    private static Optional<QueueSetting> findSetting(String key) {
        return Stream.of(QueueSetting.values())
                .filter(setting -> matchesName(key, setting.jsonName()))
                .findFirst();
    }

    /** Spring's relaxed binding does not apply to the keys of a map. An environment variable's underscores arrive as dots. */
    private static boolean matchesName(String key, String jsonName) {
        return key.replaceAll("[-_.]", "").equalsIgnoreCase(jsonName);
    }

    private static InvalidInputException createUnknownKeyException(String key) {
        List<String> names = Stream.concat(
                        Stream.of(CONCURRENCY), Stream.of(QueueSetting.values()).map(QueueSetting::kebabName))
                .toList();
        return new InvalidInputException(key, "unknown property; " + Strings.hint(key, names));
    }
}

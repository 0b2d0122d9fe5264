package dev.windlass.internal.store.queue;

import dev.windlass.internal.json.Validation;
import dev.windlass.internal.redis.LuaTable;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.store.namespace.QueueRegistry;
import dev.windlass.internal.util.Futures;
import dev.windlass.spi.QueueAttributes;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/** Stores attributes among a queue's settings, under a prefix. {@link StoredSettings} ignores names that it does not know. */
public final class QueueAttributeStore implements QueueAttributes {
    private static final String PREFIX = "attribute.";

    private final ScriptExecutor redis;

    public QueueAttributeStore(ScriptExecutor redis) {
        this.redis = redis;
    }

    @Override
    public CompletableFuture<Optional<Snapshot>> read(String queue) {
        return redis.send(QueueScripts.READ_QUEUE, Validation.name("queue", queue), new LuaTable())
                .thenApply(response ->
                        response.message("queue").is("listed") ? Optional.of(decode(response)) : Optional.empty());
    }

    private static Snapshot decode(LuaTable response) {
        LuaTable texts = response.packed("settings");
        return new Snapshot(
                texts.fields().keySet().stream()
                        .filter(name -> name.startsWith(PREFIX))
                        .collect(Collectors.toUnmodifiableMap(name -> name.substring(PREFIX.length()), texts::text)),
                StoredSettings.in(response));
    }

    @Override
    public void update(String queue, Map<String, String> attributes) {
        List<LuaTable> fields = attributes.entrySet().stream()
                .map(attribute -> new LuaTable()
                        .put("name", PREFIX + attribute.getKey())
                        .put("text", attribute.getValue().isEmpty() ? null : attribute.getValue()))
                .toList();
        LuaTable response = redis.runDurably(
                QueueStore.CONFIGURE, Validation.name("queue", queue), new LuaTable().put("fields", fields));
        if (response.is("unlisted")) {
            Futures.join(new QueueRegistry(redis).add(queue));
        }
    }
}

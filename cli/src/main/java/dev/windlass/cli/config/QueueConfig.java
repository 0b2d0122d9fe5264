package dev.windlass.cli.config;

import dev.windlass.internal.json.JsonField;
import dev.windlass.internal.json.Validation;
import dev.windlass.queue.GroupSettings;
import dev.windlass.queue.QueueSettings;
import dev.windlass.worker.WorkerBuilder;
import dev.windlass.worker.handler.HandlerOptions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * One queue of the file.
 *
 * @param handler empty if a plug-in or another application runs its jobs
 */
public record QueueConfig(
        Supplier<QueueSettings> settings,
        Supplier<Map<String, GroupSettings>> groups,
        Supplier<Optional<Integer>> concurrency,
        Optional<Supplier<Binder>> handler) {
    private static final List<String> NAMES = Stream.of(
                    QueueSettings.NAMES.stream(),
                    Stream.of("concurrency", "groups"),
                    HandlerKind.ALL.stream().flatMap(kind -> kind.fields().stream()))
            .flatMap(names -> names)
            .toList();

    /** Gives a worker a handler. What that opens is added to the resources, which are closed after the worker. */
    @FunctionalInterface
    public interface Binder {
        void bind(WorkerBuilder worker, String queue, Resources resources);
    }

    static QueueConfig read(Source source, String name, Part part) {
        Part.Mapping queue = source.object(part, NAMES);
        return new QueueConfig(
                source.defer(queue.only(QueueSettings.NAMES), Values.TYPED, field -> {
                    Validation.name(field.path(), name);
                    return field.within(() -> QueueSettings.fromJson(field.node()));
                }),
                source.defer(queue.only(List.of("groups")), Values.TYPED, QueueConfig::readGroups),
                source.defer(queue.only(List.of("concurrency")), Values.TYPED, QueueConfig::readConcurrency),
                readHandler(source, queue));
    }

    /** Lays what the file says over what the handler came with. */
    public HandlerOptions over(HandlerOptions options) {
        return new HandlerOptions(
                concurrency.get().orElse(options.concurrency()),
                options.settings().and(settings.get()));
    }

    private static Map<String, GroupSettings> readGroups(JsonField queue) {
        Map<String, GroupSettings> groups = new LinkedHashMap<>();
        queue.optional("groups")
                .map(JsonField::members)
                .orElse(Map.of())
                .forEach((name, group) -> groups.put(
                        Validation.key(group.path(), name), group.within(() -> GroupSettings.fromJson(group.node()))));
        return groups;
    }

    private static Optional<Integer> readConcurrency(JsonField queue) {
        return queue.optional("concurrency")
                .map(JsonField::integer)
                .map(jobs -> queue.within(
                        () -> HandlerOptions.DEFAULT.concurrency(jobs).concurrency()));
    }

    private static Optional<Supplier<Binder>> readHandler(Source source, Part.Mapping queue) {
        Optional<Supplier<Binder>> handler = Optional.empty();
        for (HandlerKind kind : HandlerKind.ALL) {
            Part.Mapping fields = queue.only(kind.fields());
            Part main = fields.members().get(kind.name());
            if (main == null && !fields.children().isEmpty()) {
                throw source.error(
                        fields.children().iterator().next(),
                        "goes with " + kind.name() + ", which this queue does not have");
            }
            if (main != null && handler.isPresent()) {
                throw source.error(main, "is a second handler, and a queue has one; give it a queue of its own");
            }
            if (main != null) {
                handler = Optional.of(source.defer(
                        fields, Values.TEXT, field -> kind.reader().apply(field, source.secretsIn(fields))));
            }
        }
        return handler;
    }
}

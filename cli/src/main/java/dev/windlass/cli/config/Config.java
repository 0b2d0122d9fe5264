package dev.windlass.cli.config;

import dev.windlass.api.webhook.Webhook;
import dev.windlass.event.Subscription;
import dev.windlass.internal.json.Durations;
import dev.windlass.internal.json.JsonField;
import dev.windlass.internal.json.Validation;
import dev.windlass.jdbc.spi.RunLogConfig;
import dev.windlass.schedule.Schedule;
import dev.windlass.scheduler.alert.Channel;
import dev.windlass.worker.WorkerBuilder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A {@code windlass.yaml}. All of it is checked as it is loaded, but a part reads the environment only when it is asked for,
 * so a role needs only the variables that it uses. A new section is one more name in {@link #SECTIONS} and one more field.
 */
public final class Config {
    private static final List<String> SECTIONS =
            List.of("owner", "queues", "schedules", "subscriptions", "hooks", "alerts", "runLog", "worker");

    private final Source source;
    private final Part.Mapping root;
    private final Supplier<Optional<String>> owner;
    private final Map<String, QueueConfig> queues = new LinkedHashMap<>();
    private final List<Supplier<Schedule>> schedules;
    private final List<Supplier<Schedule>> schedulesWithPings;
    private final List<Supplier<Subscription>> subscriptions;
    private final List<Supplier<Webhook>> hooks;
    private final List<Supplier<Channel>> alerts;
    private final Supplier<Consumer<WorkerBuilder>> tuning;
    private final Optional<Supplier<RunLogConfig>> runLog;

    private Config(Source source, Part file) {
        this.source = source;
        root = source.object(file, SECTIONS);
        owner = source.defer(
                root.only(List.of("owner")),
                Values.TEXT,
                field -> field.optional("owner").map(name -> Validation.name("owner", name.text())));
        section("queues").members().forEach((name, part) -> queues.put(name, QueueConfig.read(source, name, part)));
        schedulesWithPings = each("schedules", (id, part) -> schedule(id, source.mapping(part)));
        schedules = each(
                "schedules", (id, part) -> schedule(id, source.mapping(part).without("pingUrl")));
        subscriptions = each(
                "subscriptions", (type, part) -> source.defer(part, Values.TEXT, field -> subscription(type, field)));
        hooks = each(
                "hooks",
                (name, part) -> source.defer(
                        part, Values.TEXT, field -> field.within(() -> Webhook.fromJson(name, field.node()))));
        alerts = items("alerts").stream()
                .map(part ->
                        source.defer(part, Values.TEXT, field -> field.within(() -> Channel.fromJson(field.node()))))
                .toList();
        runLog = Optional.ofNullable(root.members().get("runLog"))
                .map(part -> source.defer(part, Values.TEXT, RunLogConfig::read));
        tuning = source.defer(section("worker"), Values.TYPED, field -> field.within(() -> tuning(field.detached())));
    }

    /** Here and in every other method, an error gives the file, the line and the path of what is wrong. */
    public static Config load(Path file, Map<String, String> environment) {
        return new Config(new Source(file, environment), new YamlReader(file).read());
    }

    /** What a role goes by when it is given no file. */
    public static Config empty() {
        return new Config(new Source(Path.of(""), Map.of()), new Part.Mapping("", 1, Map.of()));
    }

    public @Nullable String owner() {
        return owner.get().orElse(null);
    }

    public Map<String, QueueConfig> queues() {
        return Collections.unmodifiableMap(queues);
    }

    /** As they are stored, which is without their {@code pingUrl}. */
    public List<Schedule> schedules() {
        return schedules.stream().map(Supplier::get).toList();
    }

    public List<Schedule> schedulesWithPings() {
        return schedulesWithPings.stream().map(Supplier::get).toList();
    }

    public List<Subscription> subscriptions() {
        return subscriptions.stream()
                .map(Supplier::get)
                .map(subscription -> new Subscription(subscription.type(), subscription.queues(), owner()))
                .toList();
    }

    public List<Webhook> hooks() {
        return hooks.stream().map(Supplier::get).toList();
    }

    public List<Channel> alerts() {
        return alerts.stream().map(Supplier::get).toList();
    }

    public Optional<RunLogConfig> runLog() {
        return runLog.map(Supplier::get);
    }

    /** Applies the {@code worker} section. */
    public void tune(WorkerBuilder builder) {
        tuning.get().accept(builder);
    }

    private static Consumer<WorkerBuilder> tuning(JsonField worker) {
        worker.object("lease", "shutdownGrace", "maxConcurrency");
        Optional<Duration> lease =
                worker.optional("lease").map(JsonField::duration).map(WorkerBuilder::checkLease);
        Optional<Duration> grace =
                worker.optional("shutdownGrace").map(field -> Durations.positive(field.path(), field.duration()));
        Optional<Integer> most =
                worker.optional("maxConcurrency").map(field -> Validation.positive(field.path(), field.integer()));
        return builder -> {
            lease.ifPresent(builder::lease);
            grace.ifPresent(builder::shutdownGrace);
            most.ifPresent(builder::maxConcurrency);
        };
    }

    private Part.Mapping section(String name) {
        return source.mapping(root.members().getOrDefault(name, new Part.Mapping(name, 1, Map.of())));
    }

    private Collection<Part> items(String name) {
        Part part = root.members().get(name);
        if (part == null || (part instanceof Part.Scalar scalar && scalar.isNull())) {
            return List.of();
        }
        if (!(part instanceof Part.Sequence)) {
            throw source.error(part, "expected a list; begin each item with \"- \"");
        }
        return part.children();
    }

    private <T> List<T> each(String section, BiFunction<String, Part, T> reader) {
        return section(section).members().entrySet().stream()
                .map(entry -> reader.apply(entry.getKey(), entry.getValue()))
                .toList();
    }

    private Supplier<Schedule> schedule(String id, Part part) {
        return source.defer(part, Values.TYPED, field -> field.within(() -> Schedule.fromJson(id, field.node())));
    }

    private static Subscription subscription(String type, JsonField field) {
        List<String> queues = field.items().stream()
                .map(queue -> Validation.name(queue.path(), queue.text()))
                .toList();
        if (queues.isEmpty()) {
            throw field.invalid("is empty; name a queue, or leave the subscription out");
        }
        return field.within(() -> new Subscription(type, queues, null));
    }
}

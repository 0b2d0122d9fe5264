package dev.windlass.queue;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.windlass.internal.json.Durations;
import dev.windlass.internal.json.Json;
import dev.windlass.internal.json.JsonField;
import dev.windlass.internal.json.Timeouts;
import dev.windlass.internal.json.Validation;
import dev.windlass.retry.Backoff;
import java.time.Duration;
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
 * Some or all of a queue's settings. It is immutable. Storing it changes only the settings that it names, and reading one
 * that it does not name gives the default.
 */
public final class QueueSettings {
    /** Names no setting. */
    public static final QueueSettings NONE = new QueueSettings(new EnumMap<>(QueueSetting.class));

    /** The name of every setting, as in JSON and YAML. */
    public static final List<String> NAMES =
            Stream.of(QueueSetting.values()).map(setting -> setting.jsonName()).toList();

    private final Map<QueueSetting, Optional<Object>> named;

    private QueueSettings(Map<QueueSetting, Optional<Object>> named) {
        this.named = named;
    }

    private static QueueSettings read(JsonField object) {
        Map<QueueSetting, Optional<Object>> named = new EnumMap<>(QueueSetting.class);
        object.object(NAMES)
                .members()
                .forEach((name, field) -> named.put(
                        QueueSetting.fromJsonName(name),
                        QueueSetting.fromJsonName(name).readValue(field)));
        return new QueueSettings(named);
    }

    /** Reads an object of settings. A null restores the default, and an unknown member is rejected. */
    public static QueueSettings fromJson(JsonNode object) {
        return read(JsonField.root(object));
    }

    /** Reads a JSON object of settings. A null goes back to the default. */
    public static QueueSettings parse(String json) {
        return read(JsonField.root(Json.tree(json)));
    }

    /** How many attempts a job gets. 1 means at most once, even if its worker is lost. */
    public QueueSettings maxAttempts(int attempts) {
        return withCount(QueueSetting.MAX_ATTEMPTS, attempts);
    }

    public int maxAttempts() {
        return value(QueueSetting.MAX_ATTEMPTS, Integer.class).orElseThrow();
    }

    public QueueSettings backoff(Backoff backoff) {
        return with(QueueSetting.BACKOFF, Optional.of(backoff));
    }

    public Backoff backoff() {
        return value(QueueSetting.BACKOFF, Backoff.class).orElseThrow();
    }

    /** How long one attempt may take. */
    public QueueSettings timeout(Duration timeout) {
        return with(QueueSetting.TIMEOUT, Optional.of(Timeouts.check("timeout", timeout)));
    }

    /** Zero if there is no timeout. */
    public Duration timeout() {
        return value(QueueSetting.TIMEOUT, Duration.class).orElseThrow();
    }

    public QueueSettings noTimeout() {
        return with(QueueSetting.TIMEOUT, Optional.of(Duration.ZERO));
    }

    /** How many jobs may run at once, across all workers. */
    public QueueSettings maxRunning(int jobs) {
        return withCount(QueueSetting.MAX_RUNNING, jobs);
    }

    public Optional<Integer> maxRunning() {
        return value(QueueSetting.MAX_RUNNING, Integer.class);
    }

    /** How many attempts may start in any window, across all workers. */
    public QueueSettings rateLimit(Rate rate) {
        return with(QueueSetting.RATE_LIMIT, Optional.of(rate));
    }

    public Optional<Rate> rateLimit() {
        return value(QueueSetting.RATE_LIMIT, Rate.class);
    }

    public QueueSettings groupMaxRunning(int jobs) {
        return withCount(QueueSetting.GROUP_MAX_RUNNING, jobs);
    }

    public Optional<Integer> groupMaxRunning() {
        return value(QueueSetting.GROUP_MAX_RUNNING, Integer.class);
    }

    public QueueSettings groupRateLimit(Rate rate) {
        return with(QueueSetting.GROUP_RATE_LIMIT, Optional.of(rate));
    }

    public Optional<Rate> groupRateLimit() {
        return value(QueueSetting.GROUP_RATE_LIMIT, Rate.class);
    }

    /** Whether a group's jobs run one at a time and in order, with a retrying job keeping its place. */
    public QueueSettings groupOrdered(boolean ordered) {
        return with(QueueSetting.GROUP_ORDERED, Optional.of(ordered));
    }

    public boolean groupOrdered() {
        return value(QueueSetting.GROUP_ORDERED, Boolean.class).orElseThrow();
    }

    /** How many jobs may be waiting or scheduled before enqueueing is refused. */
    public QueueSettings maxWaiting(int jobs) {
        return withCount(QueueSetting.MAX_WAITING, jobs);
    }

    public Optional<Integer> maxWaiting() {
        return value(QueueSetting.MAX_WAITING, Integer.class);
    }

    public QueueSettings idempotencyWindow(Duration window) {
        return with(QueueSetting.IDEMPOTENCY_WINDOW, Optional.of(Durations.positive("idempotencyWindow", window)));
    }

    public Duration idempotencyWindow() {
        return value(QueueSetting.IDEMPOTENCY_WINDOW, Duration.class).orElseThrow();
    }

    public QueueSettings history(History history) {
        return with(QueueSetting.HISTORY, Optional.of(history));
    }

    public History history() {
        return value(QueueSetting.HISTORY, History.class).orElseThrow();
    }

    /** Whether each finished job is kept in Redis until a writer has added it to the SQL run log. */
    public QueueSettings runLog(boolean enabled) {
        return with(QueueSetting.RUN_LOG, Optional.of(enabled));
    }

    public boolean runLog() {
        return value(QueueSetting.RUN_LOG, Boolean.class).orElseThrow();
    }

    /** What to tell someone who stores these settings, if they may not have the effect that they suggest. */
    public Optional<String> findWarning() {
        return history().findWarning();
    }

    /** The deadline of each job that has none of its own: see {@code JobOptions.deadline}. */
    public QueueSettings deadline(Duration deadline) {
        return with(QueueSetting.DEADLINE, Optional.of(Durations.positive("deadline", deadline)));
    }

    public Optional<Duration> deadline() {
        return value(QueueSetting.DEADLINE, Duration.class);
    }

    /** One circuit for all of the queue's jobs. */
    public QueueSettings circuitBreaker(CircuitBreaker breaker) {
        return with(QueueSetting.CIRCUIT_BREAKER, Optional.of(breaker));
    }

    public Optional<CircuitBreaker> circuitBreaker() {
        return value(QueueSetting.CIRCUIT_BREAKER, CircuitBreaker.class);
    }

    /** A separate circuit for each group. */
    public QueueSettings groupCircuitBreaker(CircuitBreaker breaker) {
        return with(QueueSetting.GROUP_CIRCUIT_BREAKER, Optional.of(breaker));
    }

    public Optional<CircuitBreaker> groupCircuitBreaker() {
        return value(QueueSetting.GROUP_CIRCUIT_BREAKER, CircuitBreaker.class);
    }

    /** The queue that gets a job with a {@code DeathNotice} each time a job of this queue dies. */
    public QueueSettings onDead(String queue) {
        return with(QueueSetting.ON_DEAD, Optional.of(Validation.name("onDead", queue)));
    }

    public Optional<String> onDead() {
        return value(QueueSetting.ON_DEAD, String.class);
    }

    /** Sets a setting from the text of a flag, a form field or a property. The text {@code default} restores its default. */
    public QueueSettings withText(QueueSetting setting, String text) {
        if (text.strip().equalsIgnoreCase("default")) {
            return with(setting, Optional.empty());
        }
        String path = setting.jsonName();
        return with(
                setting,
                setting.readValue(new JsonField(path, setting.valueType().parseText(path, text))));
    }

    /** Puts the setting of this name back to its default. */
    public QueueSettings reset(String name) {
        return with(QueueSetting.fromJsonName(name), Optional.empty());
    }

    /** These settings, with those that the other names laid over them. */
    public QueueSettings and(QueueSettings other) {
        Map<QueueSetting, Optional<Object>> both = new EnumMap<>(named);
        both.putAll(other.named);
        return new QueueSettings(both);
    }

    /** Every setting, with defaults filled in, as it is shown in JSON. */
    @JsonValue
    public Map<String, @Nullable Object> all() {
        Map<String, @Nullable Object> all = new LinkedHashMap<>();
        for (QueueSetting setting : QueueSetting.values()) {
            all.put(
                    setting.jsonName(),
                    setting.toJson(value(setting, Object.class).orElse(null)));
        }
        return all;
    }

    /** Only the settings that this names, in the same form. */
    public Map<String, @Nullable Object> named() {
        Map<String, @Nullable Object> some = all();
        some.keySet().removeIf(name -> !named.containsKey(QueueSetting.fromJsonName(name)));
        return some;
    }

    /** The named settings with their typed values. An empty value restores the default. */
    public Map<QueueSetting, Optional<Object>> asMap() {
        return Collections.unmodifiableMap(named);
    }

    private <T> Optional<T> value(QueueSetting setting, Class<T> type) {
        return named.getOrDefault(setting, Optional.empty())
                .or(() -> Optional.ofNullable(setting.defaultValue()))
                .map(type::cast);
    }

    private QueueSettings withCount(QueueSetting setting, int count) {
        return with(setting, Optional.of(Validation.positive(setting.jsonName(), count)));
    }

    private QueueSettings with(QueueSetting setting, Optional<Object> value) {
        Map<QueueSetting, Optional<Object>> copy = new EnumMap<>(named);
        copy.put(setting, value);
        return new QueueSettings(copy);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof QueueSettings that && named.equals(that.named);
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

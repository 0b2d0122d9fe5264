package dev.windlass.queue;

import static dev.windlass.option.ValueType.BOOLEAN;
import static dev.windlass.option.ValueType.DURATION;
import static dev.windlass.option.ValueType.INTEGER;
import static dev.windlass.option.ValueType.RATE;

import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.json.Durations;
import dev.windlass.internal.json.JsonField;
import dev.windlass.internal.json.Timeouts;
import dev.windlass.internal.json.Validation;
import dev.windlass.internal.text.Strings;
import dev.windlass.option.OptionDescriptor;
import dev.windlass.option.ValueType;
import dev.windlass.retry.Backoff;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The table of queue settings. The JSON reader, the stored form, flags, form fields and properties derive from it. */
public enum QueueSetting implements OptionDescriptor {
    MAX_ATTEMPTS("maxAttempts", INTEGER, 10, QueueSetting::readCount, "Attempts for each job; 1 is at most once."),
    BACKOFF(
            "backoff",
            ValueType.BACKOFF,
            Backoff.DEFAULT,
            field -> field.within(() -> Backoff.fromJson(field.node())),
            "Waits between attempts: 1s,30s,5m or {\"initial\": \"10s\", \"max\": \"1h\"}."),
    TIMEOUT("timeout", DURATION, Duration.ofMinutes(30), Timeouts::read, "For one attempt; none turns it off."),
    MAX_RUNNING("maxRunning", INTEGER, null, QueueSetting::readCount, "Jobs at once, across all workers, or none."),
    RATE_LIMIT("rateLimit", RATE, null, Rate::read, "Starts, such as 100/1m, or none."),
    GROUP_MAX_RUNNING(
            "groupMaxRunning", INTEGER, null, QueueSetting::readCount, "Jobs at once in each group, or none."),
    GROUP_RATE_LIMIT("groupRateLimit", RATE, null, Rate::read, "Starts in each group, or none."),
    GROUP_ORDERED(
            "groupOrdered", BOOLEAN, false, JsonField::bool, "Whether a group's jobs run one at a time, in order."),
    MAX_WAITING("maxWaiting", INTEGER, null, QueueSetting::readCount, "Rejects jobs beyond this many, or none."),
    IDEMPOTENCY_WINDOW(
            "idempotencyWindow",
            DURATION,
            Duration.ofHours(24),
            field -> Durations.positive(field.path(), field.duration()),
            "How long an idempotency key is retained."),
    HISTORY(
            "history",
            ValueType.HISTORY,
            History.DEFAULT,
            History::read,
            "Finished jobs to keep: {\"maxAge\": \"1d\", \"maxJobs\": 1000, \"maxBytes\": \"8MiB\"}."),
    DEADLINE(
            "deadline",
            DURATION,
            null,
            field -> Durations.positive(field.path(), field.duration()),
            "A job that is unfinished this long after it was due is dead; or none."),
    CIRCUIT_BREAKER(
            "circuitBreaker",
            ValueType.CIRCUIT_BREAKER,
            null,
            CircuitBreaker::read,
            "Only probes after consecutive failures: 5, {\"failures\": 5, \"probeInterval\": \"30s\"}, or none."),
    GROUP_CIRCUIT_BREAKER(
            "groupCircuitBreaker",
            ValueType.CIRCUIT_BREAKER,
            null,
            CircuitBreaker::read,
            "A circuit breaker for each group, or none."),
    ON_DEAD(
            "onDead",
            ValueType.TEXT,
            null,
            field -> Validation.name(field.path(), field.text()),
            "A queue that gets one job for each dead job, or none."),
    RUN_LOG("runLog", BOOLEAN, false, JsonField::bool, "Whether each finished job is written to the SQL run log.");

    private final String jsonName;
    private final ValueType valueType;
    private final String description;

    @SuppressWarnings("ImmutableEnumChecker") // Every default is an immutable value.
    private final @Nullable Object defaultValue;

    @SuppressWarnings("ImmutableEnumChecker") // Readers hold no state.
    private final Function<JsonField, Object> reader;

    QueueSetting(
            String jsonName,
            ValueType valueType,
            @Nullable Object defaultValue,
            Function<JsonField, Object> reader,
            String description) {
        this.jsonName = jsonName;
        this.valueType = valueType;
        this.defaultValue = defaultValue;
        this.reader = reader;
        this.description = description;
    }

    /** Throws an {@link InvalidInputException} if no setting has this name. */
    public static QueueSetting fromJsonName(String jsonName) {
        return Stream.of(values())
                .filter(setting -> setting.jsonName.equals(jsonName))
                .findFirst()
                .orElseThrow(() -> new InvalidInputException(
                        jsonName, "unknown setting; " + Strings.hint(jsonName, QueueSettings.NAMES)));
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

    /** Null for a limit that is off by default. */
    public @Nullable Object defaultValue() {
        return defaultValue;
    }

    /** Returns empty, which restores the default, for a JSON null and for {@code none} as a limit. */
    Optional<Object> readValue(JsonField field) {
        boolean unset = field.node().isNull() || (defaultValue == null && field.is("none"));
        return unset ? Optional.empty() : Optional.of(reader.apply(field));
    }

    @Nullable
    Object toJson(@Nullable Object value) {
        return this == TIMEOUT && value instanceof Duration timeout ? Timeouts.format(timeout) : value;
    }

    private static Object readCount(JsonField field) {
        return Validation.positive(field.path(), field.integer());
    }
}

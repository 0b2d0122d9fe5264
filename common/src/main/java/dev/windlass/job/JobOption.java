package dev.windlass.job;

import static dev.windlass.option.ValueType.DURATION;
import static dev.windlass.option.ValueType.INTEGER;
import static dev.windlass.option.ValueType.TEXT;
import static dev.windlass.option.ValueType.TIME;

import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.json.JsonField;
import dev.windlass.internal.json.Timeouts;
import dev.windlass.internal.text.Strings;
import dev.windlass.option.OptionDescriptor;
import dev.windlass.option.ValueType;
import dev.windlass.retry.Backoff;
import java.time.Duration;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * The table of job options. The JSON reader, the stored header, flags and form fields derive from it, so a new option
 * needs a row here, its methods in {@link JobOptions}, and the code that acts on it.
 */
public enum JobOption implements OptionDescriptor {
    DELAY(
            "delay",
            DURATION,
            "Starts no earlier than this long from now.",
            (options, field) -> options.delay(field.duration())),
    RUN_AT("runAt", TIME, "Starts no earlier than this time.", (options, field) -> options.runAt(field.time())),
    IDEMPOTENCY_KEY(
            "idempotencyKey",
            TEXT,
            "Makes the request safe to repeat.",
            (options, field) -> options.idempotencyKey(field.text())),
    UNIQUE_KEY(
            "uniqueKey",
            TEXT,
            "At most one unfinished job has this key.",
            (options, field) -> options.uniqueKey(field.text())),
    ON_DUPLICATE(
            "onDuplicate",
            TEXT,
            "keep (the default) or replace the job that has the unique key.",
            (options, field) -> options.onDuplicate(field.choice(OnDuplicate.class))),
    PRIORITY(
            "priority",
            INTEGER,
            "-100 to 100; higher starts first.",
            (options, field) -> options.priority(field.integer())),
    GROUP(
            "group",
            TEXT,
            "A tenant or an account. Groups are served round-robin.",
            (options, field) -> options.group(field.text())),
    EXPIRES_IN(
            "expiresIn",
            DURATION,
            "Cancels the job if it has not started this long after it was due.",
            (options, field) -> options.expiresIn(field.duration())),
    MAX_ATTEMPTS(
            "maxAttempts", INTEGER, "Overrides the queue's.", (options, field) -> options.maxAttempts(field.integer())),
    BACKOFF(
            "backoff",
            ValueType.BACKOFF,
            "Overrides the queue's: 1s,30s,5m or {\"initial\": \"10s\"}.",
            (options, field) -> options.backoff(field.within(() -> Backoff.fromJson(field.node())))),
    TIMEOUT(
            "timeout",
            DURATION,
            "Overrides the queue's; none turns it off.",
            (options, field) -> field.is("none") ? options.noTimeout() : options.timeout(field.duration())),
    DEADLINE(
            "deadline",
            DURATION,
            "The job is dead if it is unfinished this long after it was due.",
            (options, field) -> options.deadline(field.duration())),
    TAGS(
            "tags",
            ValueType.TEXT_LIST,
            "Labels to find or erase the job by, such as customer-42.",
            (options, field) -> options.tags(
                    field.node().isString()
                            ? List.of(field.text())
                            : field.items().stream().map(JsonField::text).toList()));

    private static final List<String> JSON_NAMES =
            Stream.of(values()).map(JobOption::jsonName).toList();

    private final String jsonName;
    private final ValueType valueType;
    private final String description;

    @SuppressWarnings("ImmutableEnumChecker") // Setters hold no state.
    private final BiFunction<JobOptions, JsonField, JobOptions> setter;

    JobOption(
            String jsonName,
            ValueType valueType,
            String description,
            BiFunction<JobOptions, JsonField, JobOptions> setter) {
        this.jsonName = jsonName;
        this.valueType = valueType;
        this.description = description;
        this.setter = setter;
    }

    /** Throws an {@link InvalidInputException} if no option has this name. */
    public static JobOption fromJsonName(String jsonName) {
        int index = JSON_NAMES.indexOf(jsonName);
        if (index < 0) {
            throw new InvalidInputException(jsonName, "unknown field; " + Strings.hint(jsonName, JSON_NAMES));
        }
        return values()[index];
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

    JobOptions applyJson(JobOptions options, JsonNode value) {
        return value.isNull() ? options : setter.apply(options, new JsonField(jsonName, value));
    }

    Object toJson(Object value) {
        return switch (value) {
            case Duration timeout when this == TIMEOUT -> Timeouts.format(timeout);
            case Enum<?> constant -> JsonField.word(constant);
            default -> value;
        };
    }
}

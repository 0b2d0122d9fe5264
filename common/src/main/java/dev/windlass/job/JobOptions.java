package dev.windlass.job;

import static java.util.Objects.requireNonNull;

import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.json.Durations;
import dev.windlass.internal.json.Json;
import dev.windlass.internal.json.Tags;
import dev.windlass.internal.json.Timeouts;
import dev.windlass.internal.json.Validation;
import dev.windlass.retry.Backoff;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** How one job is to be run. It is immutable, and each value is checked as it is set. A getter gives null for what is unset. */
public final class JobOptions {
    /** Sets nothing. */
    public static final JobOptions NONE = new JobOptions(new EnumMap<>(JobOption.class), Origin.NONE);

    private final Map<JobOption, Object> values;
    private final Origin origin;

    private JobOptions(Map<JobOption, Object> values, Origin origin) {
        this.values = values;
        this.origin = origin;
    }

    /** Starts the job no earlier than this long from now, by Redis's clock. */
    public JobOptions delay(Duration delay) {
        return withOneTime(JobOption.DELAY, Durations.check("delay", delay), JobOption.RUN_AT);
    }

    public @Nullable Duration delay() {
        return (Duration) values.get(JobOption.DELAY);
    }

    /** Starts the job no earlier than this time. */
    public JobOptions runAt(Instant time) {
        Instant roundedUp = Instant.ofEpochMilli(
                Durations.checkTime("runAt", time).plusNanos(999_999).toEpochMilli());
        return withOneTime(JobOption.RUN_AT, roundedUp, JobOption.DELAY);
    }

    public @Nullable Instant runAt() {
        return (Instant) values.get(JobOption.RUN_AT);
    }

    /** Within the queue's window, the same key and content give the first job again, and other content is refused. */
    public JobOptions idempotencyKey(String key) {
        return with(JobOption.IDEMPOTENCY_KEY, Validation.key("idempotencyKey", key));
    }

    public @Nullable String idempotencyKey() {
        return (String) values.get(JobOption.IDEMPOTENCY_KEY);
    }

    /** At most one unfinished job of the queue has this key. */
    public JobOptions uniqueKey(String key) {
        return with(JobOption.UNIQUE_KEY, Validation.key("uniqueKey", key));
    }

    public @Nullable String uniqueKey() {
        return (String) values.get(JobOption.UNIQUE_KEY);
    }

    public JobOptions onDuplicate(OnDuplicate action) {
        return with(JobOption.ON_DUPLICATE, action);
    }

    public @Nullable OnDuplicate onDuplicate() {
        return (OnDuplicate) values.get(JobOption.ON_DUPLICATE);
    }

    /** From -100 to 100; higher starts first. */
    public JobOptions priority(int priority) {
        return with(JobOption.PRIORITY, Validation.range("priority", priority, -100, 100));
    }

    public int priority() {
        return (Integer) values.getOrDefault(JobOption.PRIORITY, 0);
    }

    /** A tenant, an account or an order. Groups take turns, and the queue's group limits apply to each. */
    public JobOptions group(String group) {
        return with(JobOption.GROUP, Validation.key("group", group));
    }

    public @Nullable String group() {
        return (String) values.get(JobOption.GROUP);
    }

    /** Cancels the job if it has not started this long after it fell due. */
    public JobOptions expiresIn(Duration time) {
        return with(JobOption.EXPIRES_IN, Durations.positive("expiresIn", time));
    }

    public @Nullable Duration expiresIn() {
        return (Duration) values.get(JobOption.EXPIRES_IN);
    }

    /** Overrides the queue's. */
    public JobOptions maxAttempts(int attempts) {
        return with(JobOption.MAX_ATTEMPTS, Validation.positive("maxAttempts", attempts));
    }

    public @Nullable Integer maxAttempts() {
        return (Integer) values.get(JobOption.MAX_ATTEMPTS);
    }

    /** Overrides the queue's. */
    public JobOptions backoff(Backoff backoff) {
        return with(JobOption.BACKOFF, backoff);
    }

    public @Nullable Backoff backoff() {
        return (Backoff) values.get(JobOption.BACKOFF);
    }

    /** Overrides the queue's. */
    public JobOptions timeout(Duration timeout) {
        return with(JobOption.TIMEOUT, Timeouts.check("timeout", timeout));
    }

    /** Zero if the timeout is turned off. */
    public @Nullable Duration timeout() {
        return (Duration) values.get(JobOption.TIMEOUT);
    }

    public JobOptions noTimeout() {
        return with(JobOption.TIMEOUT, Duration.ZERO);
    }

    /**
     * The total time for all attempts and the waits between them, from when the job is first due. No attempt starts after
     * it, and the job is then dead. A running attempt is not interrupted. Overrides the queue's.
     */
    public JobOptions deadline(Duration deadline) {
        return with(JobOption.DEADLINE, Durations.positive("deadline", deadline));
    }

    public @Nullable Duration deadline() {
        return (Duration) values.get(JobOption.DEADLINE);
    }

    /** Labels to find or erase the job by, such as {@code customer-42}: at most 32, of 200 bytes each. They are not encrypted. */
    public JobOptions tags(String first, String... others) {
        return tags(Stream.concat(Stream.of(first), Stream.of(others)).toList());
    }

    /** Replaces the tags. */
    public JobOptions tags(Collection<String> tags) {
        if (!tags.isEmpty()) {
            return with(JobOption.TAGS, Tags.normalizeAll(tags));
        }
        Map<JobOption, Object> copy = new EnumMap<>(values);
        return copy.remove(JobOption.TAGS) == null ? this : new JobOptions(copy, origin);
    }

    /** Sorted, and empty if there are none. */
    @SuppressWarnings("unchecked")
    public List<String> tags() {
        return (List<String>) values.getOrDefault(JobOption.TAGS, List.of());
    }

    public JobOptions addTags(Collection<String> added) {
        return tags(Stream.concat(tags().stream(), added.stream()).toList());
    }

    /** Records where the job came from, such as the trace that it belongs to. */
    public JobOptions origin(Origin origin) {
        return origin.equals(origin()) ? this : new JobOptions(values, origin);
    }

    public Origin origin() {
        return origin;
    }

    public boolean isEmpty() {
        return values.isEmpty() && origin.equals(Origin.NONE);
    }

    /** Sets an option from its JSON value. A JSON null changes nothing. */
    public JobOptions withJson(JobOption option, JsonNode value) {
        return option.applyJson(this, value);
    }

    /** Sets an option from the text of a flag or a form field. */
    public JobOptions withText(JobOption option, String text) {
        return withJson(option, option.valueType().parseText(option.jsonName(), text));
    }

    /** The options that are set, in the order of {@link JobOption}. */
    public Map<JobOption, Object> asMap() {
        return Collections.unmodifiableMap(values);
    }

    /** The options that are set, as {@link #withJson} reads them. The origin is not an option. */
    public ObjectNode toJson() {
        ObjectNode json = Json.mapper().createObjectNode();
        values.forEach(
                (option, value) -> json.set(option.jsonName(), Json.mapper().valueToTree(option.toJson(value))));
        return json;
    }

    private JobOptions withOneTime(JobOption option, Object value, JobOption other) {
        if (values.containsKey(other)) {
            throw new InvalidInputException("runAt", "give either delay or runAt, not both");
        }
        return with(option, value);
    }

    private JobOptions with(JobOption option, Object value) {
        Map<JobOption, Object> copy = new EnumMap<>(values);
        copy.put(option, requireNonNull(value));
        return new JobOptions(copy, origin);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof JobOptions that && values.equals(that.values) && origin.equals(that.origin);
    }

    @Override
    public int hashCode() {
        return Objects.hash(values, origin);
    }

    @Override
    public String toString() {
        return origin.equals(Origin.NONE) ? values.toString() : values + " " + origin;
    }
}

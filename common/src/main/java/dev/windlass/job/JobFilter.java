package dev.windlass.job;

import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.json.Durations;
import dev.windlass.internal.json.JsonField;
import dev.windlass.internal.json.Tags;
import dev.windlass.internal.json.TimeParser;
import dev.windlass.internal.json.Validation;
import dev.windlass.internal.text.UserInput;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Chooses jobs. A job must meet every condition that is set. Text is matched in any letter case.
 *
 * @param error text in the latest error, or in the reason
 * @param contains text in the id, the payload, a key, the group or the latest error
 * @param cause exactly the cause that a dead job is counted under
 * @param group exactly the group, in the same letter case
 * @param tag exactly one of the job's tags, in the same letter case
 * @param since when a dead job died, or any other was created, at the earliest
 * @param until the same, at the latest
 * @param all allows a bulk change with no other condition
 */
public record JobFilter(
        @Nullable String queue,
        @Nullable JobState state,
        @Nullable String error,
        @Nullable String contains,
        @Nullable String cause,
        @Nullable String group,
        @Nullable String tag,
        @Nullable Instant since,
        @Nullable Instant until,
        boolean all) {

    /** No condition. It lists every job, but a bulk change refuses it. */
    public static final JobFilter ANY = new JobFilter(null, null, null, null, null, null, null, null, null, false);

    /** Every job, and meant so. */
    public static final JobFilter ALL = new JobFilter(null, null, null, null, null, null, null, null, null, true);

    /** The names that {@link #parse} knows. */
    public static final List<String> NAMES =
            List.of("queue", "state", "error", "contains", "cause", "group", "tag", "since", "until", "all");

    private static final long LAST_MILLI_OF_DAY = Duration.ofDays(1).toMillis() - 1;

    /** Empty text is no condition, so an unset shell variable cannot turn a filter into "everything". */
    public JobFilter {
        queue = queue == null ? null : Validation.name("queue", queue);
        error = normalizeSearchText(error);
        contains = normalizeSearchText(contains);
        cause = cause == null || cause.isEmpty() ? null : cause;
        group = group == null || group.isEmpty() ? null : Validation.key("group", group);
        tag = tag == null || tag.isEmpty() ? null : Tags.normalize("tag", tag);
        if (since != null && until != null && since.isAfter(until)) {
            throw new InvalidInputException("since", "is after until, so nothing can match");
        }
    }

    /**
     * Parses conditions by their {@linkplain #NAMES names}, and ignores other entries. A time may also be a duration, which
     * means that long before {@code now}, or a date, which means that whole day in UTC.
     */
    public static JobFilter parse(Map<String, String> conditions, Instant now) {
        String state = conditions.get("state");
        String since = conditions.get("since");
        String until = conditions.get("until");
        return new JobFilter(
                conditions.get("queue"),
                state == null ? null : JobState.parse(state),
                conditions.get("error"),
                conditions.get("contains"),
                conditions.get("cause"),
                conditions.get("group"),
                conditions.get("tag"),
                since == null ? null : parseTime("since", since, now),
                until == null
                        ? null
                        : parseTime("until", until, now).plusMillis(TimeParser.isDate(until) ? LAST_MILLI_OF_DAY : 0),
                Boolean.parseBoolean(conditions.get("all")));
    }

    /** Reads the conditions among an object's members. */
    public static JobFilter fromJson(JsonNode node, Instant now) {
        JsonField object = JsonField.root(node);
        Map<String, String> conditions = new HashMap<>();
        for (String name : NAMES) {
            object.optional(name)
                    .ifPresent(field ->
                            conditions.put(name, name.equals("all") ? String.valueOf(field.bool()) : field.text()));
        }
        return parse(conditions, now);
    }

    private static Instant parseTime(String name, String text, Instant now) {
        String normalized = UserInput.normalizeSpaces(text);
        if (TimeParser.hasDate(normalized)) {
            // A "+" that is typed into a URL's query arrives as a space.
            return Durations.parseTime(
                    name, normalized.replaceFirst("(:\\d\\d(?:\\.\\d+)?) (\\d\\d:\\d\\d)$", "$1+$2"));
        }
        return now.minus(Durations.parse(name, normalized.replaceFirst("(?i) ago$", "")));
    }

    public JobFilter queue(String name) {
        return new JobFilter(name, state, error, contains, cause, group, tag, since, until, all);
    }

    public JobFilter state(JobState only) {
        return new JobFilter(queue, only, error, contains, cause, group, tag, since, until, all);
    }

    public JobFilter error(String text) {
        return new JobFilter(queue, state, text, contains, cause, group, tag, since, until, all);
    }

    public JobFilter contains(String text) {
        return new JobFilter(queue, state, error, text, cause, group, tag, since, until, all);
    }

    public JobFilter cause(String text) {
        return new JobFilter(queue, state, error, contains, text, group, tag, since, until, all);
    }

    public JobFilter group(String name) {
        return new JobFilter(queue, state, error, contains, cause, name, tag, since, until, all);
    }

    public JobFilter tag(String text) {
        return new JobFilter(queue, state, error, contains, cause, group, text, since, until, all);
    }

    public JobFilter since(Instant time) {
        return new JobFilter(queue, state, error, contains, cause, group, tag, time, until, all);
    }

    public JobFilter until(Instant time) {
        return new JobFilter(queue, state, error, contains, cause, group, tag, since, time, all);
    }

    /** Whether there is a condition beyond the queue and the state, so that each job has to be looked at. */
    public boolean searches() {
        return error != null
                || contains != null
                || cause != null
                || group != null
                || tag != null
                || since != null
                || until != null;
    }

    /** Refuses a filter that would let a bulk change take everything by accident. */
    public JobFilter requireCondition() {
        if (!all && toString().isEmpty()) {
            throw new InvalidInputException("", "a bulk change needs a filter, such as queue or error; or say all");
        }
        return this;
    }

    /** The conditions that are set, with their search text, such as {@code queue=mail error=timeout}. */
    public String describe() {
        return formatConditions(text -> text);
    }

    /** The conditions that are set, without their search text, which may be personal data: {@code queue=mail error=***}. */
    @Override
    public String toString() {
        return formatConditions(text -> text == null ? null : "***");
    }

    private String formatConditions(UnaryOperator<@Nullable String> mask) {
        List<@Nullable Object> values = Arrays.asList(
                queue,
                state,
                mask.apply(error),
                mask.apply(contains),
                mask.apply(cause),
                mask.apply(group),
                mask.apply(tag),
                since,
                until,
                all ? "yes" : null);
        return IntStream.range(0, values.size())
                .filter(i -> values.get(i) != null)
                .mapToObj(i -> NAMES.get(i) + "=" + values.get(i))
                .collect(Collectors.joining(" "));
    }

    /** Strips what a paste adds at either end. Text of only whitespace is kept, since dropping it would widen the filter. */
    private static @Nullable String normalizeSearchText(@Nullable String text) {
        if (text == null || text.isEmpty()) {
            return null;
        }
        String stripped = UserInput.strip(text);
        return stripped.isEmpty() ? text : stripped;
    }
}

package dev.windlass.queue;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.windlass.internal.text.Strings;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What enqueues jobs on a queue without naming it in a call.
 *
 * @param schedules the ids of the schedules that target the queue, sorted
 * @param eventTypes the event types that the queue subscribes to, sorted
 */
public record QueueSources(List<String> schedules, List<String> eventTypes) {
    public QueueSources {
        schedules = List.copyOf(schedules);
        eventTypes = List.copyOf(eventTypes);
    }

    @JsonIgnore
    public boolean isEmpty() {
        return schedules.isEmpty() && eventTypes.isEmpty();
    }

    /** Lists the sources for a message, as in {@code schedule "nightly" and subscription "user.created"}. */
    public String describe() {
        return Stream.of(describeNames("schedule", schedules), describeNames("subscription", eventTypes))
                .filter(text -> !text.isEmpty())
                .collect(Collectors.joining(" and "));
    }

    private static String describeNames(String kind, List<String> names) {
        if (names.isEmpty()) {
            return "";
        }
        int shownCount = Math.min(names.size(), 10);
        return kind
                + (names.size() == 1 ? " " : "s ")
                + names.stream().limit(shownCount).map(Strings::quote).collect(Collectors.joining(", "))
                + (shownCount < names.size() ? " (and " + (names.size() - shownCount) + " more)" : "");
    }
}

package dev.windlass.spring;

import dev.windlass.Windlass;
import dev.windlass.error.NotFoundException;
import dev.windlass.internal.json.Json;
import dev.windlass.internal.util.BackgroundTask;
import dev.windlass.spi.Markers;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/**
 * Deletes the schedule of a {@link Recurring} method that was removed from the application's code. Every instance that has
 * the method records a heartbeat for it, so the schedule lasts until the end of a rolling deploy. A method that is still in
 * the code keeps its schedule, even while no instance has its bean, as under another profile.
 */
final class RecurringCleaner {
    static final Duration INTERVAL = Duration.ofMinutes(1);
    static final Duration HEARTBEAT_TIMEOUT = Duration.ofMinutes(3);

    private static final Logger LOG = LoggerFactory.getLogger(RecurringCleaner.class);
    private static final Duration MARKER_TTL = Duration.ofDays(365);

    /** The stored marker of one method. */
    private record Heartbeat(String application, String methodKey, long epochMillis) {}

    private final Windlass windlass;
    private final Markers markers;
    private final String application;
    private final @Nullable String owner;
    private final Map<String, String> methodKeyByScheduleId;
    private final Predicate<String> isInCode;
    private Set<String> previousCandidates = Set.of();

    /**
     * Creates the cleaner of one instance.
     *
     * @param application distinguishes the applications that share a namespace
     * @param methodKeyByScheduleId this instance's schedules; the key is empty for one that is not from a method
     * @param isInCode whether the application has the method with a given key
     */
    RecurringCleaner(
            Windlass windlass,
            String application,
            @Nullable String owner,
            Map<String, String> methodKeyByScheduleId,
            Predicate<String> isInCode) {
        this.windlass = windlass;
        this.markers = windlass.runtime().markers();
        this.application = application;
        this.owner = owner;
        this.methodKeyByScheduleId = Map.copyOf(methodKeyByScheduleId);
        this.isInCode = isInCode;
    }

    BackgroundTask start() {
        return BackgroundTask.start("recurring cleaner", Duration.ofSeconds(1), () -> {
            runIteration();
            return INTERVAL;
        });
    }

    /** Deletion takes two successful iterations in a row, so that heartbeats can resume first after a Redis outage. */
    synchronized void runIteration() {
        Set<String> confirmableIds = previousCandidates;
        previousCandidates = Set.of();
        long nowMillis = windlass.runtime().fetchNow().toEpochMilli();
        methodKeyByScheduleId.forEach((id, methodKey) -> {
            if (!methodKey.isEmpty()) {
                markers.put(getMarkerKey(id), Json.text(new Heartbeat(application, methodKey, nowMillis)), MARKER_TTL);
            }
        });
        Set<String> candidates = new HashSet<>();
        // A method's schedule and its queue have the same name.
        for (String id : windlass.schedules().queues()) {
            if (!methodKeyByScheduleId.containsKey(id) && isRemoved(id, nowMillis)) {
                candidates.add(id);
            }
        }
        candidates.stream().filter(confirmableIds::contains).forEach(this::deleteSchedule);
        previousCandidates = candidates;
    }

    private boolean isRemoved(String id, long nowMillis) {
        JsonNode heartbeat = markers.get(getMarkerKey(id)).map(Json::tree).orElse(null);
        return heartbeat != null
                && heartbeat.path("application").asString().equals(application)
                && nowMillis - heartbeat.path("epochMillis").asLong() > HEARTBEAT_TIMEOUT.toMillis()
                && !isInCode.test(heartbeat.path("methodKey").asString());
    }

    private void deleteSchedule(String id) {
        try {
            // Another owner has taken the schedule over, as a windlass.yaml does.
            if (Objects.equals(windlass.schedules().get(id).owner(), owner)
                    && windlass.schedules().undeclare(id)) {
                LOG.info("Deleted the schedule {}, whose @Recurring method was removed. Its queue remains", id);
            }
        } catch (NotFoundException _) {
            LOG.debug("The schedule {} was already deleted", id);
        }
        markers.remove(getMarkerKey(id));
    }

    private static String getMarkerKey(String scheduleId) {
        return "recurring:" + scheduleId;
    }
}

package dev.windlass.scheduler.alert;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.windlass.check.Finding;
import dev.windlass.internal.json.Json;
import dev.windlass.internal.util.Ids;
import java.time.Instant;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;

/** Which alerts one channel has been sent, and so which are due. It does no I/O, and times are Redis's, in milliseconds. */
final class NotificationState {
    private static final Logger LOG = LoggerFactory.getLogger(NotificationState.class);
    private static final long REMINDER_INTERVAL_MILLIS = ofHours(1).toMillis();
    private static final long RESOLVED_RETENTION_MILLIS = ofDays(1).toMillis();

    /** Counted for each kind, so that a flood of one kind leaves capacity for the others. */
    static final int MAX_ENTRIES_PER_KIND = 500;

    /** {@code sentAt} and {@code endedAt} are 0 until then. */
    record Entry(
            Finding finding,
            long since,
            @JsonProperty("toldAt") long sentAt,
            long endedAt) {}

    private final Map<String, Entry> entries = new LinkedHashMap<>();
    private Map<String, Long> firstSeenAtById = Map.of();
    private long updatedAt;
    private int untrackedCount;
    private boolean unsaved;

    /** How long a finding must last, or be absent, to cause an alert. A restart or a failover is over sooner. */
    private static long getDebounceMillis(Finding finding) {
        return switch (finding.kind()) {
            case NO_WORKER,
                    CIRCUIT_OPEN,
                    NO_SCHEDULER,
                    TICK_OVERDUE,
                    REDIS_REPLICAS,
                    REDIS_FULL,
                    BACKLOG_AGEING,
                    HIGH_FAILURE_RATE -> 30_000;
            case REDIS_UNREACHABLE -> 10_000;
            default -> 0;
        };
    }

    /** Records all the findings of one check. */
    void update(List<Finding> findings, long at) {
        Map<Finding.Kind, Integer> countByKind = new EnumMap<>(Finding.Kind.class);
        entries.values().forEach(entry -> countByKind.merge(entry.finding().kind(), 1, Integer::sum));
        Map<String, Long> seen = new HashMap<>();
        untrackedCount = 0;
        for (Finding finding : findings.stream().filter(Finding::needsAction).toList()) {
            long since = firstSeenAtById.getOrDefault(finding.id(), at);
            seen.put(finding.id(), since);
            Entry known = entries.get(finding.id());
            if (known != null) {
                entries.put(finding.id(), new Entry(finding, known.since(), known.sentAt(), 0));
                unsaved |= known.endedAt() != 0;
            } else if (at - since >= getDebounceMillis(finding)) {
                if (countByKind.merge(finding.kind(), 1, Integer::sum) > MAX_ENTRIES_PER_KIND) {
                    untrackedCount++;
                } else {
                    put(new Entry(finding, since, 0, 0));
                }
            }
        }
        firstSeenAtById = seen;
        updatedAt = at;
        endMissingFindings(findings);
    }

    private void endMissingFindings(List<Finding> findings) {
        for (Entry entry : List.copyOf(entries.values())) {
            String id = entry.finding().id();
            if (entry.endedAt() == 0
                    && !firstSeenAtById.containsKey(id)
                    && findings.stream().noneMatch(other -> other.hides(id))) {
                put(new Entry(entry.finding(), entry.since(), entry.sentAt(), updatedAt));
            } else if (entry.endedAt() != 0 && updatedAt - entry.endedAt() > RESOLVED_RETENTION_MILLIS) {
                remove(id);
            }
        }
    }

    /** New findings come first, and of those the most severe. */
    List<Alert> listDueAlerts(long now) {
        return entries.values().stream()
                .flatMap(entry -> findDueAlert(entry, now).stream())
                .sorted(Comparator.comparing(Alert::state)
                        .thenComparing(alert -> alert.finding().severity()))
                .toList();
    }

    /** A finding that cleared before the channel could be reached is sent once, as resolved. */
    private Optional<Alert> findDueAlert(Entry entry, long now) {
        Finding finding = entry.finding();
        Instant since = Instant.ofEpochMilli(entry.since());
        if (entry.endedAt() != 0) {
            return updatedAt - entry.endedAt() < getDebounceMillis(finding)
                    ? Optional.empty()
                    : Optional.of(
                            new Alert(Alert.State.RESOLVED, since, Instant.ofEpochMilli(entry.endedAt()), finding));
        }
        if (entry.sentAt() == 0) {
            return Optional.of(new Alert(Alert.State.NEW, since, null, finding));
        }
        return now - entry.sentAt() >= REMINDER_INTERVAL_MILLIS && firstSeenAtById.containsKey(finding.id())
                ? Optional.of(new Alert(Alert.State.ONGOING, since, null, finding))
                : Optional.empty();
    }

    /** Identifies the alerts, identically in every scheduler, until they are marked as sent. */
    String digestAlerts(List<Alert> alerts) {
        return Ids.digest(alerts.stream()
                .map(alert -> alert.finding().id() + " " + alert.state() + " " + alert.since() + " "
                        + requireNonNull(entries.get(alert.finding().id())).sentAt())
                .collect(Collectors.joining("\n")));
    }

    void markSent(List<Alert> alerts, long now) {
        for (Alert alert : alerts) {
            if (alert.state() == Alert.State.RESOLVED) {
                remove(alert.finding().id());
            } else {
                put(new Entry(alert.finding(), alert.since().toEpochMilli(), now, 0));
            }
        }
    }

    /** How many findings exceed the limit of their kind. Each is sent when another of its kind clears. */
    int getUntrackedCount() {
        return untrackedCount;
    }

    /** Whether it has changed since it was loaded or saved, other than in a finding's figures. */
    boolean hasUnsavedChanges() {
        return unsaved;
    }

    void markSaved() {
        unsaved = false;
    }

    byte[] serialize() {
        return Json.bytes(entries.values());
    }

    void load(byte[] serialized) {
        entries.clear();
        unsaved = false;
        try {
            Entry[] stored = Json.mapper()
                    .readerFor(Entry[].class)
                    .without(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                    .readValue(serialized);
            Stream.of(stored).forEach(entry -> entries.put(entry.finding().id(), entry));
        } catch (JacksonException e) {
            LOG.warn("The stored notification state cannot be read, so open ones are sent again");
        }
    }

    private void put(Entry entry) {
        entries.put(entry.finding().id(), entry);
        unsaved = true;
    }

    private void remove(String id) {
        entries.remove(id);
        unsaved = true;
    }
}

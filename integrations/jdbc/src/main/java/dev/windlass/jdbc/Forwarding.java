package dev.windlass.jdbc;

import dev.windlass.Windlass;
import dev.windlass.error.WindlassException;
import dev.windlass.health.Health;
import dev.windlass.internal.text.Strings;
import dev.windlass.internal.util.Futures;
import dev.windlass.jdbc.QueueForwarding.Refusal;
import dev.windlass.jdbc.QueueForwarding.Result;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import javax.sql.DataSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A relay's iterations. Each sends the oldest rows, deletes the accepted ones, commits, and only then expires their markers
 * in Redis. After a crash at any point, a row is either sent for the first time or detected as a duplicate.
 */
final class Forwarding {
    private static final Logger LOG = LoggerFactory.getLogger(Relay.class);
    private static final Duration SUSPENSION_TIME = Duration.ofSeconds(1);
    private static final int MAX_CONCURRENT_QUEUES = 500;

    /** A queue that cannot take jobs for now. All its rows wait, which keeps their order. */
    private record Suspension(long sinceNanos, String reason) {}

    private final DataSource database;
    private final OutboxTable table;
    private final Windlass windlass;
    private final Duration lockTimeout;
    private final Map<String, Suspension> suspensions = new ConcurrentHashMap<>();

    Forwarding(Windlass windlass, DataSource database, OutboxTable table) {
        this.database = database;
        this.table = table;
        this.windlass = windlass;
        // An iteration waits for at most three consecutive Redis calls, after one that may be in flight.
        this.lockTimeout = windlass.runtime().timeout().multipliedBy(5);
    }

    /** Returns whether there may be more to do at once. */
    boolean forwardBatch() throws SQLException {
        List<Result> results = Transactions.runExclusively(
                        database, OutboxTable.NAME, table.namespace(), lockTimeout, this::forwardRows)
                .orElse(List.of());
        Futures.join(Futures.all(results.stream()
                .filter(result -> !result.acceptedJobs().isEmpty())
                .map(result -> windlass.runtime().forwarder().expireMarkers(result.queue(), result.acceptedJobs()))
                .toList()));
        return !results.isEmpty();
    }

    Health health() {
        return suspensions.values().stream()
                .limit(3)
                .map(suspension -> Health.notReady("jobs wait in the outbox: " + suspension.reason()))
                .reduce(Health.GOOD, Health::and);
    }

    private List<Result> forwardRows(Connection connection) throws SQLException {
        Set<String> suspendedQueues = listSuspendedQueues();
        List<Result> results = table.selectPending(connection, suspendedQueues).stream()
                .collect(Collectors.groupingBy(OutboxRow::queue))
                .values()
                .stream()
                .gather(Gatherers.mapConcurrent(
                        MAX_CONCURRENT_QUEUES, rows -> QueueForwarding.forwardRows(windlass, rows)))
                .toList();
        for (Result result : results) {
            table.delete(connection, result.acceptedRows());
            for (Refusal refusal : result.refusals()) {
                rejectRow(connection, refusal.row(), refusal.error());
            }
            if (result.blocker() != null) {
                suspendQueue(result.queue(), result.blocker());
                suspendedQueues.add(result.queue());
            }
        }
        suspensions.keySet().retainAll(suspendedQueues);
        return results;
    }

    private Set<String> listSuspendedQueues() {
        long now = System.nanoTime();
        return suspensions.entrySet().stream()
                .filter(suspension -> now - suspension.getValue().sinceNanos() < SUSPENSION_TIME.toNanos())
                .map(Map.Entry::getKey)
                .collect(Collectors.toCollection(HashSet::new));
    }

    private void rejectRow(Connection connection, OutboxRow row, RuntimeException rejection) throws SQLException {
        String reason = Strings.printable(String.valueOf(rejection.getMessage()));
        // The reason can quote a unique key or a part of the payload.
        table.markRefused(connection, row, windlass.runtime().cipher().encryptText(reason));
        LOG.error(
                "Row {} of windlass_outbox, for job \"{}\", was refused and stays in the table: {}",
                row.id(),
                Strings.printable(row.jobId()),
                reason);
    }

    private void suspendQueue(String queue, WindlassException rejection) {
        if (suspensions.put(queue, new Suspension(System.nanoTime(), String.valueOf(rejection.getMessage()))) == null) {
            LOG.warn("The jobs of queue {} wait in the outbox: {}", queue, rejection.getMessage());
        }
    }
}

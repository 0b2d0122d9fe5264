package dev.windlass.jdbc;

import dev.windlass.error.NotFoundException;
import dev.windlass.health.Health;
import dev.windlass.internal.util.BackgroundTask;
import dev.windlass.job.Jobs;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import javax.sql.DataSource;

/** Deletes an inbox's old keys in the background. Close it before the client. */
public final class InboxCleaner implements AutoCloseable {
    private static final int BATCH_SIZE = 200;
    private static final Duration IDLE_INTERVAL = Duration.ofMinutes(1);
    private static final String SELECT_OLDEST = """
            select key_digest, job_id from windlass_inbox
            where namespace = ? and kept_since < %s
            order by kept_since limit ? for update skip locked""";

    private record InboxKey(String digest, String jobId) {}

    private final Jobs jobs;
    private final String namespace;
    private final Duration retention;
    private final BackgroundTask task;

    InboxCleaner(Jobs jobs, DataSource database, String namespace, Duration retention) {
        this.jobs = jobs;
        this.namespace = namespace;
        this.retention = retention;
        this.task = BackgroundTask.start(
                "inbox cleaner",
                Duration.ofSeconds(10),
                () -> Transactions.run(database, this::deleteExpiredKeys) ? Duration.ZERO : IDLE_INTERVAL);
    }

    /** Not ready while the database or Redis keeps it from its work. */
    public Health health() {
        return task.health();
    }

    /** Returns whether there may be more to delete at once. */
    private boolean deleteExpiredKeys(Connection connection) throws SQLException {
        Transactions.setReadCommitted(connection);
        TableDialect dialect = TableDialect.of(connection);
        List<InboxKey> keys = Statements.query(
                connection,
                SELECT_OLDEST.formatted(dialect.formatMillisAgo("?")),
                List.of(namespace, retention.toMillis(), BATCH_SIZE),
                row -> new InboxKey(row.getString(1), row.getString(2)));
        Map<Boolean, List<InboxKey>> keysByNeed =
                keys.stream().collect(Collectors.partitioningBy(key -> mayRunAgain(key.jobId())));
        updateKeys(connection, "delete from windlass_inbox", keysByNeed.getOrDefault(false, List.of()));
        updateKeys(
                connection,
                "update windlass_inbox set kept_since = " + dialect.formatMillisAgo("0"),
                keysByNeed.getOrDefault(true, List.of()));
        return keys.size() == BATCH_SIZE;
    }

    private boolean mayRunAgain(String jobId) {
        try {
            return !jobs.get(jobId).state().successors().isEmpty();
        } catch (NotFoundException e) {
            return false;
        }
    }

    private void updateKeys(Connection connection, String action, List<InboxKey> keys) throws SQLException {
        Statements.updateEach(
                connection,
                action + " where namespace = ? and key_digest = ?",
                keys,
                key -> List.of(namespace, key.digest()));
    }

    @Override
    public void close() {
        task.close();
    }
}

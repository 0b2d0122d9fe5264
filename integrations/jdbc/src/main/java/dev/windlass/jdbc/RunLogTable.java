package dev.windlass.jdbc;

import dev.windlass.spi.RunLogSource.Batch;
import dev.windlass.spi.RunLogSource.Entry;
import dev.windlass.spi.RunLogSource.ErasedTag;
import dev.windlass.spi.RunLogSource.FinishedJob;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The statements on one namespace's rows of {@code windlass_run_log} and {@code windlass_run_log_tags}. */
record RunLogTable(String namespace) {
    static final String NAME = "windlass_run_log";
    static final String TAGS_NAME = "windlass_run_log_tags";

    private static final String INSERT = """
            insert into windlass_run_log (namespace, job_id, queue, state, reason, group_name, schedule_id, attempts, worker,
                                          created_at, started_at, finished_at, payload, result, error)
            values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""";

    private static final String DELETE_BY_TAG = """
            delete from windlass_run_log
            where namespace = ? and queue = ?
              and job_id in (select job_id from windlass_run_log_tags where namespace = ? and tag = ?)""";

    /** A job that ends again, after a replay or a failover, replaces its row. */
    void apply(Connection connection, Batch batch) throws SQLException {
        Map<String, FinishedJob> jobById = new LinkedHashMap<>();
        for (Entry entry : batch.entries()) {
            switch (entry) {
                case FinishedJob job -> jobById.put(job.id(), job);
                case ErasedTag(String tag) -> {
                    replaceRows(connection, batch.queue(), jobById.values());
                    jobById.clear();
                    Statements.update(connection, DELETE_BY_TAG, namespace, batch.queue(), namespace, tag);
                }
            }
        }
        replaceRows(connection, batch.queue(), jobById.values());
    }

    private void replaceRows(Connection connection, String queue, Collection<FinishedJob> jobs) throws SQLException {
        TableDialect dialect = TableDialect.of(connection);
        Statements.updateEach(
                connection,
                "delete from windlass_run_log where namespace = ? and job_id = ?",
                jobs,
                job -> List.of(namespace, job.id()));
        Statements.updateEach(connection, INSERT, jobs, job -> listColumnValues(queue, job, dialect));
        Statements.updateEach(
                connection,
                "insert into windlass_run_log_tags (namespace, job_id, tag) values (?, ?, ?)",
                jobs.stream()
                        .flatMap(job -> job.tags().stream().map(tag -> List.of(namespace, job.id(), tag)))
                        .toList(),
                values -> values);
    }

    private List<@Nullable Object> listColumnValues(String queue, FinishedJob job, TableDialect dialect) {
        return Stream.<@Nullable Object>of(
                        namespace,
                        job.id(),
                        queue,
                        job.state().toString(),
                        job.reason(),
                        job.group(),
                        job.schedule(),
                        job.attempts(),
                        job.worker(),
                        job.createdAt(),
                        job.startedAt(),
                        job.finishedAt(),
                        job.payload(),
                        job.result(),
                        job.error())
                .<@Nullable Object>map(value -> toParameter(value, dialect))
                .toList();
    }

    private static @Nullable Object toParameter(@Nullable Object value, TableDialect dialect) {
        return switch (value) {
            case Instant time -> dialect.toTimestamp(time);
            // PostgreSQL rejects NUL in text, and one such row would block all later ones.
            case String text -> text.replace('\0', '\uFFFD');
            case null, default -> value;
        };
    }
}

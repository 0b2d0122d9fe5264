package dev.windlass.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The statements on one namespace's rows of {@code windlass_outbox}. */
record OutboxTable(String namespace) {
    static final String NAME = "windlass_outbox";

    /** The oldest rows that fit in one call to Redis. Only their payloads are returned or sorted. */
    private static final String SELECT_PENDING = """
            select id, queue, job_id, payload, options, greatest(0, %s)
            from (select id, sum(size) over (order by id) - size as bytes_before
                  from (select id, octet_length(payload) as size from windlass_outbox
                        where namespace = ? and refused is null%s
                        order by id limit 500) as oldest) as sized
            join windlass_outbox using (id)
            where bytes_before < 1048576
            order by id""";

    void insert(Connection connection, OutboxRow row) throws SQLException {
        Statements.update(
                connection,
                "insert into windlass_outbox (namespace, queue, job_id, payload, options) values (?, ?, ?, ?, ?)",
                namespace,
                row.queue(),
                row.jobId(),
                row.payload(),
                row.options());
    }

    List<OutboxRow> selectPending(Connection connection, Set<String> excludedQueues) throws SQLException {
        return Statements.query(
                connection,
                SELECT_PENDING.formatted(
                        TableDialect.of(connection).formatAgeMillis("enqueued_at"),
                        excludedQueues.isEmpty()
                                ? ""
                                : " and queue not in (?" + ", ?".repeat(excludedQueues.size() - 1) + ")"),
                Stream.concat(Stream.of(namespace), excludedQueues.stream()).toList(),
                row -> new OutboxRow(
                        row.getLong(1),
                        row.getString(2),
                        row.getString(3),
                        row.getString(4),
                        row.getString(5),
                        Duration.ofMillis(row.getLong(6))));
    }

    /** Each row is deleted by its key, since MySQL may scan for a list of keys, and then waits for uncommitted rows. */
    void delete(Connection connection, List<OutboxRow> rows) throws SQLException {
        Statements.updateEach(connection, "delete from windlass_outbox where id = ?", rows, row -> List.of(row.id()));
    }

    void markRefused(Connection connection, OutboxRow row, String reason) throws SQLException {
        Statements.update(connection, "update windlass_outbox set refused = ? where id = ?", reason, row.id());
    }

    List<Outbox.Refused> selectRefused(Connection connection) throws SQLException {
        return Statements.query(
                connection,
                "select job_id, refused from windlass_outbox where namespace = ? and refused is not null order by id limit 1000",
                List.of(namespace),
                row -> new Outbox.Refused(row.getString(1), row.getString(2)));
    }
}

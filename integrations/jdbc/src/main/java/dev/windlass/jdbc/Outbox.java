package dev.windlass.jdbc;

import dev.windlass.Windlass;
import dev.windlass.internal.json.Validation;
import dev.windlass.job.Job;
import dev.windlass.job.JobOptions;
import dev.windlass.job.NewJob;
import dev.windlass.job.Signal;
import dev.windlass.trace.Tracing;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;

/**
 * Enqueues jobs in the caller's database transaction, so that a job exists if and only if the transaction commits. A
 * {@link Relay} then moves them to Redis. It is safe to share between threads.
 */
public final class Outbox {
    /** A job or a signal that Redis will not accept. Its row stays until someone deletes it, or clears its {@code refused}. */
    public record Refused(String jobId, String reason) {}

    private final Windlass windlass;
    private final OutboxTable table;

    private Outbox(Windlass windlass) {
        this.windlass = windlass;
        this.table = new OutboxTable(windlass.runtime().namespace());
    }

    /** The outbox of the client's namespace. */
    public static Outbox of(Windlass windlass) {
        return new Outbox(windlass);
    }

    /** Creates {@code windlass_outbox} unless it exists. Any number of instances may call this at once. */
    public static void createTable(DataSource database) throws SQLException {
        Transactions.createTable(database, OutboxTable.NAME);
    }

    /**
     * Writes the job through the connection, which it neither commits nor closes. It does not call Redis.
     *
     * @return the job's id. If its idempotency key or unique key leads to an earlier job, no job ever has this id
     * @throws InvalidInputException if the job is bad. Nothing is written, so the transaction can go on
     */
    public String enqueue(Connection connection, Job job) throws SQLException {
        Tracing tracing = windlass.runtime().tracing();
        OutboxRow row = OutboxRow.of(tracing == null ? NewJob.of(job) : job.with(tracing::inject), windlass.runtime());
        insertRow(connection, row);
        return row.jobId();
    }

    public String enqueue(Connection connection, Job job, UnaryOperator<JobOptions> options) throws SQLException {
        return enqueue(connection, job.with(options));
    }

    /**
     * Writes a signal through the connection, as {@link #enqueue} writes a job. The job may be one that is still in the outbox. If it
     * does not exist or has ended when the signal is forwarded, the row is {@linkplain #refused refused}.
     */
    public void signal(Connection connection, String jobId, Signal signal) throws SQLException {
        String queue = windlass.runtime().getQueueOfJob(jobId);
        insertRow(
                connection,
                new OutboxSignal(queue, jobId, null, signal)
                        .toRow(windlass.runtime().codec()));
    }

    /** As {@link #signal}, for the unfinished job that has a unique key when the signal is forwarded. */
    public void signalByUniqueKey(Connection connection, String queue, String uniqueKey, Signal signal)
            throws SQLException {
        OutboxSignal addressed =
                new OutboxSignal(Validation.name("queue", queue), "", Validation.key("uniqueKey", uniqueKey), signal);
        insertRow(connection, addressed.toRow(windlass.runtime().codec()));
    }

    private void insertRow(Connection connection, OutboxRow row) throws SQLException {
        table.insert(connection, row.encrypt(windlass.runtime().cipher()));
    }

    /** The oldest 1,000 jobs that their queues have refused. */
    public List<Refused> refused(Connection connection) throws SQLException {
        return table.selectRefused(connection).stream()
                .map(row -> new Refused(row.jobId(), windlass.runtime().cipher().decryptText(row.reason())))
                .toList();
    }

    /** Starts forwarding committed jobs to Redis. Give it a pool, since it looks five times a second. */
    public Relay startRelay(DataSource database) {
        return new Relay(new Forwarding(windlass, database, table));
    }
}

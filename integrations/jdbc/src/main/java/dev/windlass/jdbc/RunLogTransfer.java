package dev.windlass.jdbc;

import dev.windlass.spi.ClientRuntime;
import dev.windlass.spi.RunLogSource;
import dev.windlass.spi.RunLogSource.Batch;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javax.sql.DataSource;

/**
 * A run log writer's iterations. Each reads entries under the table's lock, commits their rows, and only then removes them from
 * Redis. After a crash at any point, entries are applied again, which changes nothing.
 */
record RunLogTransfer(DataSource database, RunLogSource source, RunLogTable table, Duration lockTimeout) {
    private static final int MAX_QUEUES_PER_TRANSACTION = 16;

    RunLogTransfer(ClientRuntime runtime, DataSource database) {
        // The transaction is idle for one Redis call at a time.
        this(
                database,
                runtime.createRunLogSource(),
                new RunLogTable(runtime.namespace()),
                runtime.timeout().multipliedBy(5));
    }

    /** Returns whether there may be more to write at once. */
    boolean writeBatches() throws SQLException {
        List<String> queues = source.listQueuesWithEntries().stream()
                .limit(MAX_QUEUES_PER_TRANSACTION)
                .toList();
        if (queues.isEmpty()) {
            return false;
        }
        List<Batch> written = Transactions.runExclusively(
                        database,
                        RunLogTable.NAME,
                        table.namespace(),
                        lockTimeout,
                        connection -> writeRows(connection, queues))
                .orElse(List.of());
        written.forEach(source::acknowledge);
        // After small batches the writer pauses, so that a steady flow of jobs does not cost a transaction for each.
        return written.size() == MAX_QUEUES_PER_TRANSACTION || written.stream().anyMatch(Batch::large);
    }

    private List<Batch> writeRows(Connection connection, List<String> queues) throws SQLException {
        List<Batch> written = new ArrayList<>();
        for (String queue : queues) {
            Optional<Batch> batch = source.peek(queue);
            if (batch.isPresent()) {
                table.apply(connection, batch.get());
                written.add(batch.get());
            }
        }
        return written;
    }
}

package dev.windlass.jdbc;

import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windlass.Windlass;
import dev.windlass.check.Finding;
import dev.windlass.jdbc.testing.TestDatabase;
import dev.windlass.job.JobOptions;
import dev.windlass.job.NewJob;
import dev.windlass.json.JsonText;
import dev.windlass.localredis.TestRedis;
import dev.windlass.queue.History;
import dev.windlass.queue.QueueSettings;
import dev.windlass.retry.Outcome;
import dev.windlass.spi.RunLogSource;
import dev.windlass.testing.HandWorker;
import dev.windlass.testing.Namespace;
import dev.windlass.testing.RawQueue;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(TestDatabase.Server.class)
class RunLogTest {
    private static final String QUEUE = "mail";

    @RegisterExtension
    final Namespace namespace = new Namespace();

    private final Windlass windlass = namespace.connectOnClock();
    private final HandWorker worker = new HandWorker(windlass, QUEUE);
    private final TestDatabase database;
    private final RunLogTransfer transfer;

    RunLogTest(TestDatabase.Server server) {
        database = server.createDatabase();
        transfer = new RunLogTransfer(windlass.runtime(), database.dataSource());
    }

    @BeforeEach
    void enableRunLog() throws SQLException {
        RunLog.createTable(database.dataSource());
        windlass.queues().update(QUEUE, QueueSettings.NONE.runLog(true));
    }

    private String enqueue(Object payload, UnaryOperator<JobOptions> options) {
        return windlass.enqueue(NewJob.of(QUEUE, payload), options).id();
    }

    private void writeAll() throws SQLException {
        while (!transfer.source().listQueuesWithEntries().isEmpty()) {
            transfer.writeBatches();
        }
    }

    private List<String> selectRows(String columns) {
        return database.column("select concat_ws('|', " + columns + ") from windlass_run_log order by payload");
    }

    @Test
    void writesARowForEachWayOfFinishing() throws SQLException {
        enqueue(1, o -> o.group("acme"));
        worker.finish(worker.claim(1), new Outcome.Succeeded(JsonText.parse("\"sent 😀\"")));
        enqueue(2, o -> o.uniqueKey("key"));
        worker.finish(worker.claim(1), new Outcome.Succeeded(JsonText.parse("true")));
        enqueue(3, o -> o);
        worker.giveUp(worker.claim(1), "/bin/sh: bad \0 byte");
        windlass.jobs().cancel(enqueue(4, o -> o));
        windlass.jobs().delete(enqueue(5, o -> o));

        writeAll();

        assertThat(selectRows("payload, state, reason, attempts, group_name, result, error"))
                .containsExactly(
                        "1|succeeded|1|acme|\"sent 😀\"",
                        "2|succeeded|1|true",
                        "3|dead|permanent-failure|1|/bin/sh: bad \uFFFD byte",
                        "4|cancelled|cancelled|0");
        assertThat(database.column(
                        "select count(*) from windlass_run_log where finished_at = created_at" + " and finished_at = "
                                + (database.url().contains("postgresql") ? "'2030-01-01T00:00Z'" : "'2030-01-01'")))
                .containsExactly("4");
    }

    @Test
    void keepsJobsThatTheHistoryHasDropped() throws SQLException {
        windlass.queues().update(QUEUE, QueueSettings.NONE.history(new History(Duration.ZERO, 0, 0)));
        windlass.enqueueAll(
                IntStream.range(0, 600).mapToObj(i -> NewJob.of(QUEUE, i)).toList());
        for (var jobs = worker.claim(250); !jobs.isEmpty(); jobs = worker.claim(250)) {
            worker.succeed(jobs);
        }
        assertThat(RawQueue.read(windlass, QUEUE).hash("records")).isEmpty();

        writeAll();

        assertThat(selectRows("payload")).hasSize(600).doesNotHaveDuplicates();
        assertThat(RawQueue.read(windlass, QUEUE).leftovers()).doesNotContain("outbox", "outboxEntries");
    }

    @Test
    void losesNoRowWhenTheTransactionFails() throws SQLException {
        windlass.jobs().cancel(enqueue(1, o -> o.tags("eu")));
        database.execute("drop table windlass_run_log_tags");
        assertThatThrownBy(transfer::writeBatches).isInstanceOf(SQLException.class);

        RunLog.createTable(database.dataSource());
        writeAll();

        assertThat(database.column("select tag from windlass_run_log_tags")).containsExactly("eu");
    }

    @Test
    void writesOneRowAfterACrashBetweenTheCommitAndTheAcknowledgement() throws SQLException {
        windlass.jobs().cancel(enqueue(1, o -> o.tags("eu")));
        RunLogSource.Batch batch = transfer.source().peek(QUEUE).orElseThrow();
        try (var connection = database.dataSource().getConnection()) {
            transfer.table().apply(connection, batch);
        }

        writeAll();

        assertThat(selectRows("payload")).containsExactly("1");
    }

    @Test
    void replacesTheRowOfAReplayedJob() throws SQLException {
        String id = enqueue(1, o -> o);
        worker.giveUp(worker.claim(1), "rejected");
        writeAll();
        windlass.dlq().replay(id);
        worker.succeed(worker.claim(1));

        writeAll();

        assertThat(selectRows("job_id, state, attempts, error")).containsExactly(id + "|succeeded|2");
    }

    @Test
    void erasesWrittenAndUnwrittenRows() throws SQLException {
        windlass.jobs().cancel(enqueue(1, o -> o.tags("customer-42", "eu")));
        windlass.jobs().cancel(enqueue(2, o -> o.tags("Customer-42")));
        writeAll();
        windlass.jobs().cancel(enqueue(3, o -> o.tags("customer-42")));
        windlass.queues().update(QUEUE, QueueSettings.NONE.runLog(false));

        windlass.jobs().erase("customer-42");
        writeAll();

        assertThat(selectRows("payload")).containsExactly("2");
        assertThat(database.column("select tag from windlass_run_log_tags")).containsExactly("Customer-42");
    }

    @Test
    void writesTheLastJobsOfADeletedQueue() throws SQLException {
        writeAll();
        windlass.jobs().cancel(enqueue(1, o -> o));
        windlass.queues().delete(QUEUE, false);

        writeAll();

        assertThat(selectRows("payload")).containsExactly("1");
    }

    @Test
    void writesEncryptedValuesWithoutTheKey() throws SQLException {
        Windlass withKey = namespace.connect(
                TestRedis.url(), o -> o.clock(namespace.clock()).encryptionKeys("k1:AAECAwQFBgcICQoLDA0ODw=="));
        withKey.jobs().cancel(withKey.enqueue(NewJob.of(QUEUE, "ada")).id());

        writeAll();

        assertThat(selectRows("payload"))
                .doesNotContain("\"ada\"")
                .map(RunLog.of(withKey)::decrypt)
                .containsExactly("\"ada\"");
    }

    @Test
    void reportsAProblemWhileNoWriterRuns() throws SQLException {
        windlass.jobs().cancel(enqueue(1, o -> o));
        namespace.clock().advance(ofMinutes(6));
        assertThat(windlass.checks().findingsOf(windlass.queues().get(QUEUE)))
                .map(Finding::kind)
                .containsExactly(Finding.Kind.RUN_LOG_STALLED);

        writeAll();

        assertThat(windlass.checks().findingsOf(windlass.queues().get(QUEUE))).isEmpty();
    }
}

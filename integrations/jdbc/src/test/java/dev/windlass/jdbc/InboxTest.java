package dev.windlass.jdbc;

import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.windlass.Windlass;
import dev.windlass.jdbc.testing.TestDatabase;
import dev.windlass.job.JobInfo;
import dev.windlass.job.JobOptions;
import dev.windlass.job.NewJob;
import dev.windlass.job.Origin;
import dev.windlass.json.JsonText;
import dev.windlass.testing.Namespace;
import dev.windlass.worker.Worker;
import dev.windlass.worker.handler.Attempt;
import dev.windlass.worker.handler.Handler;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(TestDatabase.Server.class)
class InboxTest {
    @RegisterExtension
    final Namespace namespace = new Namespace();

    private final TestDatabase testDatabase;
    private final DataSource database;
    private final Windlass windlass = namespace.connect();
    private final Inbox inbox = Inbox.of(windlass);

    InboxTest(TestDatabase.Server server) {
        testDatabase = server.createDatabase();
        database = testDatabase.dataSource();
    }

    @BeforeEach
    void createTables() throws SQLException {
        Inbox.createTable(database);
        testDatabase.execute("create table charges (attempt int)");
    }

    @Test
    void aFailedEffectIsRolledBackWithItsKeyAndACommittedOneIsNotRepeated() {
        serve((job, attempt) -> {
            inbox.once(database, attempt, connection -> {
                charge(connection, attempt);
                failIf(attempt.number() == 1, attempt);
            });
            failIf(attempt.number() == 2, attempt);
        });
        assertThat(run(o -> o).attempts()).hasSize(3);
        assertThat(testDatabase.column("select attempt from charges")).containsExactly("2");
    }

    @Test
    void anEffectThatSwallowsADatabaseErrorDoesNotPassAsDone() {
        serve((job, attempt) -> inbox.once(database, attempt, connection -> {
            try (Statement statement = connection.createStatement()) {
                if (TableDialect.of(connection) == TableDialect.POSTGRESQL) {
                    assertThatThrownBy(() -> statement.execute("select 1 / 0")).isInstanceOf(SQLException.class);
                } else {
                    // MySQL rolls back the whole transaction of a deadlock's victim.
                    statement.execute("rollback");
                }
            }
        }));
        assertThat(run(o -> o.maxAttempts(1)).error())
                .containsAnyOf("transaction is aborted", "windlass_inbox_transaction does not exist");
    }

    @Test
    void ofSeveralAtOnceOnlyOneApplies() {
        ExecutorService threads = Executors.newFixedThreadPool(4);
        namespace.closeLater(threads::shutdown);
        serve((job, attempt) -> threads.invokeAll(Collections.<Callable<Boolean>>nCopies(
                4, () -> inbox.once(database, attempt, connection -> charge(connection, attempt)))));
        run(o -> o);
        assertThat(testDatabase.column("select attempt from charges")).hasSize(1);
    }

    @Test
    void eventTypesAndNamedEffectsHaveKeysOfTheirOwn() {
        serve((job, attempt) -> {
            try (Connection connection = testDatabase.begin()) {
                attempt.result(List.of(
                        inbox.firstTime(connection, attempt),
                        inbox.firstTime(connection, attempt, "tip"),
                        inbox.firstTime(connection, attempt)));
                connection.commit();
            }
        });
        for (String type : List.of("paid", "shipped")) {
            assertThat(run(o -> o.idempotencyKey("order-1").origin(Origin.NONE.event(type)))
                            .result())
                    .hasToString("[true,true,false]");
        }
    }

    @Test
    void computesTheKeyDigestThatFormat1Stored() {
        serve((job, attempt) -> inbox.once(database, attempt, connection -> charge(connection, attempt)));
        run(o -> o.idempotencyKey("order-é-🎉"));
        assertThat(testDatabase.column("select key_digest from windlass_inbox")).containsExactly("RKIsQbCVtv4DYcOf");
    }

    @Test
    void rejectsAStepInsideTheEffect() {
        serve((job, attempt) ->
                inbox.once(database, attempt, connection -> attempt.step("charge", () -> charge(connection, attempt))));
        assertThat(run(o -> o).error()).startsWith("attempt.step() was called inside a database transaction");
    }

    @Test
    void autoCommitIsRefused() {
        serve((job, attempt) -> {
            try (Connection connection = database.getConnection()) {
                inbox.firstTime(connection, attempt);
            }
        });
        assertThat(run(o -> o.maxAttempts(1)).error()).contains("setAutoCommit(false)");
        assertThat(testDatabase.column("select job_id from windlass_inbox")).isEmpty();
    }

    @Test
    void cleaningKeepsRecentKeysAndThoseOfJobsThatCanBeReplayed() {
        serve((job, attempt) -> {
            inbox.once(database, attempt, connection -> charge(connection, attempt));
            failIf(attempt.maxAttempts() == 1, attempt);
        });
        run(o -> o);
        windlass.jobs().delete(run(o -> o).id());
        String dead = run(o -> o.maxAttempts(1)).id();
        testDatabase.execute("update windlass_inbox set kept_since = kept_since - interval '8' day");
        String recent = run(o -> o).id();

        namespace.closeLater(inbox.startCleaner(database, Inbox.DEFAULT_RETENTION));
        await().atMost(ofMinutes(1))
                .untilAsserted(() -> assertThat(testDatabase.column("select job_id from windlass_inbox"))
                        .containsExactlyInAnyOrder(dead, recent));
    }

    private void serve(Handler<JsonText> handler) {
        namespace.closeLater(
                Worker.on(windlass).handle("charge", JsonText.class, handler).start());
    }

    private JobInfo run(UnaryOperator<JobOptions> options) {
        String id = windlass.enqueue(NewJob.of("charge", 1), options).id();
        return windlass.jobs().await(id, ofMinutes(1)).orElseThrow();
    }

    private static void failIf(boolean condition, Attempt attempt) {
        if (condition) {
            throw attempt.fail("declined", Duration.ZERO);
        }
    }

    private static void charge(Connection connection, Attempt attempt) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute("insert into charges values (" + attempt.number() + ")");
        }
    }
}

package dev.windlass.jdbc.sql;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.windlass.Windlass;
import dev.windlass.cron.Cron;
import dev.windlass.internal.json.Json;
import dev.windlass.internal.json.JsonField;
import dev.windlass.jdbc.spi.SqlHandlerConfig;
import dev.windlass.jdbc.testing.TestMariaDb;
import dev.windlass.jdbc.testing.TestPostgres;
import dev.windlass.job.JobInfo;
import dev.windlass.job.JobOptions;
import dev.windlass.job.JobState;
import dev.windlass.job.NewJob;
import dev.windlass.job.Origin;
import dev.windlass.json.JsonText;
import dev.windlass.retry.Backoff;
import dev.windlass.schedule.Schedule;
import dev.windlass.testing.Namespace;
import dev.windlass.worker.Worker;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SqlHandlerTest {
    private static final String SLEEPING = "select pid from pg_stat_activity where wait_event = 'PgSleep'";
    private static final ClassLoader DRIVERS = SqlHandlerTest.class.getClassLoader();

    @RegisterExtension
    final Namespace namespace = new Namespace();

    private final TestPostgres postgres = new TestPostgres();
    private final Windlass windlass = namespace.connect();

    @BeforeEach
    void createTable() {
        postgres.execute("create table notes (text text)");
    }

    @Test
    void payloadFieldsAndTheTickAreBoundAndRowsAreCounted() {
        serve(
                "insert into notes values (:text), (:scheduledFor::date), (:price), (:none), (:customer.id::uuid)",
                "insert into notes select make_interval(days => :days) where :on and :customer::jsonb ? 'id' returning *");
        JobInfo job =
                run("""
                {"text": "'); drop table notes; --", "price": 123456789012345678901.25, "none": null, "days": 3, "on": true,
                 "customer": {"id": "00000000-0000-0000-0000-000000000007"}, "scheduledFor": "1999-01-01"}""", o -> o.origin(Origin.NONE.tick("nightly", OffsetDateTime.parse("2030-01-02T00:00+05:30"))));

        assertThat(job.result()).as(job.error()).hasToString("{\"rowsAffected\":6,\"byStatement\":[5,1]}");
        assertThat(postgres.column("select text from notes"))
                .containsExactly(
                        "'); drop table notes; --",
                        "2030-01-02",
                        "123456789012345678901.25",
                        null,
                        "00000000-0000-0000-0000-000000000007",
                        "3 days");
    }

    @Test
    void aFailingStatementUndoesTheOthersAndIsRetried() {
        serve("insert into notes values ('a')", "select * from missing");
        JobInfo job = run("{}", o -> o.maxAttempts(2).backoff(Backoff.of(ofMillis(1))));
        assertThat(job.attempts()).hasSize(2);
        assertThat(job.error()).startsWith("statements[1]: ").contains("missing", "42P01");
        assertThat(postgres.column("select text from notes")).isEmpty();
    }

    @Test
    void aValueThatIsMissingOrDoesNotFitIsPermanent() {
        serve("select :day::date, :scheduledFor");
        UnaryOperator<JobOptions> tick =
                o -> o.origin(Origin.NONE.tick("s", OffsetDateTime.parse("2030-01-01T00:00Z")));
        assertThat(run("{}", tick).error()).isEqualTo("payload.day: is required by :day");
        assertThat(run("{\"day\": \"soon\"}", tick).reason()).isEqualTo("permanent-failure");
        assertThat(run("{\"day\": 1e999999999}", tick).error()).contains("exponent");
        assertThat(run("{\"day\": \"2030-01-01\"}", o -> o).error()).contains("no schedule made this job");
    }

    @Test
    void aTimeoutCancelsTheStatementInTheDatabase() {
        serve("insert into notes values ('a')", "select pg_sleep(600)");
        assertThat(run("{}", o -> o.maxAttempts(1).timeout(ofMillis(700))).error())
                .startsWith("timed out");
        assertThat(postgres.column(SLEEPING)).isEmpty();
        assertThat(postgres.column("select text from notes")).isEmpty();
    }

    @Test
    void cancellingTheJobCancelsTheStatement() {
        serve("select pg_sleep(600)");
        String id = windlass.enqueue(NewJob.of("sql", 1)).id();
        await().atMost(ofMinutes(1)).until(() -> !postgres.column(SLEEPING).isEmpty());
        windlass.jobs().cancel(id);
        assertThat(windlass.jobs().await(id, ofMinutes(1)).orElseThrow().state())
                .isEqualTo(JobState.CANCELLED);
        assertThat(postgres.column(SLEEPING)).isEmpty();
    }

    @Test
    void noErrorHoldsThePassword() {
        Database database = new Database(postgres.url() + "&password=pg%2Ds3cret", TestPostgres.USER, null);
        serve(new SqlHandler(windlass, database, DRIVERS, List.of("select 'pg-s3cret'::int")));
        assertThat(run("{}", o -> o).error()).contains("\"***\"").doesNotContain("s3cret");

        for (String url : List.of(
                "jdbc:postgresql://me:s3cret@127.0.0.1/db",
                "jdbc:postgresql://127.0.0.1?password=s3cret",
                "postgres://me:s3cret@127.0.0.1/db",
                "jdbc:other://127.0.0.1/db;password=s3cret")) {
            assertThatThrownBy(() -> new Database(url, null, null).findDriver(DRIVERS))
                    .hasMessageStartingWith("url: ")
                    .hasMessageNotContaining("s3cret");
        }
    }

    @Test
    void aBadDescriptionNamesItsField() {
        String start = "{\"url\": \"" + postgres.url() + "\", ";
        Map.of(
                        "\"statement\": \"select 1\"}", "statement: unknown field",
                        "\"statements\": []}", "statements: is empty",
                        "\"statements\": [\"select 1\", \"COMMIT;\"]}",
                                "statements[1]: has the transaction control command",
                        "\"statements\": \"select '\"}", "statements[0]: has a '",
                        "\"password\": 1234, \"statements\": \"select 1\"}",
                                "password: expected a string; put it in quotes")
                .forEach((rest, error) -> assertThatThrownBy(
                                () -> SqlHandlerConfig.read(JsonField.root(Json.tree(start + rest))))
                        .hasMessageStartingWith(error));
    }

    @Test
    void computesDatesInTheZoneOfTheSchedule() {
        windlass.schedule(createNightlySchedule("Europe/Berlin"));
        serve("insert into notes values ((:scheduledFor::timestamptz - interval '1 day')::text)");

        run("{}", o -> o.origin(Origin.NONE.tick("nightly", OffsetDateTime.parse("2030-04-01T00:00+02:00"))));

        assertThat(postgres.column("select text from notes")).containsExactly("2030-03-31 00:00:00+01");
    }

    @Test
    void storesTheDayAndInstantOfTheTickInMariaDb() throws Exception {
        TestMariaDb mariaDb = new TestMariaDb();
        mariaDb.execute("create table runs (day date, instant timestamp)");
        serve(new SqlHandler(
                windlass,
                new Database(mariaDb.url(), null, null),
                DRIVERS,
                List.of("insert into runs values (date(:scheduledFor), :scheduledFor)")));
        windlass.schedule(createNightlySchedule("Asia/Tokyo"));
        OffsetDateTime tick = OffsetDateTime.parse("2030-01-02T00:00+09:00");

        JobInfo job = run("{}", o -> o.maxAttempts(1).origin(Origin.NONE.tick("nightly", tick)));

        assertThat(mariaDb.column("select concat(day, ' ', unix_timestamp(instant)) from runs")
                        .getFirst())
                .as(job.error())
                .isEqualTo("2030-01-02 " + tick.toEpochSecond());
    }

    @Test
    void looksUpTheDriverOnlyWhenTheHandlerIsCreated() {
        SqlHandlerConfig config = SqlHandlerConfig.read(
                JsonField.root(Json.tree("{\"url\": \"jdbc:mysql://127.0.0.1/db\", \"statements\": \"select 1\"}")));

        assertThatThrownBy(() -> config.createHandler(windlass, DRIVERS)).hasMessageContaining("--plugins");
    }

    private static Schedule createNightlySchedule(String zone) {
        return Schedule.of("nightly", Cron.of("0 0 * * *", ZoneId.of(zone)), NewJob.of("sql", 1));
    }

    private void serve(String... statements) {
        serve(new SqlHandler(
                windlass,
                new Database(postgres.url(), TestPostgres.USER, TestPostgres.PASSWORD),
                DRIVERS,
                List.of(statements)));
    }

    private void serve(SqlHandler handler) {
        namespace.closeLater(
                Worker.on(windlass).handle("sql", JsonText.class, handler).start());
    }

    private JobInfo run(String payload, UnaryOperator<JobOptions> options) {
        String id = windlass.enqueue(NewJob.of("sql", JsonText.parse(payload)), options)
                .id();
        return windlass.jobs().await(id, ofMinutes(1)).orElseThrow();
    }
}

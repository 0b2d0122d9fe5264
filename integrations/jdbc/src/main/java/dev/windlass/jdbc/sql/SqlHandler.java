package dev.windlass.jdbc.sql;

import dev.windlass.Windlass;
import dev.windlass.error.InvalidInputException;
import dev.windlass.error.NotFoundException;
import dev.windlass.internal.util.Futures;
import dev.windlass.job.Origin;
import dev.windlass.json.JsonText;
import dev.windlass.worker.handler.Attempt;
import dev.windlass.worker.handler.Handler;
import java.sql.Driver;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs fixed statements in one transaction for each job. {@code :name} stands for a field of the payload, except for {@code
 * :scheduledFor} and {@code :idempotencyKey}. The result is {@code {"rowsAffected": 3, "byStatement": [1, 2]}}.
 */
public final class SqlHandler implements Handler<JsonText> {
    /** Each running job holds a connection, and a database has few. */
    public static final int DEFAULT_CONCURRENCY = 4;

    private record Result(long rowsAffected, List<Long> byStatement) {}

    private final Windlass windlass;
    private final Database database;
    private final Driver driver;
    private final List<NamedSql> statements;

    /**
     * Validates the statements and looks up the driver. It does not connect.
     *
     * @param windlass provides the zone of the schedule that created a job
     */
    public SqlHandler(Windlass windlass, Database database, ClassLoader drivers, List<String> statements) {
        this.windlass = windlass;
        this.database = database;
        this.statements = parseStatements(database.dialect(), statements);
        this.driver = database.findDriver(drivers);
    }

    /** Throws the {@link InvalidInputException} that the constructor would throw for these statements. */
    public static void validateStatements(Database database, List<String> statements) {
        parseStatements(database.dialect(), statements);
    }

    private static List<NamedSql> parseStatements(Dialect dialect, List<String> statements) {
        if (statements.isEmpty()) {
            throw new InvalidInputException("statements", "is empty; give at least one");
        }
        List<NamedSql> parsed = IntStream.range(0, statements.size())
                .mapToObj(index -> parseStatement("statements[" + index + "]", statements.get(index), dialect))
                .toList();
        TransactionControl.checkStatements(parsed, dialect);
        return parsed;
    }

    private static NamedSql parseStatement(String path, String sql, Dialect dialect) {
        if (sql.isBlank()) {
            throw new InvalidInputException(path, "is empty; remove it");
        }
        try {
            return NamedSql.parse(sql, dialect);
        } catch (InvalidInputException e) {
            throw e.under(path);
        }
    }

    /** A job stores only its tick's offset. That is used if the schedule has been deleted or moved to another offset. */
    private @Nullable ZonedDateTime resolveTick(Origin origin) {
        OffsetDateTime time = origin.scheduledFor();
        if (time == null || origin.schedule() == null) {
            return time == null ? null : time.toZonedDateTime();
        }
        try {
            ZonedDateTime zoned = time.atZoneSameInstant(
                    ZoneId.of(windlass.schedules().get(origin.schedule()).zone()));
            return zoned.getOffset().equals(time.getOffset()) ? zoned : time.toZonedDateTime();
        } catch (NotFoundException _) {
            return time.toZonedDateTime();
        }
    }

    @Override
    public void handle(JsonText payload, Attempt attempt) {
        ZonedDateTime tick = resolveTick(attempt.origin());
        Parameters parameters;
        try {
            parameters = new Parameters(
                    statements,
                    payload,
                    attempt,
                    tick == null ? null : database.dialect().toParameter(tick));
        } catch (InvalidInputException e) {
            throw attempt.giveUp(String.valueOf(e.getMessage()));
        }
        SqlRun run = new SqlRun(database, driver, statements, parameters, tick, attempt);
        try {
            List<Long> rows = run.await();
            attempt.result(new Result(rows.stream().mapToLong(Long::longValue).sum(), rows));
        } catch (ExecutionException e) {
            // The driver's exception is left behind, since it or its causes may quote the URL.
            Throwable cause = Futures.cause(e);
            String state = cause instanceof SQLException sql ? sql.getSQLState() : null;
            String error = database.hideSecrets(run.step() + ": " + cause.getMessage())
                    + (state == null ? "" : " (SQL state " + state + ")");
            // Class 22 is data that does not fit, which it will not next time either.
            throw state != null && state.startsWith("22") ? attempt.giveUp(error) : attempt.fail(error, null);
        }
    }
}

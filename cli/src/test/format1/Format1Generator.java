package dev.windlass.compatibility;

import static dev.windlass.compatibility.Format1Scenario.CENTURY;
import static dev.windlass.compatibility.Format1Scenario.NAMESPACE;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.windlass.Windlass;
import dev.windlass.cron.Cron;
import dev.windlass.internal.json.Json;
import dev.windlass.jdbc.Inbox;
import dev.windlass.jdbc.Outbox;
import dev.windlass.job.Enqueued;
import dev.windlass.job.NewJob;
import dev.windlass.job.OnDuplicate;
import dev.windlass.json.JsonText;
import dev.windlass.localredis.LocalRedis;
import dev.windlass.queue.History;
import dev.windlass.queue.QueueSettings;
import dev.windlass.queue.Rate;
import dev.windlass.schedule.Missed;
import dev.windlass.schedule.Overlap;
import dev.windlass.schedule.Schedule;
import dev.windlass.scheduler.Scheduler;
import dev.windlass.series.Window;
import dev.windlass.worker.Worker;
import dev.windlass.worker.WorkerBuilder;
import dev.windlass.worker.handler.Attempt;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.postgresql.ds.PGSimpleDataSource;

/** Writes the format 1 fixture with the released jar. The script {@code generate} compiles and runs it. */
final class Format1Generator {
    private static final List<String> QUEUES =
            List.of("states", "packs", "keys", "priorities", "ordered", "paused", "mail", "crm", "reports", "outbox");

    private final PGSimpleDataSource database = new PGSimpleDataSource();
    private final LocalRedis redis = LocalRedis.builder().start();
    private final Windlass windlass = connect(redis);
    private final Semaphore blockedHandlers = new Semaphore(0);

    /** Takes the output directory and the JDBC URL of an empty PostgreSQL schema. */
    void main(String[] arguments) throws Exception {
        Path outputDirectory = Path.of(arguments[0]);
        database.setUrl(arguments[1]);
        Outbox.createTable(database);
        Inbox.createTable(database);
        createConfiguration();
        createAttemptedJobs();
        createRunningJobs();
        createOutboxRows();
        List<Enqueued> keyedJobs = Format1Scenario.sendKeyedJobs(windlass);
        createWaitingJobs();

        List<List<String>> commands = Format1Dump.readRedisCommands(redis.url());
        Files.writeString(outputDirectory.resolve("redis.txt"), Format1Dump.formatCommands(commands));
        Files.writeString(outputDirectory.resolve("postgres.sql"), Format1Dump.readSqlStatements(database));

        // The expected values come from a restored copy, where no worker renews the leases.
        LocalRedis copy = LocalRedis.builder().start();
        Format1Dump.restoreRedis(copy.url(), commands);
        Windlass reader = connect(copy);
        Map<String, Object> expected = new TreeMap<>();
        expected.put("keyedJobIds", keyedJobs.stream().map(Enqueued::id).toList());
        expected.put("namespace", Format1Scenario.readNamespace(reader));
        expected.put(
                "series",
                reader.series().chart("states", Window.WEEK).points().stream()
                        .filter(point -> point.attempts() > 0)
                        .toList());
        expected.put("observations", Format1Scenario.runRemainingJobs(reader, _ -> {}));
        Files.writeString(
                outputDirectory.resolve("expected.json"),
                Json.text(expected).replaceAll(",(\"[^\" ]+\":\\{\"(id|payload)\")", ",\n$1") + "\n");
        Runtime.getRuntime().halt(0);
    }

    private static Windlass connect(LocalRedis server) {
        return Windlass.connect(server.url(), o -> o.namespace(NAMESPACE));
    }

    private void createConfiguration() throws InterruptedException {
        Windlass operator = windlass.as("operator");
        QueueSettings retention =
                QueueSettings.NONE.idempotencyWindow(CENTURY).history(new History(CENTURY, 10_000, 32 << 20));
        QUEUES.forEach(queue -> operator.queues().update(queue, retention));
        windlass.queues().declare("paused", QueueSettings.NONE.maxAttempts(5).timeout(ofSeconds(45)), "billing");
        operator.queues()
                .update(
                        "paused",
                        QueueSettings.NONE.maxAttempts(7).maxWaiting(500).rateLimit(new Rate(100, ofSeconds(1))));
        operator.queues().pause("paused");
        operator.queues().update("ordered", QueueSettings.NONE.groupOrdered(true));
        operator.subscriptions().set("user.created", List.of("mail", "crm"));
        operator.subscriptions().set("user.deleted", List.of("mail"));

        NewJob report = NewJob.of("reports", Map.of("kind", "sales"));
        windlass.schedules()
                .declare(
                        Schedule.of("nightly", Cron.of("0 3 * * *"), report)
                                .zone(ZoneId.of("Europe/Berlin"))
                                .overlap(Overlap.ALLOW)
                                .missed(Missed.SKIP),
                        "billing");
        operator.schedules()
                .set(Schedule.of("six-fields", Cron.of("0 30 6 1-7 * TUE"), report)
                        .missed(Missed.SKIP));
        operator.schedules()
                .set(Schedule.every("frequent", ofMillis(500), report).overlap(Overlap.ALLOW));
        try (Scheduler _ = Scheduler.on(windlass).start()) {
            waitUntil(() ->
                    windlass.schedules().runs("frequent", 10, null).items().size() >= 2);
            operator.schedules().pause("frequent");
        }
        operator.schedules().trigger("nightly");
    }

    private void createAttemptedJobs() throws InterruptedException {
        List.of("succeed", "give up", "fail", "snooze")
                .forEach(action -> windlass.enqueue(NewJob.of("states", action), o -> o.idempotencyKey(action)));
        windlass.enqueue(NewJob.of("states", "throw"), o -> o.maxAttempts(1));
        windlass.enqueueAll(createPlainJobs(3));
        windlass.publish("user.created", "give up", o -> o.idempotencyKey("user-1"));
        List<String> queues = List.of("states", "packs", "mail", "crm", "reports");
        try (Worker _ = startWorker(queues)) {
            waitUntil(() -> queues.stream()
                    .map(queue -> windlass.queues().get(queue).counts())
                    .allMatch(counts -> counts.waiting() + counts.running() == 0));
        }
    }

    private void createRunningJobs() throws InterruptedException {
        windlass.enqueue(NewJob.of("ordered", "block"), o -> o.group("account-1"));
        windlass.enqueue(NewJob.of("ordered", "block"), o -> o.uniqueKey("sync"));
        windlass.enqueue(NewJob.of("ordered", "block"), o -> o.maxAttempts(1));
        windlass.enqueue(NewJob.of("ordered", "block"));
        startWorker(List.of("ordered"));
        blockedHandlers.acquire(4);
        windlass.enqueue(NewJob.of("ordered", "second"), o -> o.group("account-1"));
        windlass.enqueue(NewJob.of("ordered", "third"), o -> o.group("account-1"));
        windlass.enqueue(
                NewJob.of("ordered", "successor"), o -> o.uniqueKey("sync").onDuplicate(OnDuplicate.REPLACE));
    }

    private void createWaitingJobs() {
        List<Enqueued> packedJobs = windlass.enqueueAll(createPlainJobs(36));
        // Splits the last pack, and leaves a tombstone in the waiting list.
        windlass.jobs().cancel(packedJobs.getLast().id());
        windlass.enqueue(NewJob.of("packs", "x".repeat(4_200)));
        windlass.enqueue(NewJob.of("states", "delayed"), o -> o.delay(CENTURY));
        windlass.enqueue(NewJob.of("states", "due"), o -> o.delay(ofMillis(1)));
        List.of(-5, 0, 10)
                .forEach(priority -> List.of("a", "b")
                        .forEach(group -> windlass.enqueue(
                                NewJob.of("priorities", priority),
                                o -> o.priority(priority).group(group))));
        windlass.enqueue(NewJob.of("paused", "expiring"), o -> o.expiresIn(CENTURY));
        windlass.publish("user.created", Map.of("userId", 8));
        windlass.schedules()
                .backfill("nightly", Instant.parse("2026-03-28T00:00:00Z"), Instant.parse("2026-03-29T12:00:00Z"));
    }

    /** Leaves a row that is forwarded but not deleted, as after a relay's crash, a refused row, and two pending rows. */
    private void createOutboxRows() throws Exception {
        Outbox outbox = Outbox.of(windlass);
        try (Connection connection = database.getConnection();
                var statement = connection.createStatement()) {
            outbox.enqueue(connection, NewJob.of("ordered", "refused"), o -> o.priority(1));
            try (var _ = outbox.startRelay(database)) {
                while (outbox.refused(connection).isEmpty()) {
                    Thread.sleep(20);
                }
                statement.execute("""
                        create function reject_delete() returns trigger language plpgsql as 'begin raise ''crash''; end';
                        create trigger reject_delete before delete on windlass_outbox execute function reject_delete()""");
                outbox.enqueue(connection, NewJob.of("outbox", "forwarded"));
                waitUntil(() -> windlass.queues().get("outbox").counts().waiting() == 1);
            }
            outbox.enqueue(connection, NewJob.of("outbox", "pending"));
            outbox.enqueue(
                    connection,
                    NewJob.of("outbox", "with options"),
                    o -> o.delay(ofDays(30_000)).priority(2).group("acme").idempotencyKey("row-4"));
        }
    }

    private Worker startWorker(List<String> queues) {
        WorkerBuilder builder = Worker.on(windlass).lease(ofSeconds(1));
        queues.forEach(queue -> builder.handle(queue, JsonText.class, this::handleJob));
        return builder.start();
    }

    private void handleJob(JsonText payload, Attempt attempt) throws Exception {
        if (!payload.toString().startsWith("\"")) {
            return;
        }
        Inbox.of(windlass).once(database, attempt, connection -> {});
        attempt.step("charge", String.class, () -> "saved by format 1");
        attempt.checkpoint(42L);
        attempt.progress(1, 4);
        attempt.log("charged 19,90 €");
        switch (payload.toString()) {
            case "\"succeed\"" -> attempt.result(Map.of("receipt", "r-1"));
            case "\"give up\"" -> throw attempt.giveUp("card declined");
            case "\"fail\"" -> throw attempt.fail("gateway timeout", CENTURY);
            case "\"snooze\"" -> throw attempt.snooze(CENTURY);
            case "\"block\"" -> {
                Thread.sleep(300);
                blockedHandlers.release();
                Thread.sleep(CENTURY);
            }
            default -> {
                var failure = new IllegalStateException("unexpected response");
                failure.setStackTrace(
                        new StackTraceElement[] {new StackTraceElement("Shop", "charge", "Shop.java", 1)});
                throw failure;
            }
        }
    }

    private static List<NewJob> createPlainJobs(int jobCount) {
        return IntStream.range(0, jobCount)
                .mapToObj(index -> NewJob.of("packs", index))
                .toList();
    }

    private static void waitUntil(BooleanSupplier condition) throws InterruptedException {
        while (!condition.getAsBoolean()) {
            Thread.sleep(20);
        }
    }
}

package dev.windlass.compatibility;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.windlass.Windlass;
import dev.windlass.error.KeyReusedException;
import dev.windlass.internal.json.Json;
import dev.windlass.jdbc.Inbox;
import dev.windlass.jdbc.Outbox;
import dev.windlass.jdbc.testing.TestPostgres;
import dev.windlass.job.Enqueued;
import dev.windlass.job.JobFilter;
import dev.windlass.job.JobInfo;
import dev.windlass.job.JobState;
import dev.windlass.job.NewJob;
import dev.windlass.json.JsonText;
import dev.windlass.localredis.LocalRedis;
import dev.windlass.schedule.Tick;
import dev.windlass.scheduler.Scheduler;
import dev.windlass.series.Window;
import dev.windlass.worker.Worker;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Data that commit 7ef0929 stored is read and run as that commit did. {@code src/test/format1/generate} made the fixture. */
class StoredFormatTest {
    private static final Path FIXTURE = Path.of("src/test/format1");

    /** Fields that depend on the current time or on live workers, or that are prose. */
    private static final Set<String> VOLATILE_FIELDS =
            Set.of("oldestWaitingMs", "workers", "next", "troubles", "explanation");

    @AutoClose
    private final LocalRedis redis = LocalRedis.builder().start();

    private Windlass windlass;
    private List<List<String>> commands;
    private JsonNode expected;

    @BeforeEach
    void restoreFixture() throws IOException {
        commands = Format1Dump.parseCommands(Files.readString(FIXTURE.resolve("redis.txt")));
        expected = Json.tree(Files.readString(FIXTURE.resolve("expected.json")));
        Format1Dump.restoreRedis(redis.url(), commands);
        windlass = Windlass.connect(redis.url(), o -> o.namespace(Format1Scenario.NAMESPACE));
    }

    @AfterEach
    void closeClient() {
        windlass.close();
    }

    @Test
    void readsEveryStoredValue() {
        assertThat(listJobs(JobFilter.ANY))
                .extracting(JobInfo::state)
                .containsAll(EnumSet.complementOf(EnumSet.of(JobState.SUSPENDED)));
        assertThat(listJobs(JobFilter.ANY))
                .hasSize(expected.at("/namespace/jobs").size());
        assertContainsFields(expected.get("namespace"), Format1Scenario.readNamespace(windlass));
    }

    @Test
    void readsStoredSeries() {
        moveWeeklyPointToCurrentStep();

        var points = windlass.series().chart("states", Window.WEEK).points().stream()
                .filter(point -> point.attempts() > 0)
                .toList();

        expected.get("series").forEach(point -> point.asObject().remove("at"));
        assertContainsFields(expected.get("series"), points);
    }

    @Test
    void treatsResendsWithStoredKeysAsDuplicates() {
        List<Enqueued> jobs = Format1Scenario.sendKeyedJobs(windlass);

        assertThat(jobs).allMatch(Enqueued::duplicate);
        assertContainsFields(
                expected.get("keyedJobIds"), jobs.stream().map(Enqueued::id).toList());
    }

    @Test
    void rejectsAStoredKeyWithAnotherPayload() {
        assertThatThrownBy(() -> windlass.enqueue(NewJob.of("keys", "other"), o -> o.idempotencyKey("key-0")))
                .isInstanceOf(KeyReusedException.class);
    }

    /** The observations include each handler's idempotency key, so this also covers the keys of stored event jobs. */
    @Test
    void runsEveryJobWithTheInputThatTheReleasedVersionGaveIt() throws Exception {
        var observations = Format1Scenario.runRemainingJobs(windlass, _ -> {});

        assertThat(observations).hasSize(expected.get("observations").size());
        assertContainsFields(expected.get("observations"), observations);
        assertThat(observations.values())
                .filteredOn(observation -> "user.deleted".equals(observation.eventType()))
                .extracting(Format1Scenario.Observation::idempotencyKey)
                .containsExactly("user-7");
        assertThat(observations.keySet())
                .allSatisfy(id -> assertThat(windlass.jobs().get(id).state()).isEqualTo(JobState.SUCCEEDED));
        assertThat(listJobs(JobFilter.ANY.state(JobState.DEAD)))
                .extracting(JobInfo::reason)
                .containsExactly("worker-lost");
    }

    @Test
    void startsStoredJobsInPriorityOrder() {
        assertThat(runSerially("priorities", 6)).containsExactly("10", "10", "0", "0", "-5", "-5");
    }

    @Test
    void startsPackedJobsInEnqueueOrder() {
        assertThat(runSerially("packs", 36).subList(0, 35))
                .isEqualTo(IntStream.range(0, 35).mapToObj(Integer::toString).toList());
    }

    @Test
    void appendsNewTicksToAStoredSchedule() {
        List<Tick> storedTicks = listTicks("frequent");

        windlass.schedules().resume("frequent");
        try (Scheduler _ = Scheduler.on(windlass).start()) {
            await().until(() -> listTicks("frequent").size() > storedTicks.size());
        }

        assertThat(listTicks("frequent")).containsAll(storedTicks);
    }

    @Test
    void keepsAnOperatorsSettingWhenTheStoredDeclarationIsRepeated() {
        try (Worker _ = Worker.on(windlass)
                .owner("billing")
                .handle(
                        "paused",
                        JsonText.class,
                        (_, _) -> {},
                        o -> o.settings(s -> s.maxAttempts(5).timeout(ofSeconds(45))))
                .start()) {
            await().until(() -> windlass.queues().get("paused").workers() > 0);
        }

        assertThat(windlass.queues().get("paused").settings().maxAttempts()).isEqualTo(7);
    }

    @Test
    void forwardsEachStoredOutboxRowOnce() throws Exception {
        TestPostgres database = restoreDatabase();
        List<String> jobIds = database.column("select job_id from windlass_outbox where refused is null");

        try (var _ = Outbox.of(windlass).startRelay(database.dataSource())) {
            await().until(() ->
                    database.column("select payload from windlass_outbox").equals(List.of("\"refused\"")));
        }

        assertThat(listJobs(JobFilter.ANY.queue("outbox")))
                .extracting(JobInfo::id)
                .containsExactlyInAnyOrderElementsOf(jobIds);
        assertThat(windlass.queues().get("outbox").counts().waiting()).isEqualTo(2);
        assertThat(listJobs(JobFilter.ANY.queue("outbox").state(JobState.SCHEDULED)))
                .singleElement()
                .extracting(JobInfo::priority, JobInfo::group, JobInfo::idempotencyKey)
                .containsExactly(2, "acme", "row-4");
    }

    @Test
    void skipsEffectsThatTheStoredInboxRecords() throws Exception {
        TestPostgres database = restoreDatabase();
        List<String> recordedIds = database.column("select job_id from windlass_inbox");
        Map<String, Boolean> appliedById = new ConcurrentHashMap<>();

        Format1Scenario.runRemainingJobs(
                windlass,
                builder -> builder.maxConcurrency(8).use((_, attempt, next) -> {
                    appliedById.put(attempt.jobId(), Inbox.of(windlass).once(database.dataSource(), attempt, _ -> {}));
                    next.run();
                }));

        assertThat(appliedById)
                .containsValues(true, false)
                .allSatisfy((id, applied) -> assertThat(applied).as(id).isEqualTo(!recordedIds.contains(id)));
    }

    private static TestPostgres restoreDatabase() throws Exception {
        TestPostgres database = new TestPostgres();
        database.execute(Files.readString(FIXTURE.resolve("postgres.sql")));
        Outbox.createTable(database.dataSource());
        Inbox.createTable(database.dataSource());
        return database;
    }

    /** A format 1 series is a ring indexed by step number, and each point ends with that number as a 32-bit integer. */
    private void moveWeeklyPointToCurrentStep() {
        String key = "shop:{states}:week";
        int step = (int) (Instant.now().toEpochMilli() / Window.WEEK.step().toMillis());
        byte[] point = commands.stream()
                .filter(command -> command.get(1).equals(key))
                .findFirst()
                .orElseThrow()
                .getLast()
                .getBytes(ISO_8859_1);
        ByteBuffer.wrap(point).putInt(point.length - Integer.BYTES, step);
        redis.command("DEL", key);
        Format1Dump.restoreRedis(
                redis.url(),
                List.of(List.of(
                        "HSET", key, Integer.toString(step % Window.WEEK.points()), new String(point, ISO_8859_1))));
    }

    private List<String> runSerially(String queue, int jobCount) {
        List<String> payloads = new CopyOnWriteArrayList<>();
        try (Worker _ = Worker.on(windlass)
                .handle(queue, JsonText.class, (payload, _) -> payloads.add(payload.toString()), o -> o.concurrency(1))
                .start()) {
            await().until(() -> payloads.size() == jobCount);
        }
        return payloads;
    }

    private List<JobInfo> listJobs(JobFilter filter) {
        return Format1Scenario.listJobs(windlass, filter);
    }

    private List<Tick> listTicks(String scheduleId) {
        return windlass.schedules().runs(scheduleId, 100, null).items();
    }

    /** Compares as JSON. Objects in {@code actual} may have additional fields, which later versions are free to add. */
    private static void assertContainsFields(JsonNode expected, Object actual) {
        assertThat(findDifferences("", expected, Json.tree(Json.text(actual)))).isEmpty();
    }

    private static Stream<String> findDifferences(String path, JsonNode expected, JsonNode actual) {
        if (expected.isObject() && actual.isObject()) {
            return expected.propertyNames().stream()
                    .filter(name -> !VOLATILE_FIELDS.contains(name))
                    .flatMap(name -> findDifferences(path + "/" + name, expected.get(name), actual.path(name)));
        }
        if (expected.isArray() && actual.isArray() && expected.size() == actual.size()) {
            return IntStream.range(0, expected.size())
                    .boxed()
                    .flatMap(index -> findDifferences(path + "/" + index, expected.get(index), actual.get(index)));
        }
        return expected.equals(actual)
                ? Stream.empty()
                : Stream.of("%s: expected %s, got %s".formatted(path, expected, actual));
    }
}

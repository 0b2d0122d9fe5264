package dev.windlass.schedule;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windlass.Windlass;
import dev.windlass.audit.Change;
import dev.windlass.cron.Cron;
import dev.windlass.error.ConflictException;
import dev.windlass.error.InvalidInputException;
import dev.windlass.error.NotFoundException;
import dev.windlass.error.PartialBatchException;
import dev.windlass.internal.json.Json;
import dev.windlass.internal.store.schedule.ScheduleDefinition;
import dev.windlass.internal.util.Futures;
import dev.windlass.job.Enqueued;
import dev.windlass.job.Job;
import dev.windlass.job.JobQueue;
import dev.windlass.job.NewJob;
import dev.windlass.job.Page;
import dev.windlass.queue.QueueSettings;
import dev.windlass.spi.worker.ClaimedJob;
import dev.windlass.testing.HandWorker;
import dev.windlass.testing.Namespace;
import java.net.URI;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SchedulesTest {
    @JobQueue("report")
    record Report(String kind) implements Job {}

    @RegisterExtension
    final Namespace namespace = new Namespace();

    private final Windlass windlass = namespace.connectOnClock();
    private final Schedules schedules = windlass.schedules();
    private final HandWorker worker = new HandWorker(windlass, "report");
    private final Instant start = namespace.clock().instant();

    private static Schedule daily(String id, int hour, String kind) {
        return Schedule.of(id, Cron.of("0 " + hour + " * * *"), new Report(kind));
    }

    private static Schedule body(String json) {
        return Schedule.read("nightly", json.getBytes(UTF_8));
    }

    @Test
    void aScheduleShowsWhenItFiresAndWhatHappensIfThingsGoWrong() {
        windlass.queues().update("report", QueueSettings.NONE.maxAttempts(3));
        windlass.schedule("nightly", Cron.of("0 3 * * *", ZoneId.of("Europe/Istanbul")), new Report("sales"));

        ScheduleInfo info = schedules.get("nightly");
        assertThat(info.nextRunAt()).isEqualTo("2030-01-02T00:00:00Z");
        assertThat(Json.text(info))
                .startsWith(
                        "{\"id\":\"nightly\",\"queue\":\"report\",\"payload\":{\"kind\":\"sales\"},\"cron\":\"0 3 * * *\"")
                .contains("\"overlap\":\"skip\"", "\"lastSuccessAt\":null", "2030-01-02T03:00:00+03:00");
        assertThat(info.explanation().when()).contains("03:00", "Europe/Istanbul");
        assertThat(info.explanation().ifFails()).contains("3 attempts");
        assertThat(schedules.scheduler().alive()).isFalse();
    }

    @Test
    void aBodyKeepsItsPayloadByteForByte() {
        String payload = "{\"b\": 1.50, \"a\": 123456789012345678901234567890, \"a\": []}";
        schedules.set(body("{\"queue\":\"report\",\"every\":\"1H\",\"overlap\":\"Wait\",\"payload\":" + payload + "}"));

        assertThat(windlass.jobs()
                        .get(schedules.trigger("nightly").id())
                        .payload()
                        .text())
                .isEqualTo(payload);
        assertThat(schedules.get("nightly").overlap()).isEqualTo(Overlap.WAIT);
    }

    @Test
    void badInputNamesTheField() {
        Map.of(
                        "{\"queue\":\"q\"}", "exactly one of cron, every and after",
                        "{\"queue\":\"q\",\"cron\":\"@daily\",\"every\":\"1h\"}", "exactly one of",
                        "{\"every\":\"1h\"}", "queue: is required",
                        "{\"queue\":\"q\",\"every\":10}", "every: expected a duration",
                        "{\"queue\":\"q\",\"after\":\"0s\"}", "after: expected at least 100ms",
                        "{\"queue\":\"q\",\"every\":\"1h\",\"overlop\":\"skip\"}", "overlap",
                        "{\"queue\":\"q\",\"cron\":\"61 * * * *\"}", "cron: ",
                        "{\"queue\":\"q\",\"cron\":\"@daily\",\"zone\":\"Mars\"}", "zone: ",
                        "{\"queue\":\"q\",\"every\":\"1h\",\"pingUrl\":\"http://x\"}", "pingUrl: can be set only",
                        "[]", "expected an object")
                .forEach((json, message) -> assertThatThrownBy(() -> body(json))
                        .isInstanceOf(InvalidInputException.class)
                        .hasMessageContaining(message));
    }

    @Test
    void aPingUrlIsNeitherStoredNorShown() {
        String json = "{\"queue\":\"report\",\"every\":\"1h\",\"pingUrl\":\"%s://127.0.0.1/s3cret\"}";
        Schedule schedule =
                Schedule.fromJson("nightly", Json.tree(json.formatted("https").getBytes(UTF_8)));
        schedules.apply(schedule, "shop");

        assertThat(schedule.pingUrl()).isEqualTo(URI.create("https://127.0.0.1/s3cret"));
        byte[] stored = ScheduleDefinition.of(
                        schedule, windlass.runtime().codec(), windlass.runtime().cipher())
                .pack();
        assertThat(schedule + new String(stored, ISO_8859_1) + windlass.audit().latest(5))
                .doesNotContain("s3cret");
        assertThatThrownBy(() -> Schedule.fromJson(
                        "nightly", Json.tree(json.formatted("ftp").getBytes(UTF_8))))
                .hasMessageStartingWith("pingUrl: ")
                .hasMessageNotContaining("s3cret");
    }

    @Test
    void aRestartUndoesNoEditPauseOrDeletion() {
        assertThat(schedules.declare(daily("nightly", 3, "sales"), "shop")).isTrue();
        schedules.set(daily("nightly", 4, "sales"));
        schedules.pause("nightly");

        assertThat(schedules.declare(daily("nightly", 3, "sales"), "shop")).isFalse();
        assertThat(schedules.declare(daily("nightly", 3, "stock"), "shop")).isTrue();
        ScheduleInfo info = schedules.get("nightly");
        assertThat(List.of(info.cron(), info.payload().text(), info.paused(), info.owner()))
                .containsExactly("0 4 * * *", "{\"kind\":\"stock\"}", true, "shop");

        schedules.delete("nightly");
        assertThat(schedules.declare(daily("nightly", 3, "stock"), "shop")).isFalse();
        assertThatThrownBy(() -> schedules.get("nightly")).isInstanceOf(NotFoundException.class);
        assertThat(schedules.queues()).isEmpty();
    }

    @Test
    void applyAlwaysTakesEffectAndSaysWhetherThatChangedAnything() {
        Schedule schedule = daily("nightly", 3, "sales");
        assertThat(schedules.apply(schedule, "shop")).isTrue();
        assertThat(schedules.wouldChange(schedule, "shop")).isFalse();
        assertThat(schedules.apply(schedule, "shop")).isFalse();
        schedules.delete("nightly");
        assertThat(schedules.wouldChange(schedule, "shop")).isTrue();
        assertThat(schedules.apply(schedule, "shop")).isTrue();

        assertThat(windlass.audit().latest(10))
                .extracting(Change::action)
                .containsExactly("schedule.set", "schedule.delete", "schedule.set");
    }

    @Test
    void theListIsPagedByIdAcrossQueues() {
        List<String> ids = IntStream.range(10, 35).mapToObj(n -> "s" + n).toList();
        ids.forEach(id -> schedules.set(Schedule.every(id, ofHours(1), NewJob.of("q" + id.charAt(2), 1))));

        Page<ScheduleInfo> first = schedules.list(20, null);
        Page<ScheduleInfo> second = schedules.list(20, first.next());
        assertThat(first.items()).extracting(ScheduleInfo::id).isEqualTo(ids.subList(0, 20));
        assertThat(second.items()).extracting(ScheduleInfo::id).isEqualTo(ids.subList(20, 25));
        assertThat(second.next()).isNull();
    }

    @Test
    void triggeredRunsLineUpAndTheirOutcomesAreRecorded() {
        schedules.set(daily("nightly", 3, "sales"));
        String first = schedules.trigger("nightly").id();
        schedules.trigger("nightly");

        List<ClaimedJob> running = worker.claim(10);
        assertThat(running).extracting(job -> job.id().toString()).containsExactly(first);
        worker.succeed(running);
        worker.giveUp(worker.claim(10), "no data");

        Page<Tick> newest = schedules.runs("nightly", 1, null);
        assertThat(newest.items()).extracting(Tick::outcome).containsExactly(Tick.Result.DEAD);
        assertThat(schedules.runs("nightly", 1, newest.next()).items())
                .containsExactly(new Tick(
                        start.atOffset(ZoneOffset.UTC),
                        Tick.Kind.TRIGGER,
                        Tick.Result.SUCCEEDED,
                        null,
                        "report",
                        first,
                        start,
                        0L));
        assertThat(schedules.get("nightly").lastSuccessAt()).isEqualTo(start);
    }

    @Test
    void aBackfillRunsThePastTicksOfItsRangeInOrder() {
        schedules.set(daily("nightly", 0, "sales").startWithin(ofMinutes(1)));

        assertThat(schedules.backfill("nightly", start.minus(ofDays(149)), start.plus(ofDays(9))))
                .hasSize(150);
        assertThat(worker.claim(10))
                .extracting(job -> job.options().origin().scheduledFor().toInstant())
                .containsExactly(start.minus(ofDays(149)));
        assertThat(schedules.runs("nightly", 1000, null).items()).hasSize(Schedules.TICKS_KEPT);
    }

    @Test
    void previewsABackfillWithoutWriting() {
        schedules.set(daily("nightly", 9, "sales").zone(ZoneId.of("Europe/Istanbul")));

        assertThat(schedules.previewBackfill("nightly", start.minus(ofDays(3)), start.plus(ofDays(9))))
                .isEqualTo(new BackfillPreview(
                        3,
                        "Europe/Istanbul",
                        OffsetDateTime.parse("2029-12-29T09:00+03:00"),
                        OffsetDateTime.parse("2029-12-31T09:00+03:00")));
        assertThat(windlass.queues().get("report").totals().enqueued()).isZero();
    }

    @Test
    void retriedTriggerReturnsTheFirstRun() {
        schedules.set(daily("nightly", 3, "sales"));
        Enqueued first = schedules.trigger("nightly", "form-1");
        worker.succeed(worker.claim(1));
        namespace.clock().advance(ofMinutes(1));

        assertThat(schedules.trigger("nightly", "form-1"))
                .extracting(Enqueued::id, Enqueued::duplicate)
                .containsExactly(first.id(), true);
        assertThat(windlass.audit().latest(10)).extracting(Change::action).containsOnlyOnce("schedule.trigger");
        assertThat(schedules.trigger("nightly", "form-2").duplicate()).isFalse();
    }

    @Test
    void retriedBackfillAddsOnlyTheMissingRuns() {
        schedules.set(daily("nightly", 0, "sales"));
        windlass.queues().update("report", QueueSettings.NONE.maxWaiting(120));
        Instant from = start.minus(ofDays(149));
        assertThatThrownBy(() -> schedules.backfill("nightly", from, start, "form-1"))
                .isInstanceOf(PartialBatchException.class);
        windlass.queues().update("report", QueueSettings.NONE.maxWaiting(150));

        assertThat(schedules.backfill("nightly", from, start, "form-1"))
                .hasSize(150)
                .filteredOn(Enqueued::duplicate)
                .hasSize(100);
        assertThat(windlass.queues().get("report").totals().enqueued()).isEqualTo(150);
    }

    @Test
    void conditionalChangesFailAfterAnotherEdit() {
        String version = schedules.create(daily("nightly", 3, "sales")).version();
        schedules.pause("nightly");
        schedules.set(daily("nightly", 4, "sales"), version);

        assertThatThrownBy(() -> schedules.set(daily("nightly", 5, "sales"), version))
                .isInstanceOf(ConflictException.class);
        assertThatThrownBy(() -> schedules.delete("nightly", version)).isInstanceOf(ConflictException.class);
        assertThatThrownBy(() -> schedules.create(daily("nightly", 5, "sales"))).isInstanceOf(ConflictException.class);
        assertThat(schedules.get("nightly").cron()).isEqualTo("0 4 * * *");
    }

    @Test
    void conditionalSetDoesNotReviveADeletedSchedule() {
        String version = schedules.set(daily("nightly", 3, "sales")).version();
        schedules.delete("nightly", version);

        assertThatThrownBy(() -> schedules.set(daily("nightly", 4, "sales"), version))
                .isInstanceOf(ConflictException.class);
        assertThat(schedules.stream()).isEmpty();
    }

    @Test
    void oneOfSeveralConcurrentConditionalSetsApplies() {
        String version = schedules.set(daily("nightly", 0, "sales")).version();

        List<Integer> appliedHours = IntStream.rangeClosed(1, 8)
                .boxed()
                .gather(Gatherers.mapConcurrent(8, hour -> {
                    try {
                        schedules.set(daily("nightly", hour, "sales"), version);
                        return Stream.of(hour);
                    } catch (ConflictException e) {
                        return Stream.<Integer>empty();
                    }
                }))
                .flatMap(hours -> hours)
                .toList();

        assertThat(appliedHours).hasSize(1);
        assertThat(schedules.get("nightly").cron()).isEqualTo("0 " + appliedHours.getFirst() + " * * *");
    }

    @Test
    void aBackfillPastTheLimitWritesNothing() {
        schedules.set(Schedule.every("often", ofSeconds(1), new Report("sales")));

        assertThatThrownBy(() -> schedules.backfill("often", Instant.EPOCH, start))
                .hasMessageContaining("10000 ticks");
        assertThat(windlass.queues().get("report").totals().enqueued()).isZero();
    }

    @Test
    void editorsRacingOverOneScheduleLeaveItInOneQueue() {
        List<CompletableFuture<Void>> editors = IntStream.range(0, 4)
                .mapToObj(editor -> CompletableFuture.runAsync(
                        () -> IntStream.range(0, 15)
                                .forEach(n -> schedules.set(
                                        Schedule.every("moving", ofHours(1), NewJob.of("q" + (n + editor) % 3, n)))),
                        task -> new Thread(task).start()))
                .toList();
        Futures.join(Futures.all(editors));

        namespace.clock().advance(ofHours(2));
        String queue = schedules.get("moving").queue();
        assertThat(schedules.queues()).containsExactly(queue);
        assertThat(Stream.of("q0", "q1", "q2").flatMap(name -> schedules.troubles(name).stream()))
                .extracting(Trouble::queue)
                .containsExactly(queue);
    }
}

package dev.windlass.check;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.windlass.Windlass;
import dev.windlass.check.Finding.Kind;
import dev.windlass.internal.client.RedisClientRuntime;
import dev.windlass.internal.store.namespace.WorkerRegistry;
import dev.windlass.internal.store.queue.SeriesWriter;
import dev.windlass.job.Bulk;
import dev.windlass.job.JobFilter;
import dev.windlass.job.NewJob;
import dev.windlass.localredis.LocalRedis;
import dev.windlass.queue.WorkerInfo;
import dev.windlass.retry.Failure;
import dev.windlass.retry.RetryDecision;
import dev.windlass.schedule.Schedule;
import dev.windlass.testing.HandWorker;
import dev.windlass.testing.Namespace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class CheckupTest {
    @RegisterExtension
    final Namespace namespace = new Namespace();

    private final Windlass windlass = namespace.connectOnClock();

    private List<Finding> findings() {
        return windlass.checks().findings().stream()
                .filter(finding -> !finding.subject().startsWith("Redis at"))
                .toList();
    }

    private void kill(String queue, String error, int jobs) {
        windlass.enqueueAll(Collections.nCopies(jobs, NewJob.of(queue, 1)));
        HandWorker worker = new HandWorker(windlass, queue);
        worker.giveUp(worker.claim(jobs), error);
    }

    private void beat(String queue, List<String> stuck) {
        Instant now = namespace.clock().instant();
        List<WorkerInfo.Load> loads = List.of(new WorkerInfo.Load(queue, 1, 0));
        new WorkerRegistry(RedisClientRuntime.of(windlass.runtime()).redis())
                .recordHeartbeat(new WorkerInfo("w1", "host", 1, now, now, false, 0, 0, loads, stuck), ofSeconds(10));
    }

    @Test
    void aHealthySystemHasOnlyTheNoticeOfWhatRedisCanLose() {
        windlass.enqueue(NewJob.of("mail", 1));
        beat("mail", List.of());

        assertThat(windlass.checks().findings())
                .extracting(Finding::kind, Finding::needsAction)
                .containsOnly(tuple(Kind.REDIS_DURABILITY, false));
    }

    @Test
    void deadJobsAreOneFindingForEachCauseWhoseIdOutlastsItsCount() {
        kill("mail", "no user 17", 2);
        String id = findings().get(0).id();
        kill("mail", "no user 18", 3);
        kill("mail", "refused", 1);

        assertThat(findings())
                .extracting(Finding::problem)
                .containsExactly("5 jobs died of: no user #", "1 job died of: refused");
        assertThat(findings().get(0).id()).isEqualTo(id);
        assertThat(windlass.checks().findings(windlass.queues().list()))
                .isEqualTo(windlass.checks().findings());

        windlass.dlq().delete(JobFilter.ALL, Bulk.NOW);
        assertThat(findings()).isEmpty();
    }

    @Test
    void causesBeyondTheListedOnesAreSummedUpAndNotTakenForMended() {
        kill("mail", "rare", 1);
        String rare = findings().get(0).id();
        for (char letter = 'a'; letter <= 'k'; letter++) {
            kill("mail", "error " + letter, 2);
        }

        List<Finding> findings = findings();
        assertThat(findings).hasSize(11).extracting(Finding::id).doesNotContain(rare);
        assertThat(findings.get(10).problem()).isEqualTo("3 more jobs died of 2 other causes.");
        assertThat(findings.get(10).hides(rare)).isTrue();
        assertThat(findings.get(10).hides(rare.replace("mail", "mail2"))).isFalse();
    }

    @Test
    void aBacklogNeedsAWorkerAndAPauseBecomesAWarningWhenItLasts() {
        windlass.enqueue(NewJob.of("mail", 1));
        assertThat(findings()).extracting(Finding::id).containsExactly("no-worker:mail");

        windlass.queues().pause("mail");
        assertThat(findings())
                .extracting(Finding::id, Finding::severity)
                .containsExactly(tuple("paused-backlog:mail", Severity.NOTICE));

        namespace.clock().advance(ofHours(1));
        assertThat(findings())
                .extracting(Finding::severity, Finding::problem)
                .containsExactly(tuple(Severity.WARNING, "It is paused with 1 job waiting, the oldest for 1h."));
    }

    @Test
    void reportsABacklogThatKeepsAgeingDespiteAWorker() {
        windlass.enqueue(NewJob.of("mail", 1));
        namespace.clock().advance(ofMinutes(9));
        beat("mail", List.of());
        assertThat(findings()).isEmpty();

        namespace.clock().advance(ofMinutes(1));
        beat("mail", List.of());
        assertThat(findings())
                .extracting(Finding::id, Finding::severity)
                .containsExactly(tuple("backlog-ageing:mail", Severity.WARNING));
    }

    @Test
    void reportsAHighFailureRateUntilTheFailuresStop() {
        SeriesWriter series =
                new SeriesWriter(RedisClientRuntime.of(windlass.runtime()).redis());
        HandWorker worker = new HandWorker(windlass, "mail");
        for (int minute = 0; minute < 5; minute++) {
            namespace.clock().advance(ofMinutes(1));
            windlass.enqueue(NewJob.of("mail", 1));
            worker.fail(worker.claim(1), "timeout");
            series.getCounters("mail").add(new RetryDecision.Retry(ofSeconds(1), Failure.of("timeout")), 0, 0);
            series.flush().join();
        }
        assertThat(findings())
                .filteredOn(finding -> finding.kind() == Kind.HIGH_FAILURE_RATE)
                .extracting(Finding::problem)
                .containsExactly("5 of its 5 attempts in the last 5 minutes failed.");

        namespace.clock().advance(ofMinutes(5));
        assertThat(findings()).extracting(Finding::kind).doesNotContain(Kind.HIGH_FAILURE_RATE);
    }

    @Test
    void reportsARedisThatRejectsWritesForLackOfReplicas() {
        LocalRedis redis = namespace.closeLater(LocalRedis.builder().start());
        redis.command("CONFIG", "SET", "min-replicas-to-write", "1");

        assertThat(namespace.connect(redis.url(), options -> options).checks().findings())
                .filteredOn(Finding::affectsEveryQueue)
                .extracting(Finding::kind)
                .containsExactly(Kind.REDIS_REPLICAS);
    }

    @Test
    void reportsEvictionsAfterThePolicyIsCorrected() {
        LocalRedis redis = namespace.closeLater(LocalRedis.builder().start());
        redis.command("SET", "evictable", "1");
        redis.command("CONFIG", "SET", "maxmemory", "1", "maxmemory-policy", "allkeys-lru");
        await().until(() -> redis.command("DBSIZE").toString().contains("0"));
        redis.command("CONFIG", "SET", "maxmemory", "0", "maxmemory-policy", "noeviction");

        assertThat(namespace.connect(redis.url(), options -> options).checks().findings())
                .filteredOn(Finding::affectsEveryQueue)
                .extracting(Finding::kind)
                .containsExactly(Kind.REDIS_EVICTIONS);
    }

    @Test
    void aStuckAttemptNamesItsJobAndWorker() {
        String job = windlass.enqueue(NewJob.of("mail", 1)).id();
        beat("mail", List.of(job));

        assertThat(findings())
                .extracting(Finding::id, Finding::problem)
                .containsExactly(tuple("stuck-attempt:mail", "1 attempt ignored a stop: " + job + " on worker w1."));
    }

    @Test
    void schedulesThatNobodyFiresAreFoundAndAQueueListsOnlySomeOfThem() {
        for (int i = 0; i < 12; i++) {
            windlass.schedules().set(Schedule.every("s" + i, ofMinutes(1), NewJob.of("report", i)));
        }
        assertThat(findings()).extracting(Finding::kind).containsExactly(Kind.NO_SCHEDULER);

        namespace.clock().advance(ofMinutes(2));
        List<Finding> findings = findings();
        assertThat(findings)
                .hasSize(12)
                .filteredOn(finding -> finding.kind() == Kind.TICK_OVERDUE)
                .hasSize(10);
        assertThat(findings.get(11).hides("schedule:report:s9:tick-overdue")).isTrue();
    }

    @Test
    void aRedisThatEvictsIsFullCannotSaveOrIsGoneIsAFinding(@TempDir Path temp) throws Exception {
        Path data = Files.createDirectory(temp.resolve("data"));
        LocalRedis redis =
                namespace.closeLater(LocalRedis.builder().directory(data).start());
        Checkup checks = namespace
                .connect(redis.url(), options -> options.minReplicas(1))
                .checks();
        Supplier<List<Kind>> kinds = () -> checks.findings().stream()
                .filter(Finding::needsAction)
                .map(Finding::kind)
                .toList();
        assertThat(kinds.get()).containsExactly(Kind.REDIS_REPLICAS);

        redis.command("CONFIG", "SET", "maxmemory", "100000", "maxmemory-policy", "allkeys-lru");
        assertThat(kinds.get()).contains(Kind.REDIS_UNFIT, Kind.REDIS_FULL);

        Files.createDirectories(data.resolve("dump.rdb/in-the-way"));
        redis.command("CONFIG", "SET", "maxmemory", "0", "save", "3600 1");
        redis.command("BGSAVE");
        await().atMost(ofSeconds(60)).until(() -> kinds.get().contains(Kind.REDIS_PERSISTENCE));

        redis.kill();
        Windlass impatient = namespace.connect(redis.url(), options -> options.timeout(ofMillis(100)));
        assertThat(impatient.checks().findings()).extracting(Finding::kind).containsExactly(Kind.REDIS_UNREACHABLE);
    }
}

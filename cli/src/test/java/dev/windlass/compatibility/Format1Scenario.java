package dev.windlass.compatibility;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofSeconds;

import dev.windlass.Windlass;
import dev.windlass.job.Enqueued;
import dev.windlass.job.JobFilter;
import dev.windlass.job.JobInfo;
import dev.windlass.job.JobState;
import dev.windlass.job.NewJob;
import dev.windlass.json.JsonText;
import dev.windlass.retry.Backoff;
import dev.windlass.schedule.ScheduleInfo;
import dev.windlass.worker.Worker;
import dev.windlass.worker.WorkerBuilder;
import dev.windlass.worker.handler.Attempt;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Operations that run on both versions: the generator runs them on the released jar to record the expected values, and
 * the tests run them on the current code. This file must therefore compile against both.
 */
final class Format1Scenario {
    static final String NAMESPACE = "shop";

    /** Keeps keys, history and delays from expiring, whenever the fixture is loaded. */
    static final Duration CENTURY = ofDays(36_000);

    enum Currency {
        EUR;

        @Override
        public String toString() {
            return "€";
        }
    }

    record Invoice(long number, BigDecimal total, Currency currency, Instant dueAt, Optional<String> memo) {}

    record Labels(Set<String> tags, Map<String, Integer> counts) {}

    /** Its fields are not in alphabetical order, which Jackson 3 would apply by default. */
    static final class Address {
        public String street = "Straße 1";
        public String city = "Köln";
    }

    /** What a handler observed. */
    record Observation(
            String payload,
            String idempotencyKey,
            int attemptNumber,
            String group,
            String eventType,
            String scheduledFor,
            String stepValue,
            long checkpoint) {}

    private Format1Scenario() {}

    /** Enqueues and publishes the jobs that have an idempotency key or a unique key. */
    static List<Enqueued> sendKeyedJobs(Windlass windlass) {
        Map<String, Integer> counts = new LinkedHashMap<>();
        List.of("pear", "apple", "fig").forEach(name -> counts.put(name, name.length()));
        List<Object> payloads = List.of(
                new Invoice(7, new BigDecimal("19.90"), Currency.EUR, Instant.ofEpochMilli(1_500), Optional.empty()),
                new Labels(new LinkedHashSet<>(counts.keySet()), counts),
                counts,
                new Address(),
                JsonText.parse("{ \"z\": 1.50, \"a\": [\"\\u00e9\", null] }"),
                "text 🎉");
        List<Enqueued> jobs = new ArrayList<>();
        for (Object payload : payloads) {
            jobs.add(windlass.enqueue(NewJob.of("keys", payload), o -> o.idempotencyKey("key-" + jobs.size())));
        }
        jobs.add(windlass.enqueue(
                NewJob.of("keys", "all options"),
                o -> o.idempotencyKey("options")
                        .delay(CENTURY)
                        .priority(3)
                        .group("acme")
                        .expiresIn(ofDays(1))
                        .maxAttempts(4)
                        .backoff(Backoff.of(ofSeconds(5), ofSeconds(50)))
                        .timeout(ofSeconds(90))));
        jobs.add(windlass.enqueue(NewJob.of("keys", "unique"), o -> o.uniqueKey("account-1")));
        jobs.addAll(windlass.publish("user.created", Map.of("userId", 7), o -> o.idempotencyKey("user-7")));
        jobs.addAll(windlass.publish("user.deleted", Map.of("userId", 7), o -> o.idempotencyKey("user-7")));
        return jobs;
    }

    /** Reads the whole namespace through the public API. */
    static Map<String, Object> readNamespace(Windlass windlass) {
        List<ScheduleInfo> schedules = windlass.schedules().stream().toList();
        return new TreeMap<>(Map.of(
                "jobs",
                        indexBy(
                                listJobs(windlass, JobFilter.ANY),
                                JobInfo::id,
                                job -> windlass.jobs().get(job.id())),
                "queues", windlass.queues().list(),
                "causes", windlass.dlq().summary(JobFilter.ANY),
                "subscriptions", windlass.subscriptions().list(),
                "schedules", indexBy(schedules, ScheduleInfo::id, schedule -> schedule),
                "runs",
                        indexBy(
                                schedules,
                                ScheduleInfo::id,
                                schedule -> windlass.schedules()
                                        .runs(schedule.id(), 100, null)
                                        .items()),
                "audit", windlass.audit().latest(100)));
    }

    /** Makes every unfinished or dead job runnable, runs it, and returns the observations by job id. */
    static Map<String, Observation> runRemainingJobs(Windlass windlass, Consumer<WorkerBuilder> customizer)
            throws InterruptedException {
        // A successor of a unique key cannot be run early: it starts when its predecessor ends.
        listJobs(windlass, JobFilter.ANY).stream()
                .filter(job -> job.uniqueKey() == null)
                .filter(job -> job.state() == JobState.SCHEDULED || job.state() == JobState.RETRYING)
                .filter(job -> job.runAt().isAfter(Instant.now()))
                .forEach(job -> windlass.jobs().runNow(job.id()));
        listJobs(windlass, JobFilter.ANY.state(JobState.DEAD))
                .forEach(job -> windlass.dlq().replay(job.id()));
        windlass.queues().resume("paused");
        List<JobInfo> jobs = listJobs(windlass, JobFilter.ANY);

        Map<String, Observation> observations = new ConcurrentSkipListMap<>();
        WorkerBuilder builder = Worker.on(windlass).lease(ofSeconds(5));
        customizer.accept(builder);
        for (String queue : windlass.queues().names()) {
            builder.handle(
                    queue,
                    JsonText.class,
                    (payload, attempt) -> observations.put(attempt.jobId(), observeAttempt(payload, attempt)));
        }
        try (Worker _ = builder.start()) {
            for (JobInfo job : jobs) {
                if (windlass.jobs().await(job.id(), ofSeconds(30)).isEmpty()) {
                    throw new AssertionError("job did not end within 30 s: " + job);
                }
            }
        }
        return observations;
    }

    static List<JobInfo> listJobs(Windlass windlass, JobFilter filter) {
        return windlass.jobs().stream(filter).toList();
    }

    private static Observation observeAttempt(JsonText payload, Attempt attempt) throws Exception {
        return new Observation(
                payload.toString(),
                attempt.idempotencyKey(),
                attempt.number(),
                attempt.group().orElse(null),
                attempt.origin().eventType(),
                attempt.scheduledFor().map(Object::toString).orElse(null),
                attempt.step("charge", String.class, () -> "executed now"),
                attempt.lastCheckpoint(Long.class).orElse(0L));
    }

    private static <T> Map<String, Object> indexBy(List<T> items, Function<T, String> key, Function<T, Object> value) {
        return new TreeMap<>(items.stream().collect(Collectors.toMap(key, value)));
    }
}

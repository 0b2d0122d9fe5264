package dev.windlass.worker;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.internal.redis.RedisKeys;
import dev.windlass.job.JobState;
import dev.windlass.job.NewJob;
import dev.windlass.localredis.LocalRedis;
import dev.windlass.queue.QueueSettings;
import dev.windlass.queue.Rate;
import dev.windlass.spi.worker.WorkerStore;
import dev.windlass.testing.RawQueue;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** What a worker costs Redis when it has nothing to do. A slow machine only lowers these rates. */
class IdleTest extends Rig {
    private final LocalRedis redis = ownRedis();

    private long calls(String command) {
        Matcher stat =
                Pattern.compile("cmdstat_" + command + ":calls=(\\d+)").matcher(redis.command("INFO", "commandstats"));
        return stat.find() ? Long.parseLong(stat.group(1)) : 0;
    }

    /** Passes once a whole window has gone by with at most this many scripts a second. */
    private void awaitRateOfAtMost(int perSecond) {
        AtomicLong before = new AtomicLong(calls("evalsha"));
        awaitWithTimeout()
                .pollDelay(ofSeconds(2))
                .pollInterval(ofSeconds(2))
                .until(
                        () -> {
                            long now = calls("evalsha");
                            return now - before.getAndSet(now);
                        },
                        scripts -> scripts <= 2L * perSecond);
    }

    @Test
    void fiveHundredIdleQueuesCostAFewCallsASecondAndEachStillWakes() {
        WorkerBuilder worker = Worker.on(windlass);
        upTo(500).forEach(n -> worker.handle("q" + n, Mail.class, (job, attempt) -> {}));
        start(worker);
        awaitWithTimeout()
                .until(() -> RawQueue.read(windlass, "q499").members("idle").size() > 0);

        awaitRateOfAtMost(4);

        // The slow poll would take four minutes to come this far.
        assertThat(ended(windlass.enqueue(NewJob.of("q499", new Mail(1))).id()).state())
                .isEqualTo(JobState.SUCCEEDED);
        assertThat(ended(windlass.enqueue(NewJob.of("q498", new Mail(1)), o -> o.delay(ofMillis(100)))
                                .id())
                        .state())
                .isEqualTo(JobState.SUCCEEDED);
    }

    @Test
    void oneNewJobWakesOneWorker() {
        upTo(5).forEach(n -> start((job, attempt) -> {}));
        awaitWithTimeout()
                .until(() -> redis.command("PUBSUB", "CHANNELS", "*:worker:*")
                                        .lines()
                                        .filter(channel -> !channel.contains(WorkerStore.NEW_QUEUE_CHANNEL))
                                        .count()
                                == 5
                        && redis.command("ZCARD", RedisKeys.key(namespace.name(), "mail", "idle"))
                                .equals("5"));
        long before = calls("publish");

        enqueue();

        awaitSuccesses(1);
        assertThat(calls("publish") - before).isOne();
    }

    @Test
    void aWorkerThatLimitsHoldBackDoesNotPoll() {
        CountDownLatch gate = new CountDownLatch(1);
        Rate hourly = new Rate(1, ofHours(1));
        Map<String, QueueSettings> limits = Map.of(
                "running", QueueSettings.NONE.maxRunning(1),
                "rate", QueueSettings.NONE.rateLimit(hourly),
                "group-running", QueueSettings.NONE.groupMaxRunning(1),
                "group-rate", QueueSettings.NONE.groupRateLimit(hourly),
                "paused", QueueSettings.NONE);
        WorkerBuilder builder = Worker.on(windlass).lease(ofMinutes(1));
        limits.forEach((queue, limit) -> {
            enqueue(20, n -> NewJob.of(queue, n).with(o -> o.group("g")));
            builder.handle(queue, Integer.class, (job, attempt) -> gate.await(), o -> o.settings(s -> limit));
        });
        windlass.queues().pause("paused");
        Worker worker = start(builder);
        awaitWithTimeout().until(() -> worker.info().running() == 4);

        awaitRateOfAtMost(4);

        gate.countDown();
        windlass.queues().resume("paused");
        for (String queue : List.of("running", "group-running", "paused")) {
            awaitWithTimeout().until(() -> windlass.queues().get(queue).totals().succeeded() == 20);
        }
    }

    @Test
    void twentyThousandJobsThatFallDueOrLoseTheirWorkerAtOnceAllRunAndThenItIsQuiet() {
        enqueue(20_000, Mail::new);
        claimAndVanish("mail", ofSeconds(1));
        Instant due = windlass.runtime().now().plusSeconds(2);
        enqueue(20_000, n -> new Mail(20_000 + n).with(o -> o.runAt(due)));
        Set<Integer> seen = ConcurrentHashMap.newKeySet();

        start((job, attempt) -> seen.add(job.n()));

        awaitSuccesses(40_000);
        assertThat(seen.size()).isEqualTo(40_000);
        awaitRateOfAtMost(3);
        assertThat(RawQueue.read(windlass, "mail").leftovers())
                .doesNotContain("leases", "running", "waiting", "scheduled");
    }
}

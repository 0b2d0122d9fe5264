package dev.windlass.worker;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.Windlass;
import dev.windlass.error.NotFoundException;
import dev.windlass.internal.redis.RedisKeys;
import dev.windlass.job.JobState;
import dev.windlass.job.NewJob;
import dev.windlass.localredis.FaultyProxy;
import dev.windlass.localredis.LocalRedis;
import dev.windlass.localredis.LocalSentinel;
import dev.windlass.queue.QueueInfo;
import dev.windlass.retry.Backoff;
import dev.windlass.testing.RawQueue;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RedisFaultTest extends Rig {
    private final AtomicInteger runs = new AtomicInteger();

    private FaultyProxy proxy() {
        return namespace.closeLater(new FaultyProxy(ownRedis()));
    }

    private WorkerBuilder through(FaultyProxy proxy) {
        return Worker.on(namespace.connect(proxy.url(), options -> options));
    }

    /** A client that gives up on a call soon, so that the worker has to send it again itself. */
    private WorkerBuilder withShortTimeout(String url) {
        return Worker.on(namespace.connect(url, options -> options.timeout(ofSeconds(2))));
    }

    @Test
    void aConnectionThatDropsJustAsAHandlerThrowsCostsOneRetry() {
        FaultyProxy proxy = proxy();
        start(through(proxy).handle(Mail.class, (job, attempt) -> {
            if (runs.incrementAndGet() == 1) {
                proxy.resetConnections();
                throw new IOException("boom");
            }
        }));

        assertThat(outcomes(ended(enqueue(o -> o.backoff(AT_ONCE))))).containsExactly("failed", "succeeded");
        assertThat(runs).hasValue(2);
    }

    @Test
    void lostRepliesToAnEnqueueAClaimAStepAFailureAndASuccessChangeNothing() {
        FaultyProxy proxy = proxy();
        List<CompletableFuture<Void>> drops = Stream.of(
                        "{\"n\":77}", "leaseMillis", "the-step", "the-error", "the-result")
                .map(proxy::dropNextReplyTo)
                .toList();
        Windlass client = namespace.connect(proxy.url(), options -> options);
        String id = client.enqueue(new Mail(77), o -> o.backoff(AT_ONCE)).id();

        Worker worker = start(Worker.on(client).handle(Mail.class, (job, attempt) -> {
            attempt.step("the-step", () -> {});
            if (runs.incrementAndGet() == 1) {
                throw new IOException("the-error");
            }
            attempt.result("the-result");
        }));

        assertThat(outcomes(ended(id))).containsExactly("failed", "succeeded");
        awaitWithTimeout().until(() -> drops.stream().allMatch(CompletableFuture::isDone));
        worker.close();
        assertThat(runs).hasValue(2);
        assertThat(mail().totals()).isEqualTo(new QueueInfo.Totals(1, 1, 1, 0, 0));
        assertThat(RawQueue.read(windlass, "mail").leftovers()).doesNotContain("leases", "running");
    }

    @Test
    void aClaimWhoseReplyIsLostForLongerThanItsReceiptIsKeptStrandsNothing() {
        LocalRedis redis = ownRedis();
        FaultyProxy proxy = namespace.closeLater(new FaultyProxy(redis));
        Worker worker = start(withShortTimeout(proxy.url())
                .lease(ofMinutes(5))
                .handle(Mail.class, (job, attempt) -> runs.incrementAndGet()));
        awaitWithTimeout()
                .until(() -> RawQueue.read(windlass, "mail").members("idle").size() > 0);
        // The reply is on its way back through the proxy when the network goes.
        proxy.delay(ofMillis(400));
        String id = enqueue(o -> o.maxAttempts(1));
        awaitWithTimeout().until(() -> job(id).state() != JobState.WAITING);
        proxy.refuse(true);
        proxy.resetConnections();
        proxy.delay(Duration.ZERO);
        // The worker gives up on the call at its deadline, which is also when the cached response expires.
        awaitWithTimeout().until(() -> !worker.health().ready());
        assertThat(redis.command("DEL", RedisKeys.key(namespace.name(), RedisKeys.SHARED, "receipts")))
                .isEqualTo("1");

        proxy.refuse(false);

        assertThat(outcomes(ended(id))).containsExactly("succeeded");
        assertThat(runs).hasValue(1);
        awaitWithTimeout().until(() -> worker.health().ready());
    }

    @Test
    void aJobWithOneAttemptDoesNotRunAgainWhenAFailoverForgetsItsSuccess() {
        LocalRedis redis = ownRedis();
        String eachKey = "for _, key in ipairs(redis.call('KEYS', ARGV[1])) do redis.call(%s) end ";
        Worker worker = start((job, attempt) -> {
            runs.incrementAndGet();
            redis.command("EVAL", eachKey.formatted("'COPY', key, 'replica:' .. key"), "0", "*{mail}*");
        });
        String id = enqueue(o -> o.maxAttempts(1));
        assertThat(ended(id).state()).isEqualTo(JobState.SUCCEEDED);

        // This leaves what a replica would have that confirmed the claim and heard nothing more.
        redis.command(
                "EVAL",
                eachKey.formatted("'DEL', key") + "ARGV[1] = 'replica:*' "
                        + eachKey.formatted("'RENAME', key, string.sub(key, 9)"),
                "0",
                namespace.name() + ":{mail}*");
        worker.poll();

        assertThat(outcomes(ended(id))).containsExactly("worker-lost");
        assertThat(job(id).state()).isEqualTo(JobState.DEAD);
        assertThat(runs).hasValue(1);
    }

    @Test
    void aDelayAndABackoffFarLongerThanTheLeaseGiveOneRunEachAndNeverEarly() {
        windlass = namespace.connectOnClock();
        Worker worker = start((job, attempt) -> {
            if (runs.incrementAndGet() == 1) {
                throw new IOException("once");
            }
        });
        String id = enqueue(o -> o.delay(ofDays(30)).backoff(Backoff.of(ofDays(30))));

        for (JobState waitsAs : List.of(JobState.SCHEDULED, JobState.RETRYING)) {
            awaitWithTimeout().until(() -> job(id).state() == waitsAs);
            namespace.clock().advance(ofDays(30).minusMillis(1));
            worker.poll();
            awaitWithTimeout().during(ofMillis(200)).until(() -> job(id).state() == waitsAs);
            namespace.clock().advance(ofMillis(1));
            worker.poll();
        }

        assertThat(outcomes(ended(id))).containsExactly("failed", "succeeded");
        assertThat(runs).hasValue(2);
    }

    @Test
    void aWorkerWhoseSlotsAndLoopComputeForFiveLeasesKeepsItsJobs() throws Exception {
        Duration lease = ofSeconds(3);
        CountDownLatch blocking = new CountDownLatch(1);
        CountDownLatch onLoop = new CountDownLatch(1);
        Consumer<CountDownLatch> compute = begun -> {
            runs.incrementAndGet();
            begun.countDown();
            long end = System.nanoTime() + lease.multipliedBy(5).toNanos();
            while (System.nanoTime() - end < 0) {
                // To the worker this is computing, and it leaves the processor to the other tests.
                LockSupport.parkNanos(1_000_000);
            }
        };
        start(Worker.on(windlass)
                .lease(lease)
                .maxConcurrency(1)
                .handle(Mail.class, (job, attempt) -> compute.accept(blocking))
                .handleOnLoop(
                        "loop",
                        Mail.class,
                        (job, attempt) -> {
                            compute.accept(onLoop);
                            return CompletableFuture.completedFuture(null);
                        },
                        o -> o));
        String first = enqueue();
        awaitLatch(blocking);
        String second = windlass.enqueue(NewJob.of("loop", new Mail(1))).id();
        awaitLatch(onLoop);

        start(Worker.on(windlass)
                .handle(Mail.class, (job, attempt) -> runs.incrementAndGet())
                .handle("loop", Mail.class, (job, attempt) -> runs.incrementAndGet()));

        assertThat(outcomes(ended(first))).containsExactly("succeeded");
        assertThat(outcomes(ended(second))).containsExactly("succeeded");
        assertThat(runs).hasValue(2);
    }

    @Test
    void aWorkerThatIsCutOffStopsItsHandlerAndWhatThatSavesLateIsRefused() throws Exception {
        FaultyProxy proxy = proxy();
        CountDownLatch started = new CountDownLatch(1);
        CountDownLatch stopped = new CountDownLatch(1);
        CompletableFuture<Void> reconnected = new CompletableFuture<>();
        Worker cutOff = start(through(proxy).lease(ofSeconds(3)).handle(Mail.class, (job, attempt) -> {
            attempt.onStop(stopped::countDown);
            attempt.step("stale", () -> {
                started.countDown();
                reconnected.join();
                attempt.log("stale");
                attempt.progress("stale");
            });
        }));
        String id = enqueue();
        awaitLatch(started);

        proxy.refuse(true);
        proxy.resetConnections();
        awaitLatch(stopped);
        CountDownLatch finish = new CountDownLatch(1);
        start((job, attempt) -> finish.await());
        awaitWithTimeout().until(() -> outcomes(job(id)), List.of("worker-lost", "running")::equals);
        proxy.refuse(false);
        reconnected.complete(null);
        cutOff.close();
        finish.countDown();

        assertThat(outcomes(ended(id))).containsExactly("worker-lost", "succeeded");
        assertThat(job(id).steps()).isEmpty();
        assertThat(job(id).log()).isEmpty();
        assertThat(job(id).progress()).isNull();
    }

    @Test
    void anOutageLongerThanTheLeaseUsesNoAttemptAndWorkResumesByItself() throws Exception {
        LocalRedis redis = ownRedis(LocalRedis.builder().durable());
        CountDownLatch started = new CountDownLatch(1);
        Worker worker = start(withShortTimeout(redis.url()).lease(ofSeconds(3)).handle(Mail.class, (job, attempt) -> {
            attempt.result(attempt.number());
            if (runs.incrementAndGet() == 1) {
                started.countDown();
                hang();
            }
        }));
        String id = enqueue();
        awaitLatch(started);

        redis.kill();
        awaitWithTimeout()
                .until(() -> worker.info().running() == 0 && !worker.health().ready());
        assertThat(worker.health().live()).isTrue();
        redis.restart();

        assertThat(outcomes(ended(id))).containsExactly("interrupted", "succeeded");
        assertThat(job(id).result()).hasToString("1");
        awaitWithTimeout().until(() -> worker.health().ready());
    }

    @Test
    void aWorkerThatStartsBeforeRedisDeclaresItsSettingsBeforeItsFirstJob() {
        FaultyProxy proxy = proxy();
        String id = enqueue();
        proxy.refuse(true);
        Worker worker = start(withShortTimeout(proxy.url())
                .handle(
                        Mail.class,
                        (job, attempt) -> attempt.result(attempt.maxAttempts()),
                        o -> o.settings(s -> s.maxAttempts(3))));
        assertThat(worker.health().ready()).isFalse();
        worker.poll();

        proxy.refuse(false);

        assertThat(ended(id).result()).hasToString("3");
    }

    @Test
    void aWorkerDeclaresItselfAgainToARedisThatHasLostItsData() {
        LocalRedis redis = ownRedis();
        start(Worker.on(windlass)
                .lease(ofSeconds(2))
                .subscribe("signed-up", "mail")
                .handle(Mail.class, (job, attempt) -> {}, o -> o.settings(s -> s.maxAttempts(3))));
        ended(enqueue());

        redis.restart();

        awaitWithTimeout()
                .ignoreException(NotFoundException.class)
                .until(() -> mail().settings().maxAttempts() == 3);
        awaitWithTimeout().until(() -> windlass.subscriptions().list().size() == 1);
    }

    @Test
    void aWorkerThatCannotDeclareItselfAgainStaysListed() {
        LocalRedis redis = ownRedis();
        Worker worker = start(Worker.on(windlass)
                .lease(ofSeconds(2))
                .subscribe("signed-up", "mail")
                .handle(Mail.class, (job, attempt) -> {}));
        redis.command("CONFIG", "SET", "maxmemory", "1gb", "maxmemory-policy", "allkeys-lru");
        redis.command("CLIENT", "KILL", "TYPE", "normal");
        awaitWithTimeout().pollInterval(ofSeconds(1)).until(() -> {
            redis.command("CLIENT", "KILL", "TYPE", "pubsub");
            return worker.health().problems().toString().contains("allkeys-lru");
        });

        Instant refusedAt = worker.info().seenAt();
        awaitWithTimeout()
                .atMost(ofSeconds(20))
                .until(() -> windlass.workers().list().stream()
                        .anyMatch(listed -> listed.seenAt().isAfter(refusedAt)));
    }

    @Test
    void jobsRunOnceThroughResetsFlushedScriptsAndTheLossOfEveryWakeUp() {
        LocalRedis redis = ownRedis();
        FaultyProxy proxy = namespace.closeLater(new FaultyProxy(redis));
        redis.command("ACL", "SETUSER", "default", "resetchannels");
        start(through(proxy).handle(Mail.class, (job, attempt) -> runs.incrementAndGet(), o -> o.concurrency(5)));
        AtomicInteger round = new AtomicInteger();

        awaitWithTimeout().pollInterval(ofMillis(100)).until(() -> {
            enqueue(50, Mail::new);
            redis.command("SCRIPT", "FLUSH");
            if (round.incrementAndGet() % 4 == 0) {
                proxy.resetConnections();
            }
            return round.get() == 20;
        });

        awaitSuccesses(1000);
        assertThat(runs).hasValue(1000);
        enqueue();
        awaitSuccesses(1001);
    }

    @Test
    void aWorkerReconnectsWhenRedisVanishesWithoutAReset() {
        FaultyProxy proxy = proxy();
        Worker worker = start(withShortTimeout(proxy.url()).handle(Mail.class, (job, attempt) -> {}));
        ended(enqueue());

        proxy.blackHole(true);
        String id = enqueue();
        awaitWithTimeout().until(() -> !worker.health().ready());
        proxy.blackHole(false);

        assertThat(ended(id).state()).isEqualTo(JobState.SUCCEEDED);
    }

    @Test
    void aWorkerFollowsAFailoverWithAJobInHand() throws Exception {
        LocalSentinel group = namespace.closeLater(LocalSentinel.start());
        windlass = namespace.connect(group.url(), options -> options);
        CountDownLatch started = new CountDownLatch(1);
        CountDownLatch failedOver = new CountDownLatch(1);
        start(withShortTimeout(group.url()).handle(Mail.class, (job, attempt) -> {
            attempt.step("before", runs::incrementAndGet);
            started.countDown();
            failedOver.await();
        }));
        enqueue();
        awaitLatch(started);

        group.failover();
        failedOver.countDown();
        enqueue();

        awaitSuccesses(2);
        assertThat(runs).hasValue(2);
    }
}

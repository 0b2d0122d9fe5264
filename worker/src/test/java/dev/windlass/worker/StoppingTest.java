package dev.windlass.worker;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.Windlass;
import dev.windlass.job.AttemptInfo;
import dev.windlass.job.JobInfo;
import dev.windlass.job.JobState;
import dev.windlass.localredis.LocalRedis;
import dev.windlass.retry.Backoff;
import dev.windlass.testing.RawQueue;
import dev.windlass.worker.handler.Attempt;
import dev.windlass.worker.handler.Handler;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;

class StoppingTest extends Rig {
    private final CountDownLatch started = new CountDownLatch(1);
    private final CountDownLatch stopped = new CountDownLatch(1);
    private final Semaphore release = new Semaphore(0);

    private void ignoreTheStop(Attempt attempt) {
        attempt.onStop(stopped::countDown);
        started.countDown();
        release.acquireUninterruptibly();
    }

    @Test
    void aTimeoutInterruptsTheHandlerAndUsesAnAttempt() {
        start((job, attempt) -> hang());

        JobInfo job = ended(enqueue(o -> o.timeout(ofMillis(50)).maxAttempts(2).backoff(AT_ONCE)));

        assertThat(outcomes(job)).containsExactly("timed-out", "timed-out");
        assertThat(job.error()).isEqualTo("timed out after 50ms");
    }

    @Test
    void anAttemptThatIgnoresItsTimeoutKeepsItsJobAndFailsLivenessUntilItReturns() throws Exception {
        Worker worker = start(
                Worker.on(windlass).lease(ofSeconds(3)).handle(Mail.class, (job, attempt) -> ignoreTheStop(attempt)));
        String id = enqueue(o -> o.timeout(ofSeconds(1)).backoff(Backoff.of(ofHours(1))));
        awaitLatch(stopped);

        awaitWithTimeout().until(() -> !worker.health().live());
        assertThat(worker.health().problems()).contains("the handler of job " + id + " is stuck");
        awaitWithTimeout()
                .until(() -> windlass.workers().list().stream()
                        .anyMatch(info -> info.stuck().contains(id)));
        assertThat(outcomes(job(id))).containsExactly("running");

        release.release();
        awaitWithTimeout().until(() -> outcomes(job(id)), List.of("timed-out")::equals);
        assertThat(worker.health().live()).isTrue();
    }

    @Test
    void waitingTimeExcludesTheRunTimeOfAnInterruptedAttempt() throws Exception {
        Worker first = start(Worker.on(windlass).shutdownGrace(ofSeconds(2)).handle(Mail.class, (_, _) -> {
            started.countDown();
            hang();
        }));
        String id = enqueue();
        awaitLatch(started);
        first.close();
        CompletableFuture<Long> waitedMillis = new CompletableFuture<>();

        start(Worker.on(windlass)
                .handle(Mail.class, (_, _) -> {})
                .listen(event -> waitedMillis.complete(event.waitedMillis())));

        List<AttemptInfo> attempts = ended(id).attempts();
        Duration sinceInterruption = Duration.between(
                attempts.getFirst().finishedAt(), attempts.getLast().startedAt());
        // The interrupted attempt ran for 1,500 ms.
        assertThat(waitedMillis.join()).isLessThan(sinceInterruption.toMillis() + 750);
    }

    @Test
    void aCancelReachesTheHandlerAndTheJobEndsWhenThatReturns() throws Exception {
        start((job, attempt) -> ignoreTheStop(attempt));
        String id = enqueue();
        awaitLatch(started);

        windlass.jobs().cancel(id);

        awaitLatch(stopped);
        assertThat(job(id).state()).isEqualTo(JobState.RUNNING);
        release.release();
        assertThat(ended(id).state()).isEqualTo(JobState.CANCELLED);
    }

    @Test
    void anInterruptNeverReachesTheNextJobOnTheThread() throws Exception {
        Handler<Mail> handler = (job, attempt) -> {
            attempt.result(Thread.currentThread().isInterrupted());
            if (job.n() == 0) {
                ignoreTheStop(attempt);
            }
        };
        start(Worker.on(windlass).maxConcurrency(1).handle(Mail.class, handler));
        List<String> ids = enqueue(2, Mail::new);
        awaitLatch(started);
        windlass.jobs().cancel(ids.get(0));
        awaitLatch(stopped);

        release.release();

        assertThat(ended(ids.get(1)).result()).hasToString("false");
    }

    @Test
    void aDrainFinishesWhatRunsAndTakesNothingMore() throws Exception {
        Worker worker = start((job, attempt) -> ignoreTheStop(attempt));
        String running = enqueue();
        awaitLatch(started);

        Thread closing = new Thread(worker::close);
        closing.start();
        awaitWithTimeout()
                .until(() -> !worker.health().ready()
                        && RawQueue.read(windlass, "mail").members("idle").isEmpty());
        String late = enqueue();
        release.release();
        closing.join();

        assertThat(outcomes(job(running))).containsExactly("succeeded");
        assertThat(job(late).state()).isEqualTo(JobState.WAITING);
        assertThat(job(late).attempts()).isEmpty();
        assertThat(worker.health().live()).isTrue();
        awaitWithTimeout().until(() -> windlass.workers().list().isEmpty());
    }

    @Test
    void whatOutlastsTheGraceIsHandedBackUnlessItMayRunOnlyOnce() throws Exception {
        CountDownLatch both = new CountDownLatch(2);
        Worker worker = start(Worker.on(windlass).shutdownGrace(ofSeconds(8)).handle(Mail.class, (job, attempt) -> {
            both.countDown();
            hang();
        }));
        String usual = enqueue();
        String once = enqueue(o -> o.maxAttempts(1));
        awaitLatch(both);

        worker.close();
        start((job, attempt) -> attempt.result(attempt.number()));

        assertThat(outcomes(ended(usual))).containsExactly("interrupted", "succeeded");
        assertThat(job(usual).result()).hasToString("1");
        assertThat(ended(once).reason()).isEqualTo("interrupted");
    }

    @Test
    void aJobOfOneAttemptIsNotRunAgainWhenItsWorkerIsLost() {
        String id = enqueue(o -> o.maxAttempts(1));
        claimAndVanish("mail", ofMillis(50));

        start((job, attempt) -> started.countDown());

        assertThat(ended(id).reason()).isEqualTo("worker-lost");
        assertThat(started.getCount()).isOne();
    }

    @Test
    void aJobOfOneAttemptDoesNotStartUntilAReplicaHasItsClaim() throws Exception {
        LocalRedis primary = ownRedis();
        LocalRedis replica = namespace.closeLater(LocalRedis.builder()
                .option("replicaof", "127.0.0.1", Integer.toString(primary.port()))
                .start());
        windlass = namespace.connect(primary.url(), options -> options.minReplicas(1));
        String id = enqueue(o -> o.maxAttempts(1).delay(ofHours(1)));
        start((job, attempt) -> started.countDown());
        replica.freeze();

        Windlass operator = namespace.connect(primary.url(), options -> options);
        Thread promoting = new Thread(() -> operator.jobs().runNow(id));
        promoting.start();
        awaitWithTimeout().until(() -> mail().counts().running() == 1);
        awaitWithTimeout().during(ofMillis(300)).until(() -> started.getCount() == 1);

        replica.thaw();
        promoting.join();
        assertThat(outcomes(ended(id))).containsExactly("succeeded");
    }
}

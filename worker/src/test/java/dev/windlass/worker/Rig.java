package dev.windlass.worker;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.Windlass;
import dev.windlass.internal.client.RedisClientRuntime;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.store.attempt.RedisWorkerStore;
import dev.windlass.internal.util.Ids;
import dev.windlass.job.AttemptInfo;
import dev.windlass.job.Enqueued;
import dev.windlass.job.Job;
import dev.windlass.job.JobInfo;
import dev.windlass.job.JobOptions;
import dev.windlass.job.JobQueue;
import dev.windlass.localredis.LocalRedis;
import dev.windlass.queue.QueueInfo;
import dev.windlass.retry.Backoff;
import dev.windlass.spi.worker.AckAndClaimRequest;
import dev.windlass.spi.worker.WorkerSession;
import dev.windlass.testing.Namespace;
import dev.windlass.worker.handler.Handler;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** What the tests of a running worker share: a namespace, a client, one kind of job, and waits with a timeout. */
@Execution(ExecutionMode.CONCURRENT)
abstract class Rig {
    static final Duration TIMEOUT = ofSeconds(60);
    static final Backoff AT_ONCE = Backoff.of(ofMillis(1));

    @JobQueue("mail")
    record Mail(int n) implements Job {}

    @RegisterExtension
    final Namespace namespace = new Namespace();

    /** The test's own client, which no fault reaches unless the test has a Redis of its own. */
    Windlass windlass = namespace.connect();

    /** Moves the test to a Redis that it may stop, change or count the commands of. */
    LocalRedis ownRedis(LocalRedis.Builder builder) {
        LocalRedis redis = namespace.closeLater(builder.start());
        windlass = namespace.connect(redis.url(), options -> options);
        return redis;
    }

    LocalRedis ownRedis() {
        return ownRedis(LocalRedis.builder());
    }

    Worker start(WorkerBuilder worker) {
        return namespace.closeLater(worker.start());
    }

    Worker start(Handler<Mail> handler) {
        return start(Worker.on(windlass).handle(Mail.class, handler));
    }

    String enqueue(UnaryOperator<JobOptions> options) {
        return windlass.enqueue(new Mail(0), options).id();
    }

    String enqueue() {
        return enqueue(options -> options);
    }

    List<String> enqueue(int count, IntFunction<Job> job) {
        return windlass.enqueueAll(IntStream.range(0, count).mapToObj(job).toList()).stream()
                .map(Enqueued::id)
                .toList();
    }

    JobInfo ended(String id) {
        return windlass.jobs().await(id, TIMEOUT).orElseThrow();
    }

    JobInfo job(String id) {
        return windlass.jobs().get(id);
    }

    QueueInfo mail() {
        return windlass.queues().get("mail");
    }

    void awaitSuccesses(long count) {
        awaitWithTimeout().until(() -> mail().totals().succeeded(), succeeded -> succeeded == count);
    }

    /** Claims every waiting job of a queue for a worker that then falls silent. */
    void claimAndVanish(String queue, Duration lease) {
        WorkerSession claims = new RedisWorkerStore(
                        RedisClientRuntime.of(windlass.runtime()).redis())
                .openSession(queue, "lost-" + Ids.next(), lease);
        boolean more = true;
        while (more) {
            more = claims.ackAndClaim(new AckAndClaimRequest(List.of(), ScriptExecutor.BATCH, 0, false, false))
                    .join()
                    .claimable();
        }
    }

    static List<String> outcomes(JobInfo job) {
        return job.attempts().stream().map(AttemptInfo::outcome).toList();
    }

    static List<Integer> upTo(int count) {
        return IntStream.range(0, count).boxed().toList();
    }

    static ConditionFactory awaitWithTimeout() {
        return Awaitility.await()
                .dontCatchUncaughtExceptions()
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(ofMillis(20))
                .atMost(TIMEOUT);
    }

    static void awaitLatch(CountDownLatch latch) throws InterruptedException {
        assertThat(latch.await(TIMEOUT.toSeconds(), TimeUnit.SECONDS)).isTrue();
    }

    /** Blocks a handler until it is interrupted. */
    static void hang() throws InterruptedException {
        new CountDownLatch(1).await();
    }
}

package dev.windlass.store;

import static dev.windlass.store.PullFixture.await;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.Windlass;
import dev.windlass.internal.util.Ids;
import dev.windlass.job.NewJob;
import dev.windlass.localredis.FaultyProxy;
import dev.windlass.localredis.TestRedis;
import dev.windlass.spi.pull.ClaimRequest;
import dev.windlass.spi.pull.LeaseExpiry;
import dev.windlass.spi.pull.PulledJob;
import dev.windlass.spi.pull.Report;
import dev.windlass.spi.pull.ReportResult;
import dev.windlass.testing.Namespace;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Long polls, on Redis's own clock. */
class PullLongPollTest {
    private static final String QUEUE = "work";
    /** Shorter than the interval of the periodic poll, which would hide a missing notification. */
    private static final long WAKE_TIMEOUT_SECONDS = 3;

    @RegisterExtension
    final Namespace namespace = new Namespace();

    private final Windlass windlass = namespace.connect();

    private static CompletableFuture<List<PulledJob>> claim(
            Windlass process, int maxJobs, Duration waitTime, Duration lease, CompletableFuture<?> abandoned) {
        var request = new ClaimRequest(QUEUE, "w", maxJobs, waitTime, lease, LeaseExpiry.LOSES_WORKER);
        return process.runtime().pullStore().claim(request, abandoned);
    }

    /** Returns once Redis lists the process as idle, since the second claim is served after the first. */
    private static CompletableFuture<List<PulledJob>> startLongPoll(Windlass process, CompletableFuture<?> abandoned) {
        var longPoll = claim(process, 1, ofMinutes(1), ofSeconds(30), abandoned);
        assertThat(await(claim(process, 1, Duration.ZERO, ofSeconds(30), new CompletableFuture<>())))
                .isEmpty();
        return longPoll;
    }

    private static CompletableFuture<List<PulledJob>> startLongPoll(Windlass process) {
        return startLongPoll(process, new CompletableFuture<>());
    }

    private static List<PulledJob> awaitWakeup(CompletableFuture<List<PulledJob>> longPoll) {
        return longPoll.orTimeout(WAKE_TIMEOUT_SECONDS, TimeUnit.SECONDS).join();
    }

    private FaultyProxy openProxy() {
        URI redis = URI.create(TestRedis.url());
        return namespace.closeLater(new FaultyProxy(redis.getHost(), redis.getPort()));
    }

    @Test
    void eachEnqueuedJobEndsOneLongPoll() {
        var longPolls =
                IntStream.range(0, 100).mapToObj(_ -> startLongPoll(windlass)).toList();

        windlass.enqueueAll(IntStream.range(0, 99)
                .mapToObj(index -> NewJob.of(QUEUE, index))
                .toList());

        for (int index = 0; index < 99; index++) {
            assertThat(awaitWakeup(longPolls.get(index)).getFirst().payload().text())
                    .isEqualTo(String.valueOf(index));
        }
        assertThat(longPolls.getLast()).isNotDone();
    }

    @Test
    void aDelayedJobEndsALongPollWhenItIsDue() {
        var longPoll = startLongPoll(windlass);

        windlass.enqueue(NewJob.of(QUEUE, 1), options -> options.delay(ofMillis(50)));

        assertThat(awaitWakeup(longPoll)).hasSize(1);
    }

    @Test
    void anExpiredLeaseEndsALongPollInAnotherProcess() {
        windlass.enqueue(NewJob.of(QUEUE, 1));
        await(claim(windlass, 1, Duration.ZERO, ofMillis(100), new CompletableFuture<>()));

        assertThat(awaitWakeup(claim(namespace.connect(), 1, ofMinutes(1), ofSeconds(30), new CompletableFuture<>())))
                .hasSize(1);
    }

    @Test
    void aProcessWithoutLongPollsPassesItsNotificationOn() {
        CompletableFuture<Boolean> abandoned = new CompletableFuture<>();
        var first = startLongPoll(windlass, abandoned);
        var second = startLongPoll(namespace.connect());
        abandoned.complete(true);
        assertThat(await(first)).isEmpty();

        windlass.enqueue(NewJob.of(QUEUE, 1));

        assertThat(awaitWakeup(second)).hasSize(1);
    }

    @Test
    void aLongPollOnAnIdleQueueMakesNoRedisCall() {
        FaultyProxy proxy = openProxy();
        Windlass process = namespace.connect(proxy.url(), options -> options);
        startLongPoll(process);

        // A background call may happen to carry a claim, so one claim that reaches no call is the evidence.
        Awaitility.await().atMost(ofSeconds(30)).until(() -> {
            String workerName = Ids.next();
            CompletableFuture<Void> sentToRedis = proxy.dropNextReplyTo(workerName);
            var request = new ClaimRequest(QUEUE, workerName, 1, ofMillis(20), ofSeconds(30), LeaseExpiry.LOSES_WORKER);
            return await(process.runtime().pullStore().claim(request, new CompletableFuture<>()))
                            .isEmpty()
                    && !sentToRedis.isDone();
        });
    }

    @Test
    void aClaimWhoseReplyIsLostReturnsTheSameJobs() {
        FaultyProxy proxy = openProxy();
        Windlass process = namespace.connect(proxy.url(), options -> options);
        windlass.enqueueAll(
                IntStream.range(0, 5).mapToObj(index -> NewJob.of(QUEUE, index)).toList());
        await(claim(process, 1, Duration.ZERO, ofSeconds(30), new CompletableFuture<>()));
        CompletableFuture<Void> dropped = proxy.dropNextReplyTo("leaseMillis");

        List<PulledJob> jobs = await(claim(process, 2, Duration.ZERO, ofSeconds(30), new CompletableFuture<>()));

        assertThat(dropped).isDone();
        assertThat(jobs).extracting(job -> job.payload().text()).containsExactly("1", "2");
        assertThat(windlass.queues().get(QUEUE).counts().running()).isEqualTo(3);
        assertThat(await(process.runtime()
                        .pullStore()
                        .report(List.of(Report.succeed(jobs.getFirst().token())))))
                .containsExactly(ReportResult.APPLIED);
    }
}

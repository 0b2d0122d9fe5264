package dev.windlass.store;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.windlass.Windlass;
import dev.windlass.error.ConflictException;
import dev.windlass.error.InvalidInputException;
import dev.windlass.error.NotFoundException;
import dev.windlass.error.StorageException;
import dev.windlass.health.Health;
import dev.windlass.internal.client.RedisClientRuntime;
import dev.windlass.internal.redis.RedisKeys;
import dev.windlass.job.Enqueued;
import dev.windlass.job.JobState;
import dev.windlass.job.NewJob;
import dev.windlass.localredis.FaultyProxy;
import dev.windlass.localredis.LocalRedis;
import dev.windlass.queue.History;
import dev.windlass.queue.QueueInfo;
import dev.windlass.queue.QueueSettings;
import dev.windlass.retry.Failure;
import dev.windlass.spi.worker.ClaimedJob;
import dev.windlass.testing.HandWorker;
import dev.windlass.testing.Namespace;
import dev.windlass.testing.RawQueue;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Each test has a server of its own to mistreat. */
class RedisTroubleTest {
    private static final NewJob JOB = NewJob.of("work", 1);

    @RegisterExtension
    final Namespace namespace = new Namespace();

    private final LocalRedis redis = namespace.closeLater(LocalRedis.builder().start());
    private final FaultyProxy proxy = namespace.closeLater(new FaultyProxy(redis));
    private final Windlass windlass = namespace.connect(proxy.url(), o -> o);
    private final Windlass direct = namespace.connect(redis.url(), o -> o);
    private final HandWorker worker = new HandWorker(windlass, "work");

    private <T> T withLostReply(Supplier<T> call) {
        CompletableFuture<Void> lost = proxy.dropNextReplyTo("{work}");
        T answer = call.get();
        assertThat(lost).succeedsWithin(ofSeconds(30));
        return answer;
    }

    /** Enqueues, and lets something happen between the loss of the reply and the resend. */
    private Enqueued enqueueAndResendAfter(Runnable meanwhile) {
        windlass.enqueue(JOB);
        proxy.refuse(true);
        CompletableFuture<Void> lost = proxy.dropNextReplyTo("{work}");
        CompletableFuture<Enqueued> answer = windlass.enqueueAsync(JOB);
        lost.join();
        meanwhile.run();
        proxy.refuse(false);
        return answer.join();
    }

    private QueueInfo queue() {
        return direct.queues().get("work");
    }

    @Test
    void eachCallWhoseReplyIsLostTakesEffectOnce() {
        String id = withLostReply(() -> windlass.enqueue(JOB)).id();
        windlass.enqueue(JOB);
        List<ClaimedJob> first = withLostReply(() -> worker.claim(1));
        assertThat(withLostReply(() -> worker.fail(first, "no")).staleIds()).isEmpty();
        List<ClaimedJob> second = worker.claim(9);
        assertThat(withLostReply(() -> worker.succeed(second)).staleIds()).isEmpty();

        assertThat(direct.jobs().get(id).attempts()).hasSize(1);
        assertThat(queue().totals()).isEqualTo(new QueueInfo.Totals(2, 1, 1, 0, 0));
        assertThat(queue().counts()).isEqualTo(new QueueInfo.Counts(0, 0, 0, 1, 0));
    }

    @Test
    void aResendAfterTheJobHasFinishedAndBeenTrimmedMakesNoSecondJob() {
        direct.queues().update("work", QueueSettings.NONE.history(new History(ofDays(1), 0, 0)));
        HandWorker other = new HandWorker(direct, "work");

        String id = enqueueAndResendAfter(() -> other.succeed(other.claim(9))).id();

        assertThatThrownBy(() -> direct.jobs().get(id)).isInstanceOf(NotFoundException.class);
        assertThat(queue().totals()).isEqualTo(new QueueInfo.Totals(2, 2, 0, 0, 0));
    }

    @Test
    void anEnqueueThatIsNeverAnsweredGivesTheIdToLookFor() {
        Windlass impatient = namespace.connect(proxy.url(), o -> o.timeout(ofSeconds(1)));
        await().atMost(ofMinutes(1)).ignoreExceptions().until(() -> impatient.enqueue(JOB) != null);
        proxy.refuse(true);
        proxy.dropNextReplyTo("{work}");

        assertThatThrownBy(() -> impatient.enqueue(JOB)).isInstanceOfSatisfying(StorageException.class, e -> {
            assertThat(e.outcomeUnknown()).isTrue();
            assertThat(e.jobIds()).hasSize(1);
        });
    }

    @Test
    void aFullRedisRefusesNewJobsButConfirmsAResendAndLetsQueuesDrain() {
        String doomed = direct.enqueue(JOB).id();
        Enqueued resent = enqueueAndResendAfter(() -> redis.command("CONFIG", "SET", "maxmemory", "1"));
        assertThat(direct.jobs().get(resent.id()).state()).isEqualTo(JobState.WAITING);

        String changes = changesSoFar();
        for (NewJob job : List.of(JOB, JOB.with(o -> o.idempotencyKey("k")), NewJob.of("new", 1))) {
            assertThatThrownBy(() -> windlass.enqueue(job)).isInstanceOfSatisfying(StorageException.class, e -> {
                assertThat(e).hasMessageContaining("is full");
                assertThat(e.outcomeUnknown() || e.permanent()).isFalse();
            });
        }
        assertThat(RawQueue.read(direct, "work").hash("records")).hasSize(3);
        assertThat(changesSoFar()).isEqualTo(changes);

        worker.giveUp(worker.claim(1), "no");
        List<ClaimedJob> rest = worker.claim(9);
        assertThat(worker.claims().renew().join()).isTrue();
        worker.succeed(rest);
        windlass.dlq().delete(doomed);
        assertThat(queue().counts()).isEqualTo(new QueueInfo.Counts(0, 0, 0, 0, 0));
        windlass.queues().delete("work", false);
        redis.command("CONFIG", "SET", "maxmemory", "0");
        assertThat(windlass.enqueue(JOB).state()).isEqualTo(JobState.WAITING);
    }

    private String changesSoFar() {
        return RedisClientRuntime.of(direct.runtime()).redis().servers().get(0).text("rdb_changes_since_last_save");
    }

    @Test
    void callsGoOnWhenScriptsAreFlushed() {
        for (int round = 0; round < 3; round++) {
            redis.command("SCRIPT", "FLUSH");
            windlass.enqueue(JOB);
            worker.succeed(worker.claim(9));
        }

        assertThat(queue().totals()).isEqualTo(new QueueInfo.Totals(3, 3, 0, 0, 0));
    }

    @Test
    void anEnqueueFailsWhileRedisIsDownAndWorksWhenItIsBack() {
        windlass.enqueue(JOB);
        redis.kill();
        Windlass impatient = namespace.connect(redis.url(), o -> o.timeout(ofMillis(300)));

        assertThatThrownBy(() -> impatient.enqueue(JOB)).isInstanceOfSatisfying(StorageException.class, e -> {
            assertThat(e).hasMessageContaining("is unavailable");
            assertThat(e.outcomeUnknown() || e.permanent()).isFalse();
        });
        assertThat(impatient.health()).isNotEqualTo(Health.GOOD);
        CompletableFuture<Enqueued> patient = windlass.enqueueAsync(JOB);
        redis.restart();

        assertThat(direct.jobs().get(patient.join().id()).state()).isEqualTo(JobState.WAITING);
        assertThat(direct.queues().names()).containsExactly("work");
        await().atMost(ofMinutes(1)).ignoreExceptions().until(() -> impatient.enqueue(JOB) != null);
    }

    @Test
    void aRedisThatWouldEvictJobsIsRefused() {
        redis.command("CONFIG", "SET", "maxmemory", "1gb", "maxmemory-policy", "allkeys-lru");

        assertThatThrownBy(windlass::checkRedis)
                .isInstanceOf(ConflictException.class)
                .hasMessageContaining("noeviction");
        assertThatThrownBy(() -> windlass.enqueue(JOB)).hasMessageContaining("allkeys-lru");
        assertThat(redis.command("DBSIZE")).isEqualTo("0");
    }

    @Test
    void aNewerFormatIsRefused() {
        redis.command(
                "SET",
                RedisKeys.key(namespace.name(), RedisKeys.SHARED, "format"),
                String.valueOf(RedisKeys.FORMAT + 1));

        assertThatThrownBy(windlass::checkRedis)
                .isInstanceOf(ConflictException.class)
                .hasMessageContaining("upgrade Windlass");
        assertThatThrownBy(() -> windlass.enqueue(JOB)).hasMessageContaining("format " + (RedisKeys.FORMAT + 1));
    }

    @Test
    void aWrongPasswordIsNamedAsTheCauseAndNeverShown() {
        redis.command("CONFIG", "SET", "requirepass", "right-secret");
        Function<String, Windlass> as = user -> namespace.connect(redis.url().replace("//", "//" + user), o -> o);

        for (String user : List.of(":wrong-secret@", "nobody:wrong-secret@", "")) {
            assertThatThrownBy(() -> as.apply(user).enqueue(JOB))
                    .hasMessageContaining("refused the user name or password")
                    .satisfies(e -> assertThat(Failure.of(e).stackTrace()).doesNotContain("secret"));
        }
        assertThatThrownBy(() -> as.apply(":wrong secret%@"))
                .isInstanceOf(InvalidInputException.class)
                .satisfies(e -> assertThat(Failure.of(e).stackTrace()).doesNotContain("secret"));
        assertThat(as.apply(":right-secret@").health()).isEqualTo(Health.GOOD);
    }
}

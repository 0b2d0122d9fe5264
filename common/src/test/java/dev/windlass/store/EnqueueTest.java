package dev.windlass.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windlass.Windlass;
import dev.windlass.error.InvalidInputException;
import dev.windlass.error.KeyReusedException;
import dev.windlass.error.PartialBatchException;
import dev.windlass.error.QueueFullException;
import dev.windlass.error.StorageException;
import dev.windlass.internal.util.Futures;
import dev.windlass.job.Bulk;
import dev.windlass.job.Enqueued;
import dev.windlass.job.NewJob;
import dev.windlass.job.OnDuplicate;
import dev.windlass.json.JsonText;
import dev.windlass.queue.History;
import dev.windlass.testing.RawQueue;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class EnqueueTest extends QueueFixture {
    private Enqueued keyed(String json) {
        return windlass.enqueue(job(JsonText.parse(json)), o -> o.idempotencyKey("key"));
    }

    @Test
    void aKeyGivesTheFirstJobForItsWindowEvenAfterTheHistoryHasLostIt() {
        set(s -> s.history(new History(ofDays(1), 0, 0)));
        String id = keyed("{\"a\":1,\"b\":2}").id();
        drain(1);
        pass(ofHours(24).minusMillis(1));

        assertThat(keyed("{ \"b\": 2, \"a\": 1 }")).isEqualTo(new Enqueued(id, QUEUE, null, true, null));
        assertThatThrownBy(() -> keyed("{\"a\":\"1\",\"b\":2}")).isInstanceOf(KeyReusedException.class);
        pass(ofMillis(1));
        assertThat(keyed("2").duplicate()).isFalse();
    }

    @Test
    void racingCallersOfOneKeyMakeOneJob() {
        List<Windlass> clients = List.of(windlass, namespace.connectOnClock());
        List<Enqueued> answers = Futures.join(Futures.all(IntStream.range(0, 100)
                .mapToObj(i -> clients.get(i % 2).enqueueAsync(job(1), o -> o.idempotencyKey("key")))
                .toList()));

        assertThat(answers).filteredOn(answer -> !answer.duplicate()).hasSize(1);
        assertThat(answers).extracting(Enqueued::id).containsOnly(answers.get(0).id());
    }

    @Test
    void oneBadJobRefusesItsBatchByPosition() {
        set(s -> s.groupOrdered(true));
        keyed("1");
        Map<String, NewJob> bad = Map.of(
                "[700].idempotencyKey", job(2).with(o -> o.idempotencyKey("key")),
                "[700].priority", job(2).with(o -> o.priority(1)),
                "[700].payload", job("x".repeat(1 << 20)),
                "[700].onDuplicate", job(2).with(o -> o.onDuplicate(OnDuplicate.KEEP)));

        bad.forEach((field, job) -> assertThatThrownBy(
                        () -> windlass.enqueueAll(jobs(701, i -> i == 700 ? job : job(i))))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageStartingWith(field + ": "));
        assertThat(queue().totals().enqueued()).isEqualTo(1);
    }

    @Test
    void aBatchOverManyQueuesKeepsTheCallersOrder() {
        List<Enqueued> accepted = windlass.enqueueAll(jobs(600, index -> NewJob.of("queue-" + index % 200, index)));

        assertThat(accepted)
                .extracting(job -> info(job.id()).payload().text())
                .isEqualTo(IntStream.range(0, 600).mapToObj(String::valueOf).toList());
    }

    @Test
    void aBatchThatFailsInSomeQueuesAccountsForEveryJob() {
        List<String> queues = List.of("corrupt-1", QUEUE, "corrupt-2");
        RawQueue.tamper(windlass, "waiting", "corrupt-1_0000000000000000", "a hash instead of a list");
        RawQueue.tamper(windlass, "waiting", "corrupt-2_0000000000000000", "a hash instead of a list");

        assertThatThrownBy(() -> windlass.enqueueAll(jobs(6, index -> NewJob.of(queues.get(index % 3), index))))
                .isInstanceOfSatisfying(PartialBatchException.class, partial -> {
                    assertThat(partial.acceptedIds())
                            .extracting(id -> info(id).payload().text())
                            .containsExactly("1", "4");
                    assertThat(((StorageException) partial.reason()).jobIds()).hasSize(4);
                });
    }

    @Test
    void aBatchThatDoesNotFitIsRefusedWhole() {
        set(s -> s.maxWaiting(600));

        assertThatThrownBy(() -> windlass.enqueueAll(jobs(601, QueueFixture::job)))
                .isInstanceOf(QueueFullException.class);
        assertThat(queue().totals().enqueued()).isZero();
    }

    @Test
    void payloadsSurviveDelayRetryDeathAndReplayByteForByte() {
        List<String> texts = List.of(
                "9223372036854775807",
                "123456789012345.678901234567890",
                "[]",
                "{}",
                "null",
                "\"😀\\u0000\"",
                "{\"z\": 1.0,\n\"a\":1e3}");
        set(s -> s.maxAttempts(2));
        List<Enqueued> added = windlass.enqueueAll(texts.stream()
                .map(text -> job(JsonText.parse(text)).with(o -> o.delay(ofSeconds(1))))
                .toList());
        for (int attempt = 0; attempt < 2; attempt++) {
            pass(ofHours(1));
            worker.fail(worker.claim(9), "no");
        }
        assertThat(windlass.dlq().replay(IN_QUEUE, Bulk.NOW).changed()).isEqualTo(texts.size());

        assertThat(worker.claim(9))
                .map(job -> new String(job.record().payload(), UTF_8))
                .containsExactlyInAnyOrderElementsOf(texts);
        assertThat(added).map(job -> info(job.id()).payload().text()).isEqualTo(texts);
    }

    @Test
    void callbacksThatBlockHoldUpNoOtherEnqueue() {
        CompletableFuture<Void> last = new CompletableFuture<>();
        Thread caller = Thread.currentThread();
        List<CompletableFuture<Void>> blocked = IntStream.range(0, 20)
                .mapToObj(i -> windlass.enqueueAsync(job(i)).thenRun(() -> {
                    add("from a callback");
                    // A future that is complete already runs its callback in the caller.
                    if (!caller.equals(Thread.currentThread())) {
                        last.join();
                    }
                }))
                .toList();

        windlass.enqueueAsync(job("last")).thenRun(() -> last.complete(null));
        Futures.join(Futures.all(blocked));
        assertThat(queue().totals().enqueued()).isEqualTo(41);
    }

    @Test
    void closingWaitsForJobsThatAreOnTheirWay() {
        Windlass closing = namespace.connectOnClock();
        List<NewJob> jobs = jobs(2000, QueueFixture::job);
        List<CompletableFuture<Enqueued>> answers =
                jobs.stream().map(closing::enqueueAsync).toList();
        closing.close();

        assertThat(Futures.join(Futures.all(answers))).hasSize(2000);
        assertThat(drain(500))
                .isEqualTo(jobs.stream().map(job -> job.payload().toString()).toList());
        assertThatThrownBy(() -> closing.enqueue(job(1))).hasMessageContaining("closed");
    }

    @Test
    void aQueueThatNoWorkerHasServedGetsAWarning() {
        assertThat(windlass.enqueue(job(1)).warning()).contains("no worker has ever served");
        worker.claim(0);
        assertThat(windlass.enqueue(job(2)).warning()).isNull();
    }

    @Test
    void aBatchIsRejectedWholeByAMaxWaitingSetAfterTheLastEnqueue() {
        add(0);
        set(s -> s.maxWaiting(10));

        assertThatThrownBy(() -> windlass.enqueueAll(jobs(50, QueueFixture::job)))
                .isInstanceOf(QueueFullException.class);
        assertThat(queue().counts().waiting()).isEqualTo(1);
    }
}

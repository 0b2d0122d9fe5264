package dev.windlass.worker;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.internal.redis.RedisKeys;
import dev.windlass.job.JobState;
import dev.windlass.job.NewJob;
import dev.windlass.localredis.FaultyProxy;
import dev.windlass.localredis.LocalRedis;
import dev.windlass.queue.QueueInfo;
import dev.windlass.queue.QueueSettings;
import dev.windlass.queue.WorkerInfo;
import dev.windlass.spi.worker.JobId;
import dev.windlass.testing.RawQueue;
import dev.windlass.worker.handler.Handler;
import dev.windlass.worker.handler.LoopHandler;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Claiming ahead, and the slots that a worker's queues share. */
class SharingTest extends Rig {
    private static final CompletableFuture<Void> DONE = CompletableFuture.completedFuture(null);

    private final List<Integer> order = Collections.synchronizedList(new ArrayList<>());

    @Test
    void jobsThatWereClaimedAheadGoBackWhenOneTurnsOutLong() throws Exception {
        var gates = new LinkedBlockingQueue<CompletableFuture<Void>>();
        List<String> ids = enqueue(2000, Mail::new);
        LoopHandler<Mail> handler = (job, attempt) -> {
            order.add(job.n());
            CompletableFuture<Void> gate = job.n() % 400 == 200 ? new CompletableFuture<>() : DONE;
            if (!gate.isDone()) {
                gates.add(gate);
            }
            return gate;
        };
        start(Worker.on(windlass).handleOnLoop(Mail.class, handler, o -> o.concurrency(1)));

        int handedBack = 0;
        for (int slow = 200; slow < 2000; slow += 400) {
            CompletableFuture<Void> gate = gates.take();
            long behind = 2000L - slow - 1;
            awaitWithTimeout().during(ofMillis(100)).until(() -> mail().counts().waiting() == behind);
            // A job that has never been claimed has no status.
            handedBack += RawQueue.read(windlass, "mail")
                            .hash("status")
                            .containsKey(JobId.parse(ids.get(slow + 1)).local())
                    ? 1
                    : 0;
            gate.complete(null);
        }

        awaitSuccesses(2000);
        assertThat(handedBack).isPositive();
        assertThat(order).isEqualTo(upTo(2000));
        assertThat(outcomes(job(ids.get(201)))).containsExactly("succeeded");
    }

    @Test
    void handingBackKeepsTheOrderEvenWhileAClaimIsOnItsWay() {
        FaultyProxy proxy = namespace.closeLater(new FaultyProxy(ownRedis()));
        enqueue(3000, Mail::new);
        LoopHandler<Mail> handler = (job, attempt) -> {
            order.add(job.n());
            proxy.delay(job.n() < 300 ? Duration.ZERO : ofMillis(35));
            return job.n() % 700 == 699 ? attempt.loop().sleep(ofMillis(100)) : DONE;
        };

        start(Worker.on(namespace.connect(proxy.url(), o -> o))
                .handleOnLoop(Mail.class, handler, o -> o.concurrency(1)));

        awaitSuccesses(3000);
        assertThat(order).isEqualTo(upTo(3000));
    }

    @Test
    void quickJobsStartByPriorityAndThenInOrder() {
        enqueue(900, n -> new Mail(n).with(o -> o.priority(n % 3 - 1)));

        start(Worker.on(windlass).handle(Mail.class, (job, attempt) -> order.add(job.n()), o -> o.concurrency(1)));

        awaitSuccesses(900);
        assertThat(order)
                .isEqualTo(upTo(900).stream()
                        .sorted(Comparator.comparing(n -> -(n % 3)))
                        .toList());
    }

    @Test
    void anOrderedGroupStaysInOrderAcrossWorkersAndRetries() {
        Handler<Mail> handler = (job, attempt) -> {
            if (job.n() % 50 == 7 && attempt.number() == 1) {
                throw attempt.fail("once", ofMillis(5));
            }
            order.add(job.n());
        };
        for (int i = 0; i < 2; i++) {
            start(Worker.on(windlass).handle(Mail.class, handler, o -> o.settings(s -> s.groupOrdered(true))));
        }

        enqueue(400, n -> new Mail(n).with(o -> o.group("g" + n % 4)));

        awaitSuccesses(400);
        assertThat(order.stream().collect(Collectors.groupingBy(n -> n % 4)).values())
                .allSatisfy(group -> assertThat(group).hasSize(100).isSorted());
    }

    @Test
    void quickJobsNeverPassASharedLimit() {
        assertThat(mostClaimed(settings -> settings.maxRunning(3))).isBetween(1L, 3L);
    }

    @Test
    void jobsOfOneAttemptAreNeverClaimedAhead() {
        assertThat(mostClaimed(settings -> settings.maxAttempts(1))).isBetween(1L, 8L);
    }

    /** The most jobs that Redis lists as running, while two workers of four slots each run quick ones. */
    private long mostClaimed(UnaryOperator<QueueSettings> settings) {
        for (int i = 0; i < 2; i++) {
            start(Worker.on(windlass)
                    .handle(
                            Mail.class,
                            (job, attempt) -> {},
                            o -> o.concurrency(4).settings(settings)));
        }
        enqueue(600, Mail::new);
        AtomicLong most = new AtomicLong();
        awaitWithTimeout().pollInterval(ofMillis(1)).until(() -> {
            QueueInfo queue = mail();
            most.accumulateAndGet(queue.counts().running(), Math::max);
            return queue.totals().succeeded() == 600;
        });
        return most.get();
    }

    @Test
    void busyQueuesTakeTurnsAtTheSharedSlotsAndNeverExceedThem() {
        AtomicInteger running = new AtomicInteger();
        AtomicInteger most = new AtomicInteger();
        WorkerBuilder worker = Worker.on(windlass).maxConcurrency(2);
        for (int queue = 0; queue < 3; queue++) {
            String name = "q" + queue;
            Integer number = queue;
            enqueue(100, n -> NewJob.of(name, number));
            worker.handle(name, Integer.class, (job, attempt) -> {
                most.accumulateAndGet(running.incrementAndGet(), Math::max);
                order.add(job);
                LockSupport.parkNanos(1_000_000);
                running.decrementAndGet();
            });
        }

        start(worker);

        awaitWithTimeout().until(() -> order.size() == 300);
        assertThat(most.get()).isLessThanOrEqualTo(2);
        for (int queue = 0; queue < 3; queue++) {
            assertThat(Collections.frequency(order.subList(0, 150), queue)).isGreaterThan(15);
        }
    }

    @Test
    void aQueueThatCannotBeServedDoesNotKeepTheSlotsFromTheOthers() {
        LocalRedis redis = ownRedis();
        Worker worker = start(Worker.on(windlass)
                .maxConcurrency(2)
                .handle("broken", Mail.class, (job, attempt) -> {})
                .handle(Mail.class, (job, attempt) -> {}));
        String key = RedisKeys.key(namespace.name(), "broken", "meta");
        redis.command("SET", key, "of the wrong type");
        worker.poll();
        awaitWithTimeout().until(() -> !worker.health().ready());

        enqueue(50, Mail::new);

        awaitSuccesses(50);
        redis.command("DEL", key);
        assertThat(ended(windlass.enqueue(NewJob.of("broken", new Mail(1))).id())
                        .state())
                .isEqualTo(JobState.SUCCEEDED);
    }

    @Test
    void suspectsRunOneAtATimeAndAreNotStarvedByBusyQueues() {
        List<String> suspects = new ArrayList<>();
        AtomicInteger running = new AtomicInteger();
        AtomicInteger most = new AtomicInteger();
        WorkerBuilder worker = Worker.on(windlass).maxConcurrency(3);
        for (String queue : List.of("a", "b")) {
            suspects.addAll(enqueue(3, n -> NewJob.of(queue, true)));
            for (int loss = 0; loss < 2; loss++) {
                claimAndVanish(queue, ofMillis(10));
                awaitWithTimeout()
                        .until(() -> !windlass.queues().runMaintenance(queue)
                                && windlass.queues().get(queue).counts().running() == 0);
            }
            enqueue(10, n -> NewJob.of(queue, false));
            worker.handle(queue, Boolean.class, (suspect, attempt) -> {
                if (!suspect) {
                    throw attempt.snooze(Duration.ZERO);
                }
                most.accumulateAndGet(running.incrementAndGet(), Math::max);
                LockSupport.parkNanos(10_000_000);
                running.decrementAndGet();
            });
        }

        start(worker);

        for (String id : suspects) {
            assertThat(outcomes(ended(id))).containsExactly("worker-lost", "worker-lost", "succeeded");
        }
        assertThat(most).hasValue(1);
    }

    @Test
    void capacityCountsBlockingHandlersUpToMaxConcurrency() {
        Worker worker = start(Worker.on(windlass)
                .maxConcurrency(6)
                .handle("first", Mail.class, (_, _) -> {}, o -> o.concurrency(10))
                .handle("second", Mail.class, (_, _) -> {}, o -> o.concurrency(5))
                .handleOnLoop("loop", Mail.class, (_, _) -> DONE, o -> o.concurrency(20)));

        assertThat(worker.info().capacity()).isEqualTo(26);
        assertThat(worker.info().queues())
                .extracting(WorkerInfo.Load::concurrency)
                .containsExactly(6, 5, 20);
    }

    @Test
    void noSlotLeaksHoweverAttemptsEnd() {
        Random random = new Random(7);
        CountDownLatch together = new CountDownLatch(8);
        Handler<Mail> handler = (job, attempt) -> {
            switch (job.n()) {
                case 0 -> throw new StackOverflowError();
                case 1 -> hang();
                case 2 -> throw attempt.giveUp("no");
                case 3 -> attempt.step("step", () -> attempt.log("in a step"));
                case 4 -> windlass.jobs().cancel(attempt.jobId());
                case 9 -> {
                    together.countDown();
                    together.await();
                }
                default -> {}
            }
        };
        start(Worker.on(windlass).maxConcurrency(8).handle(Mail.class, handler));

        enqueue(
                400,
                n -> new Mail(random.nextInt(8))
                        .with(o -> o.maxAttempts(1 + random.nextInt(2))
                                .backoff(AT_ONCE)
                                .timeout(ofMillis(5))));
        awaitWithTimeout().until(() -> mail().totals(), all -> all.succeeded() + all.died() + all.cancelled() == 400);

        enqueue(8, n -> new Mail(9)).forEach(id -> assertThat(ended(id).state()).isEqualTo(JobState.SUCCEEDED));
    }
}

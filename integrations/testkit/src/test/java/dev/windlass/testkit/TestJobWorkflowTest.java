package dev.windlass.testkit;

import static dev.windlass.flow.Flow.after;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windlass.error.ConflictException;
import dev.windlass.flow.Flow;
import dev.windlass.flow.NodeOptions;
import dev.windlass.job.Job;
import dev.windlass.job.JobQueue;
import dev.windlass.job.JobState;
import dev.windlass.job.NewJob;
import dev.windlass.json.JsonText;
import dev.windlass.retry.Backoff;
import dev.windlass.retry.RetryPolicy;
import dev.windlass.worker.handler.Attempt;
import dev.windlass.worker.handler.Handler;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class TestJobWorkflowTest {
    @JobQueue("order")
    record Order(int id) implements Job {}

    @JobQueue("pick")
    record Pick(int line) implements Job {}

    @JobQueue("refund")
    record Refund(int orderId) implements Job {}

    private static void fulfilOrder(Order order, Attempt attempt) {
        attempt.compensate("refund", new Refund(order.id()));
        String approver = attempt.awaitSignal("approval", String.class, ofDays(3))
                .orElseThrow(() -> attempt.giveUp("not approved"));
        attempt.spawnAll("picks", List.of(new Pick(1), new Pick(2))).join();
        attempt.clearCompensations();
        attempt.sleep("cool-off", ofHours(1));
        attempt.result(approver + " "
                + attempt.spawn("label", new Pick(3), String.class).join());
    }

    private static TestJob createJob(Handler<Order> handler) {
        return TestJob.of(new Order(7), Order.class, handler);
    }

    static Stream<Arguments> listCrashes() {
        return Stream.of(
                        listOperationCrashes(0, "refund", "approval"),
                        listOperationCrashes(1, "picks"),
                        Stream.of(Arguments.of(1, Crash.afterSignal("approval"))),
                        listOperationCrashes(2, "clearCompensations", "cool-off"),
                        listOperationCrashes(3, "label"),
                        IntStream.range(0, 5).mapToObj(index -> Arguments.of(index, Crash.atEnd())))
                .flatMap(crashes -> crashes);
    }

    private static Stream<Arguments> listOperationCrashes(int attemptIndex, String... names) {
        return Stream.of(names)
                .flatMap(name -> Stream.of(Crash.beforeOperation(name), Crash.afterOperation(name)))
                .map(crash -> Arguments.of(attemptIndex, crash));
    }

    @ParameterizedTest
    @MethodSource("listCrashes")
    void reachesTheSameResultAfterACrashAtAnyOperation(int crashedAttemptIndex, Crash crash) {
        TestJob job = createJob(TestJobWorkflowTest::fulfilOrder);
        List<Runnable> eventsBeforeAttempt = List.of(
                () -> {},
                () -> job.signal("approval", "ada"),
                () -> job.children("picks").succeed(),
                () -> assertThat(job.nextWait()).isEqualTo(ofHours(1)),
                () -> job.children("label").succeed("L-7"));

        for (int index = 0; index < eventsBeforeAttempt.size(); index++) {
            assertThat(job.state()).isEqualTo(index == 0 ? JobState.WAITING : JobState.SUSPENDED);
            eventsBeforeAttempt.get(index).run();
            if (index == crashedAttemptIndex) {
                assertThat(job.crash(crash).state()).isEqualTo(JobState.WAITING);
            }
            job.run();
        }

        assertThat(job.result(String.class)).isEqualTo("ada L-7");
        assertThat(job.children("picks").payloads(Pick.class)).containsExactly(new Pick(1), new Pick(2));
        assertThat(job.failures()).isZero();
        assertThat(job.compensations()).isEmpty();
    }

    @Test
    void skipsToTheTimeoutOfASignalWait() {
        TestJob job = createJob(TestJobWorkflowTest::fulfilOrder).run();
        assertThat(job.nextWait()).isEqualTo(ofDays(3));

        job.run();

        assertThat(job.error()).contains("not approved");
        assertThat(job.compensations(Refund.class)).containsExactly(new Refund(7));
        assertThatThrownBy(job::replay).isInstanceOf(ConflictException.class);
    }

    @Test
    void failsTheTestWhenAJobWouldWaitIndefinitely() {
        TestJob job = createJob(TestJobWorkflowTest::fulfilOrder).signal("approval", "ada");

        assertThatThrownBy(job::runToEnd).hasMessageContaining("waits for [children \"picks\"]");
    }

    @Test
    void enqueuesCompensationsNewestFirstOnCancellation() {
        TestJob job = createJob((_, attempt) -> {
            attempt.compensate("first", new Refund(1));
            attempt.compensate("second", new Refund(2));
            attempt.sleep("pause", ofDays(1));
        });

        assertThat(job.run().cancel().compensations(Refund.class)).containsExactly(new Refund(2), new Refund(1));
    }

    @Test
    void replaysOnlyTheDeadChildren() {
        TestJob job =
                createJob((_, attempt) -> attempt.spawnAll("picks", List.of(new Pick(1), new Pick(2), new Pick(3)))
                        .join());
        job.run().children("picks").fail(1).succeed();
        assertThat(job.run().reason()).isEqualTo("child-failed");

        assertThat(job.replay().run().workflow().children().getFirst().counts().unfinished())
                .isEqualTo(1);
        job.children("picks").succeed();
        assertThat(job.run().state()).isEqualTo(JobState.SUCCEEDED);
    }

    @Test
    void failsForADeadChildThatALaterAttemptNoLongerSpawns() {
        AtomicBoolean spawns = new AtomicBoolean(true);
        TestJob job = createJob((_, attempt) -> {
            if (spawns.getAndSet(false)) {
                attempt.spawn("pick", new Pick(1));
            }
        });
        job.run().children("pick").fail();

        assertThat(job.run().reason()).isEqualTo("child-failed");
    }

    @Test
    void keepsTheWinnerOfAwaitFirstAcrossACrash() {
        TestJob job = createJob((_, attempt) -> attempt.result(
                attempt.awaitFirst("race", attempt.spawn("slow", new Pick(1)), attempt.spawn("fast", new Pick(2)))
                        .name()));
        job.run().children("fast").succeed();
        job.children("slow").succeed();

        assertThat(job.crash(Crash.beforeOperation("race")).run().result(String.class))
                .isEqualTo("fast");
    }

    @Test
    void retriesAStepUnderItsOwnPolicy() {
        TestJob job = createJob((_, attempt) -> attempt.step("call", new RetryPolicy(2, Backoff.of(ofHours(1))), () -> {
            throw new IOException("unavailable");
        }));

        assertThat(job.run().state()).isEqualTo(JobState.SUSPENDED);
        assertThat(job.run().reason()).isEqualTo("attempts-exhausted");
    }

    @Test
    void holdsTheJobsOfAnOpenBatchUntilItsNodeStarts() {
        TestJob job = TestJob.of(Flow.of("f").addSignal("go", null).addOpenBatch("picks", "pick", after("go")));

        assertThat(job.addToBatch("picks", List.of(new Pick(1))).run().spawned())
                .isEmpty();
        job.signal("go", true).run().children("picks").succeed();
        assertThat(job.state()).isEqualTo(JobState.SUSPENDED);
        assertThat(job.closeBatch("picks").run().state()).isEqualTo(JobState.SUCCEEDED);
    }

    @Test
    void compensatesANodeWhoseSpawnACrashSeparatedFromItsCompensation() {
        NewJob refund = NewJob.of("refund", Map.of());
        TestJob job =
                TestJob.of(Flow.of("f").add("charge", new Order(1), NodeOptions.NONE.compensate(refund, "inputs")));

        job.crash(Crash.afterOperation("charge")).run().children("charge").succeed("ch_1");

        assertThat(job.cancel().compensations())
                .extracting(NewJob::payload)
                .containsExactly(JsonText.parse("{\"inputs\":{\"charge\":\"ch_1\"}}"));
    }

    @Test
    void endsAFlowWhoseResultsExceedThePayloadLimit() {
        TestJob job = TestJob.of(Flow.of("f")
                .add("a", new Pick(1))
                .add("b", new Pick(2))
                .add("c", new Pick(3), after("a", "b").resultsField("inputs")));
        job.run().children("a").succeed("x".repeat(600_000));
        job.children("b").succeed("x".repeat(600_000));

        assertThat(job.run().state()).isEqualTo(JobState.DEAD);
        assertThat(job.error()).contains("nodes.c.payload", "the limit is 1 MiB");
    }
}

package dev.windlass.testkit;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windlass.job.Job;
import dev.windlass.job.JobQueue;
import dev.windlass.job.JobState;
import dev.windlass.job.NewJob;
import dev.windlass.json.JsonText;
import dev.windlass.retry.Backoff;
import dev.windlass.worker.handler.Attempt;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class TestJobTest {
    @JobQueue("orders")
    record Order(long id) implements Job {}

    private final List<String> effects = new ArrayList<>();

    private void fulfil(Order order, Attempt attempt) throws Exception {
        String charge = attempt.step("charge", String.class, () -> {
            effects.add("charge");
            return "ch_" + order.id();
        });
        attempt.log("charged");
        attempt.step("ship", () -> effects.add("ship"));
        attempt.progress(2, 2);
        attempt.result(charge);
    }

    private TestJob order() {
        return TestJob.of(new Order(7), Order.class, this::fulfil);
    }

    @Test
    void showsWhatTheHandlerLeft() {
        TestJob job = order().use((payload, attempt, next) -> {
                    effects.add("around " + payload);
                    next.run();
                })
                .run();
        assertThat(job.result(String.class)).isEqualTo("ch_7");
        assertThat(job.steps()).containsExactly("charge", "ship");
        assertThat(job.log()).containsExactly("charged");
        assertThat(job.progress()).hasToString("{\"done\":2,\"total\":2}");
        assertThat(effects).containsExactly("around Order[id=7]", "charge", "ship");
        assertThatThrownBy(job::run).hasMessageContaining("does not run again");
    }

    @Test
    void aCrashBeforeOrAfterAStepRepeatsNothingAndUsesNoAttempt() {
        TestJob job = order().crash(Crash.beforeStep("charge"));
        assertThat(effects).isEmpty();
        job.crash(Crash.afterStep("charge"));
        assertThat(job.log()).isEmpty();
        job.crash(Crash.beforeStep("ship")).crash(Crash.atEnd());
        assertThat(job.state()).isEqualTo(JobState.WAITING);

        assertThat(job.run().result(String.class)).isEqualTo("ch_7");
        assertThat(effects).containsExactly("charge", "ship");
        assertThat(job.failures()).isZero();
    }

    @Test
    void aCrashBeforeAStepIsSavedRepeatsItsWork() {
        order().crash(Crash.beforeSaving("charge")).run();
        assertThat(effects).containsExactly("charge", "charge", "ship");
    }

    @Test
    void aCrashEndsAJobThatRunsAtMostOnce() {
        assertThat(order().settings(s -> s.maxAttempts(1)).crash(Crash.atEnd()).reason())
                .isEqualTo("worker-lost");
    }

    @Test
    void aCrashThatIsNeverReachedFailsTheTest() {
        assertThatThrownBy(() -> order().crash(Crash.afterStep("chrage")))
                .isInstanceOf(AssertionError.class)
                .hasMessageContaining("after-step chrage", "[charge, ship]");
    }

    @Test
    void aLongJobResumesFromItsCheckpoint() {
        TestJob.of(new Order(1), Order.class, (order, attempt) -> {
                    for (int row = attempt.lastCheckpoint(Integer.class).orElse(0); row < 4; row++) {
                        effects.add("row " + row);
                        attempt.checkpoint(row + 1);
                    }
                })
                .crash(Crash.afterCheckpoints(2))
                .run();
        assertThat(effects).containsExactly("row 0", "row 1", "row 2", "row 3");
    }

    @Test
    void failuresFollowTheRetryPolicyWithOneKey() {
        Job order = new Order(1).with(o -> o.idempotencyKey("k").maxAttempts(3).backoff(Backoff.of(ofHours(1))));
        TestJob job = TestJob.of(order, Order.class, (payload, attempt) -> {
            effects.add(attempt.idempotencyKey() + attempt.number());
            throw new IOException("refused");
        });
        assertThat(job.run().nextWait()).isEqualTo(ofHours(1));
        assertThat(job.runToEnd().reason()).isEqualTo("attempts-exhausted");
        assertThat(effects).containsExactly("k1", "k2", "k3");
        assertThatThrownBy(() -> job.result(String.class)).hasMessageContaining("java.io.IOException: refused");
    }

    @Test
    void aPayloadThatDoesNotFitNamesItsField() {
        TestJob job = TestJob.of(NewJob.of("orders", JsonText.parse("{}")), Order.class, this::fulfil)
                .run();
        assertThat(job.reason()).isEqualTo("bad-payload");
        assertThat(job.error()).startsWith("payload.id: ");
    }

    @Test
    void aJobThatSnoozesForEverFailsTheTest() {
        TestJob job = TestJob.of(new Order(1), Order.class, (order, attempt) -> {
            throw attempt.snooze(ofMinutes(1));
        });
        assertThat(job.run().state()).isEqualTo(JobState.SCHEDULED);
        assertThatThrownBy(job::runToEnd).hasMessageContaining("has not ended");
    }

    @Test
    void aTimeoutStopsTheHandler() {
        TestJob job = TestJob.of(new Order(1), Order.class, (order, attempt) -> new CountDownLatch(1).await());
        assertThat(job.settings(s -> s.timeout(ofMillis(20))).run().error()).isEqualTo("timed out after 20ms");
        assertThat(Thread.interrupted()).isFalse();
    }

    @Test
    void aLoopHandlerRunsOnALoopAndCanCrashToo() {
        TestJob job = TestJob.onLoop(
                new Order(1),
                Order.class,
                (order, attempt) -> attempt.stepAsync("ask", Boolean.class, () -> {
                            effects.add("ask");
                            return CompletableFuture.supplyAsync(() -> true);
                        })
                        .thenRun(() -> attempt.result(attempt.loop().inLoop())));
        assertThat(job.crash(Crash.afterStep("ask")).run().result(Boolean.class))
                .isTrue();
        assertThat(effects).containsExactly("ask");
    }
}

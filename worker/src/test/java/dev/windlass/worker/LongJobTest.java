package dev.windlass.worker;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.job.JobInfo;
import dev.windlass.worker.handler.LoopHandler;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class LongJobTest extends Rig {
    @Test
    void aStepIsDoneOnceAcrossRetriesAndAReplay() {
        AtomicInteger charges = new AtomicInteger();
        AtomicBoolean down = new AtomicBoolean(true);
        start((job, attempt) -> {
            attempt.result(attempt.step("charge", Integer.class, charges::incrementAndGet));
            attempt.step("nothing", String.class, () -> null);
            if (down.get()) {
                throw new IOException("the mail server is down");
            }
        });
        String id = enqueue(o -> o.maxAttempts(2).backoff(AT_ONCE));
        assertThat(ended(id).steps()).containsOnlyKeys("charge", "nothing");

        down.set(false);
        windlass.dlq().replay(id);

        assertThat(ended(id).result()).hasToString("1");
        assertThat(charges).hasValue(1);
    }

    @Test
    void aStepNameThatIsUsedTwiceEndsTheJob() {
        start((job, attempt) -> {
            attempt.step("send", () -> {});
            attempt.step("send", () -> {});
        });

        JobInfo job = ended(enqueue());

        assertThat(job.reason()).isEqualTo("permanent-failure");
        assertThat(job.error()).contains("\"send\" is used twice");
    }

    @Test
    void progressAndTheLogShowWhileTheJobRunsAndTheirLastWordsAreKept() {
        CountDownLatch seen = new CountDownLatch(1);
        start((job, attempt) -> {
            attempt.progress(1, 10_000);
            attempt.log("begun");
            seen.await();
            for (int done = 2; done <= 10_000; done++) {
                attempt.progress(done, 10_000);
                attempt.log("row " + done);
            }
        });
        String id = enqueue();

        awaitWithTimeout()
                .until(() -> job(id).progress() != null && job(id).log().size() == 1);
        seen.countDown();

        JobInfo job = job(ended(id).id());
        assertThat(job.progress()).hasToString("{\"done\":10000,\"total\":10000}");
        assertThat(job.log()).hasSizeBetween(1000, 5000);
        assertThat(job.log().get(job.log().size() - 1).message()).isEqualTo("row 10000");
    }

    @Test
    void aLoopHandlerRunsOnTheLoopWithItsTimersStepsAndCheckpoints() {
        AtomicInteger calls = new AtomicInteger();
        LoopHandler<Mail> handler = (job, attempt) -> attempt.loop()
                .sleep(ofMillis(5))
                .thenCompose(woken -> attempt.stepAsync(
                        "call", Integer.class, () -> CompletableFuture.supplyAsync(calls::incrementAndGet)))
                .thenCompose(call -> {
                    if (attempt.lastCheckpoint(String.class).isPresent()) {
                        attempt.result(List.of(call, attempt.loop().inLoop()));
                        return attempt.loop().yieldNow();
                    }
                    return attempt.checkpointAsync("half").thenRun(() -> attempt.fail("not yet", ofMillis(1)));
                });
        start(Worker.on(windlass).handleOnLoop(Mail.class, handler));

        JobInfo job = ended(enqueue());

        assertThat(outcomes(job)).containsExactly("failed", "succeeded");
        assertThat(job.result()).hasToString("[1,true]");
    }

    @Test
    void thousandsOfLoopHandlersWaitAtOnceWithoutTheSharedSlots() {
        CompletableFuture<Void> gate = new CompletableFuture<>();
        enqueue(3000, Mail::new);
        Worker worker = start(Worker.on(windlass)
                .maxConcurrency(1)
                .handleOnLoop(Mail.class, (job, attempt) -> gate, o -> o.concurrency(2000)));

        awaitWithTimeout().until(() -> worker.info().running() == 2000);
        assertThat(mail().counts().running()).isEqualTo(2000);
        gate.complete(null);

        awaitSuccesses(3000);
    }

    @Test
    void aLoopHandlerThatBlocksOrReturnsNoStageIsToldSoAndOneThatTimesOutHearsOfIt() {
        start(Worker.on(windlass).handleOnLoop(Mail.class, (job, attempt) -> {
            CompletableFuture<Void> call = new CompletableFuture<>();
            attempt.onStop(() -> call.cancel(true));
            if (job.n() == 0) {
                attempt.checkpoint(1);
            }
            return job.n() == 1 ? null : call;
        }));

        List<String> ids =
                enqueue(3, n -> new Mail(n).with(o -> o.maxAttempts(1).timeout(ofMillis(20))));

        assertThat(ended(ids.get(0)).error()).contains("use checkpointAsync()");
        assertThat(ended(ids.get(1)).error()).contains("must return a stage");
        assertThat(ended(ids.get(2)).error()).isEqualTo("timed out after 20ms");
    }
}

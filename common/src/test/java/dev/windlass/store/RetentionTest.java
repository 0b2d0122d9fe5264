package dev.windlass.store;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.windlass.dlq.Cause;
import dev.windlass.error.NotFoundException;
import dev.windlass.internal.client.JobCompletionWatcher;
import dev.windlass.internal.client.RedisClientRuntime;
import dev.windlass.job.JobInfo;
import dev.windlass.json.JsonText;
import dev.windlass.queue.History;
import dev.windlass.retry.Failure;
import dev.windlass.retry.Outcome;
import dev.windlass.spi.worker.ClaimedJob;
import dev.windlass.spi.worker.JobId;
import dev.windlass.testing.RawQueue;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RetentionTest extends QueueFixture {
    @Test
    void anAwaitedResultIsReadEvenWithNoHistory() {
        set(s -> s.history(new History(ofDays(1), 0, 0)));
        String id = add(1);
        CompletableFuture<Optional<JobInfo>> ended = windlass.jobs().awaitAsync(id, ofHours(1));
        await().until(() -> RawQueue.read(windlass, QUEUE).members("watched").size() == 1);

        worker.finish(worker.claim(1), new Outcome.Succeeded(JsonText.parse("42")));

        assertThat(ended.join().orElseThrow().result()).hasToString("42");
        pass(ofSeconds(2));
        runMaintenance();
        assertThatThrownBy(() -> windlass.jobs().await(id, ofHours(1))).isInstanceOf(NotFoundException.class);
    }

    @Test
    void cancellingAWaitRemovesItsWaiter() {
        JobCompletionWatcher watcher = RedisClientRuntime.of(windlass.runtime()).completionWatcher();
        CompletableFuture<Optional<JobInfo>> ended = watcher.await(JobId.parse(add(1)), ofHours(1));
        assertThat(watcher.countAwaitedJobs()).isEqualTo(1);

        ended.cancel(false);

        assertThat(watcher.countAwaitedJobs()).isZero();
    }

    @Test
    void oneCallTrimsABoundedNumberOfAttemptRecords() {
        int jobCount = 150;
        windlass.enqueueAll(jobs(jobCount, QueueFixture::job));
        for (int round = 0; round < 100; round++) {
            worker.finish(worker.claim(jobCount), new Outcome.Snoozed(Duration.ZERO, false));
        }
        worker.succeed(worker.claim(jobCount));
        pass(ofDays(8));

        assertThat(windlass.queues().runMaintenance(QUEUE)).isTrue();
        assertThat(RawQueue.read(windlass, QUEUE).hash("notes"))
                .hasSizeBetween(100 * jobCount - 5100, 100 * jobCount - 100);
        assertThat(leftovers()).isEmpty();
    }

    @Test
    void theLargestCauseIsReportedAfterManyOtherCauses() {
        windlass.enqueueAll(jobs(220, QueueFixture::job));
        List<ClaimedJob> claimed = worker.claim(220);
        worker.exchange(
                IntStream.range(0, 210)
                        .mapToObj(index -> worker.report(
                                claimed.get(index),
                                Outcome.GaveUp.permanently(Failure.of(
                                        "no user " + (char) ('a' + index / 26) + (char) ('a' + index % 26)))))
                        .toList(),
                0);
        worker.giveUp(claimed.subList(210, 220), "database is down");

        assertThat(windlass.dlq().summary(IN_QUEUE)).hasSize(200).startsWith(new Cause(QUEUE, "database is down", 10));
    }

    @Test
    void causeCountsInTheFormat1HashAreCarriedOver() {
        add(1);
        worker.giveUp(worker.claim(1), "no");
        // The helper writes a job's local id as the field, which serves as a cause here.
        String id = add(2);
        RawQueue.tamper(windlass, "causes", id, "7");

        worker.giveUp(worker.claim(1), "no");

        assertThat(windlass.dlq().summary(IN_QUEUE))
                .containsExactly(new Cause(QUEUE, JobId.parse(id).local(), 7), new Cause(QUEUE, "no", 2));
        assertThat(RawQueue.read(windlass, QUEUE).hash("causes")).isEmpty();
    }
}

package dev.windlass.store;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.windlass.job.AttemptInfo;
import dev.windlass.job.JobInfo;
import dev.windlass.job.JobState;
import dev.windlass.retry.Backoff;
import dev.windlass.retry.Outcome;
import dev.windlass.series.Chart;
import dev.windlass.series.Point;
import dev.windlass.series.Window;
import dev.windlass.spi.worker.ClaimedJob;
import dev.windlass.testing.HandWorker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the queue, the job and the charts report after an attempt that did not run to its end. */
class RequeueTest extends QueueFixture {
    private static final Outcome INTERRUPTED = new Outcome.Interrupted("shutdown", Duration.ZERO);

    @ParameterizedTest
    @ValueSource(ints = {0, 5})
    void oldestWaitingTimeCountsFromTheDueTimeAfterLostWorkers(int priority) {
        add("oldest", o -> o.priority(priority));
        pass(ofSeconds(10));
        add("newer");

        for (int lossCount = 1; lossCount <= 2; lossCount++) {
            worker.claim(2);
            loseWorkers();
            assertThat(queue().oldestWaitingMs()).isEqualTo(10_000 + lossCount * 2L * HandWorker.LEASE.toMillis());
        }
    }

    @Test
    void waitingTimeExcludesTheRunTimeOfAnInterruptedAttempt() {
        add(1);
        List<ClaimedJob> claimed = worker.claim(1);
        pass(ofSeconds(9));
        worker.finish(claimed, INTERRUPTED);
        long requeuedAt = namespace.clock().millis();
        pass(ofSeconds(2));

        assertThat(queue().oldestWaitingMs()).isEqualTo(11_000);
        assertThat(worker.claim(1).getFirst().dueAt()).isEqualTo(requeuedAt);
    }

    @Test
    void aJobThatDiesWithItsWorkerIsChartedOnce() {
        add(1, o -> o.maxAttempts(1));
        worker.claim(1);
        loseWorkers();
        runMaintenance();

        for (Chart chart :
                List.of(windlass.series().chart(Window.HOUR), windlass.series().chart(QUEUE, Window.HOUR))) {
            assertThat(chart.points().stream().mapToLong(Point::died).sum()).isEqualTo(1);
        }
    }

    @Test
    void aRunningJobReportsThatItIsBeingCancelled() {
        String id = add(1);
        List<ClaimedJob> claimed = worker.claim(1);
        assertThat(info(id).cancelling()).isFalse();

        windlass.jobs().cancel(id);
        assertThat(info(id)).extracting(JobInfo::state, JobInfo::cancelling).containsExactly(JobState.RUNNING, true);

        worker.finish(claimed, new Outcome.Cancelled());
        assertThat(info(id).cancelling()).isFalse();
    }

    @Test
    void attemptNumbersSkipSnoozesBeyondTheRetainedRecords() {
        String id = add(1, o -> o.maxAttempts(1000).backoff(Backoff.of(Duration.ZERO)));
        for (int round = 0; round < 60; round++) {
            worker.fail(worker.claim(1), "no");
            worker.finish(worker.claim(1), new Outcome.Snoozed(Duration.ZERO, false));
        }
        worker.succeed(worker.claim(1));

        List<Integer> expected = new ArrayList<>();
        IntStream.rangeClosed(11, 60).forEach(number -> Collections.addAll(expected, number, null));
        expected.add(61);
        assertThat(info(id).attempts()).map(AttemptInfo::number).isEqualTo(expected);
    }

    @Test
    void anotherWorkersClaimChartsAJobThatDiedWithItsWorker() {
        add(1, o -> o.maxAttempts(1));
        worker.claim(1);
        HandWorker survivor = new HandWorker(windlass, QUEUE);
        for (int round = 0; round < 2; round++) {
            pass(HandWorker.LEASE);
            survivor.claim(1);
        }

        await().until(() -> windlass.series().chart(Window.HOUR).points().stream()
                        .mapToLong(Point::died)
                        .sum()
                == 1);
    }
}

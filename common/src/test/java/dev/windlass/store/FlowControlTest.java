package dev.windlass.store;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windlass.error.QueueFullException;
import dev.windlass.job.JobInfo;
import dev.windlass.job.JobState;
import dev.windlass.queue.Rate;
import dev.windlass.retry.Backoff;
import dev.windlass.retry.Outcome;
import dev.windlass.spi.worker.AckAndClaimRequest;
import dev.windlass.spi.worker.ClaimedJob;
import dev.windlass.testing.HandWorker;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FlowControlTest extends QueueFixture {
    @Test
    void groupsAndUngroupedJobsTakeTurns() {
        windlass.enqueueAll(jobs(50, i -> job("big").with(o -> o.group("big"))));
        windlass.enqueueAll(jobs(50, i -> job("plain")));
        windlass.enqueueAll(jobs(2, i -> job("small").with(o -> o.group("small"))));

        assertThat(drain(1).subList(0, 6)).containsExactlyInAnyOrder("big", "big", "small", "small", "plain", "plain");
    }

    @Test
    void oneClaimIsSharedEquallyBetweenGroups() {
        windlass.enqueueAll(jobs(60, i -> job(i / 20).with(o -> o.group("g" + i / 20))));

        assertThat(payloads(worker.claim(6))).containsExactlyInAnyOrder("0", "0", "1", "1", "2", "2");
    }

    @Test
    void jobsOfManyGroupsAreClaimedAheadFourATurnUnlessGroupsHaveALimit() {
        windlass.enqueueAll(jobs(400, i -> job(i % 40).with(o -> o.group("g" + i % 40))));

        assertThat(claimAhead(80))
                .hasSize(80)
                .extracting(job -> job.options().group())
                .hasSameElementsAs(IntStream.range(0, 20).mapToObj(i -> "g" + i).toList());
        assertThat(claimAhead(500)).hasSizeBetween(80, 100);
        set(s -> s.groupMaxRunning(100));
        assertThat(claimAhead(80)).isEmpty();
    }

    @Test
    void prefetchesNothingFromSoFewGroupsThatTheirQuantumWouldGrow() {
        windlass.enqueueAll(jobs(400, i -> job(i).with(o -> o.group("g" + i % 20))));

        assertThat(claimAhead(100)).isEmpty();
    }

    @Test
    void oneCallClaimsAtMostAFifthOfABatchOfJobsWithAStatus() {
        windlass.enqueueAll(jobs(300, i -> job(i).with(o -> o.maxAttempts(2))));

        AckAndClaimRequest.Response response = worker.exchange(List.of(), 300);

        assertThat(response.jobs()).hasSize(100);
        assertThat(response.claimable()).isTrue();
    }

    private List<ClaimedJob> claimAhead(int jobs) {
        return worker.claims()
                .ackAndClaim(new AckAndClaimRequest(List.of(), 0, jobs, false, false))
                .join()
                .jobs();
    }

    @Test
    void priorityComesBeforeTurns() {
        add("low", o -> o.priority(-1));
        add("plain");
        add("high", o -> o.priority(5).group("a"));
        add("high too", o -> o.priority(5).group("a"));
        add("top", o -> o.priority(100));

        assertThat(drain(2)).containsExactly("top", "high", "high too", "plain", "low");
    }

    @Test
    void aJobThatHasFallenDueGoesBeforeOneEnqueuedLater() {
        add("due", o -> o.delay(ofSeconds(1)));
        pass(ofSeconds(2));
        add("new");

        assertThat(drain(1)).containsExactly("due", "new");
    }

    @Test
    void aDelayAndABackoffFarLongerThanTheLeaseGiveOneRunEachAndNeverEarly() {
        add(1, o -> o.delay(ofDays(400)).backoff(Backoff.of(ofDays(400))));
        for (int attempt = 0; attempt < 2; attempt++) {
            pass(ofDays(400).minusMillis(1));
            AckAndClaimRequest.Response early = worker.exchange(List.of(), 5);
            assertThat(early.jobs()).isEmpty();
            assertThat(early.wakeIn()).isEqualTo(ofMillis(1));
            pass(ofMillis(1));
            List<ClaimedJob> claimed = worker.claim(5);
            assertThat(claimed).hasSize(1);
            worker.fail(claimed, "not yet");
        }
    }

    @Test
    void maxRunningHoldsAcrossWorkersAndChangesLive() {
        set(s -> s.maxRunning(3));
        windlass.enqueueAll(jobs(10, QueueFixture::job));
        HandWorker other = new HandWorker(windlass, QUEUE);

        assertThat(worker.claim(2)).hasSize(2);
        assertThat(other.claim(5)).hasSize(1);
        set(s -> s.maxRunning(5));
        assertThat(other.claim(5)).hasSize(2);
    }

    @Test
    void aRateHoldsInASlidingWindowAndSaysWhenItLifts() {
        set(s -> s.rateLimit(new Rate(3, ofMinutes(1))));
        windlass.enqueueAll(jobs(10, QueueFixture::job));
        worker.succeed(worker.claim(1));
        pass(ofSeconds(50));
        assertThat(drain(5)).hasSize(2);

        Duration wakeIn = worker.exchange(List.of(), 5).wakeIn();
        assertThat(wakeIn).isBetween(ofSeconds(10), ofSeconds(11));
        pass(wakeIn);
        assertThat(drain(5)).hasSize(1);
    }

    @Test
    void aNewWorkersFirstJobsCountAsStartingLate() {
        set(s -> s.rateLimit(new Rate(1, ofSeconds(1))));
        windlass.enqueueAll(jobs(3, QueueFixture::job));

        Duration afterFirst = worker.exchange(List.of(), 5).wakeIn();
        pass(afterFirst);

        assertThat(afterFirst).hasMillis(1270);
        assertThat(worker.exchange(List.of(), 5).wakeIn()).hasMillis(1020);
    }

    @Test
    void aGroupAtItsLimitsDoesNotHoldUpOthers() {
        set(s -> s.groupMaxRunning(1).groupRateLimit(new Rate(2, ofMinutes(1))));
        windlass.enqueueAll(jobs(3, i -> job("a").with(o -> o.group("a"))));
        add("b", o -> o.group("b"));

        List<ClaimedJob> first = worker.claim(9);
        assertThat(payloads(first)).containsExactly("a", "b");
        worker.succeed(first);
        assertThat(drain(9)).containsExactly("a");
        pass(ofSeconds(61));
        assertThat(drain(9)).containsExactly("a");
    }

    @Test
    void anOrderedGroupKeepsItsOrderThroughRetriesAndLostWorkers() {
        set(s -> s.groupOrdered(true).backoff(Backoff.of(ofMinutes(5))));
        windlass.enqueueAll(jobs(3, i -> job(i).with(o -> o.group("order-7"))));

        worker.fail(worker.claim(9), "locked");
        assertThat(worker.claim(9)).isEmpty();
        pass(ofMinutes(5));
        for (int loss = 0; loss < 3; loss++) {
            assertThat(payloads(new HandWorker(windlass, QUEUE).claim(9))).containsExactly("0");
            loseWorkers();
        }
        assertThat(drain(9)).containsExactly("0", "1", "2");
        assertThatThrownBy(() -> add(3, o -> o.priority(1))).hasMessageContaining("groupOrdered");
    }

    @Test
    void aJobThatLosesFiveWorkersIsDeadHavingUsedNoAttempt() {
        String id = add("poison");
        for (int loss = 0; loss < 5; loss++) {
            assertThat(new HandWorker(windlass, QUEUE).claim(1))
                    .extracting(ClaimedJob::suspect)
                    .containsExactly(loss >= 2);
            loseWorkers();
        }

        assertThat(info(id).reason()).isEqualTo("worker-lost");
        assertThat(queue().totals().failedAttempts()).isZero();
    }

    @Test
    void aHoldStopsTheGroupOrElseTheQueue() {
        add("a1", o -> o.group("a"));
        worker.finish(worker.claim(1), new Outcome.Snoozed(ofMinutes(1), true));
        add("a2", o -> o.group("a"));
        add("plain");
        assertThat(drain(9, new Outcome.Snoozed(ofMinutes(2), true))).containsExactly("plain");

        pass(ofMinutes(1));
        assertThat(drain(9)).isEmpty();
        pass(ofMinutes(1));
        assertThat(drain(9)).containsExactlyInAnyOrder("a1", "a2", "plain");
    }

    @Test
    void expiryCountsFromWhenTheJobFellDueAndEndsWithItsFirstStart() {
        String late = add("late", o -> o.delay(ofMinutes(1)).expiresIn(ofSeconds(1)));
        add("in time", o -> o.delay(ofMinutes(1)).expiresIn(ofSeconds(2)));
        pass(ofSeconds(61));
        worker.fail(worker.claim(9), "once");
        pass(ofHours(1));

        assertThat(drain(9)).containsExactly("in time");
        assertThat(info(late))
                .extracting(JobInfo::state, JobInfo::reason)
                .containsExactly(JobState.CANCELLED, "expired");
    }

    @Test
    void maxWaitingRefusesUntilThereIsRoom() {
        set(s -> s.maxWaiting(2));
        add(1);
        add(2, o -> o.delay(ofHours(1)));

        assertThatThrownBy(() -> add(3)).isInstanceOf(QueueFullException.class).hasMessageContaining("maxWaiting of 2");
        worker.claim(1);
        add(3);
        assertThat(queue().totals().enqueued()).isEqualTo(3);
    }

    @Test
    void largePayloadsAreClaimedAFewAtATime() {
        windlass.enqueueAll(jobs(6, i -> job(i + "x".repeat(400_000))));

        assertThat(worker.claim(6)).hasSize(2);
        assertThat(drain(6)).extracting(payload -> payload.charAt(0)).containsExactly('2', '3', '4', '5');
    }
}

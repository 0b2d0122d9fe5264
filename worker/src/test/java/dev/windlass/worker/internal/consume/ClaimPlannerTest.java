package dev.windlass.worker.internal.consume;

import static dev.windlass.spi.worker.WorkerStore.BATCH_SIZE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.worker.internal.consume.ClaimPlanner.Blocker;
import dev.windlass.worker.internal.consume.ClaimPlanner.Capacity;
import dev.windlass.worker.internal.consume.ClaimPlanner.Plan;
import dev.windlass.worker.internal.consume.ClaimPlanner.State;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Each test starts from a consumer of concurrency 10 with nothing running, a backlog of slow jobs, and no limit reached. */
class ClaimPlannerTest {
    private static final long ONE_MILLISECOND = 1_000_000;

    private int concurrency = 10;
    private int runningCount;
    private int prefetchedCount;
    private int reportCount;
    private long expectedRunNanos = 100 * ONE_MILLISECOND;
    private boolean callRequired;
    private boolean reportsFirst;
    private boolean draining;
    private boolean mayHaveJobs = true;
    private boolean idle;
    private boolean grantsPrefetch = true;
    private boolean hasSuspects;
    private boolean hasLargeJobs;
    private int availablePermits = 1000;
    private boolean permitsContended;
    private boolean suspectPermit = true;
    private int smallRecordCount = 10_000;
    private boolean largeRecordsFit = true;

    private Plan planCall() {
        return ClaimPlanner.planCall(
                new State(
                        concurrency,
                        runningCount,
                        prefetchedCount,
                        reportCount,
                        expectedRunNanos,
                        callRequired,
                        reportsFirst,
                        draining,
                        mayHaveJobs,
                        new QueueHints(idle, grantsPrefetch, hasSuspects, hasLargeJobs)),
                new Capacity(availablePermits, permitsContended, suspectPermit, smallRecordCount, largeRecordsFit));
    }

    private static Plan claimOf(int permits, int prefetch) {
        return new Plan(true, permits, prefetch, false, false, false, Blocker.NONE);
    }

    private static Plan noCall(Blocker blocker) {
        return new Plan(false, 0, 0, false, false, false, blocker);
    }

    @Test
    void claimsOneSlowJobPerFreePermit() {
        runningCount = 3;
        assertThat(planCall()).isEqualTo(claimOf(7, 0));
    }

    @Test
    void makesNoCallForAnIdleQueue() {
        idle = true;
        mayHaveJobs = false;
        assertThat(planCall()).isEqualTo(noCall(Blocker.NONE));
    }

    @Test
    void prefetchesFiveMillisecondsOfShortJobs() {
        expectedRunNanos = ONE_MILLISECOND;
        assertThat(planCall()).isEqualTo(claimOf(10, 50));
    }

    @Test
    void prefetchesNothingAfterAnIdleReply() {
        expectedRunNanos = ONE_MILLISECOND;
        idle = true;
        assertThat(planCall()).isEqualTo(claimOf(10, 0));
    }

    @Test
    void delaysReportsUntilHalfThePrefetchedJobsHaveStarted() {
        expectedRunNanos = ONE_MILLISECOND;
        reportCount = 20;
        prefetchedCount = 26;
        assertThat(planCall()).isEqualTo(noCall(Blocker.NONE));

        prefetchedCount = 25;
        assertThat(planCall()).isEqualTo(claimOf(0, 25));
    }

    @Test
    void doesNotRepeatAPrefetchThatTheQueueDenied() {
        expectedRunNanos = ONE_MILLISECOND;
        runningCount = concurrency;
        grantsPrefetch = false;
        assertThat(planCall()).isEqualTo(noCall(Blocker.NONE));
    }

    @Test
    void prefetchesOnlyForTheGrantedPermitsUnderContention() {
        expectedRunNanos = ONE_MILLISECOND;
        availablePermits = 2;
        assertThat(planCall()).isEqualTo(claimOf(2, 10));
    }

    @Test
    void waitsForASharedPermit() {
        availablePermits = 0;
        assertThat(planCall()).isEqualTo(noCall(Blocker.PERMITS));
    }

    @Test
    void claimsNoMoreSmallJobsThanFitTheirBudget() {
        expectedRunNanos = ONE_MILLISECOND;
        smallRecordCount = 14;
        assertThat(planCall()).isEqualTo(claimOf(10, 4));

        smallRecordCount = 0;
        assertThat(planCall()).isEqualTo(noCall(Blocker.SMALL_RECORD_BYTES));
    }

    @Test
    void onlyAQueueOfLargeJobsWaitsForTheirBudget() {
        largeRecordsFit = false;
        assertThat(planCall()).isEqualTo(claimOf(10, 0));

        hasLargeJobs = true;
        assertThat(planCall()).isEqualTo(noCall(Blocker.LARGE_RECORD_BYTES));
    }

    @Test
    void aRequiredCallAsksForSmallJobsWhileLargeJobsDoNotFit() {
        hasLargeJobs = true;
        largeRecordsFit = false;
        callRequired = true;
        assertThat(planCall()).isEqualTo(new Plan(true, 10, 0, false, false, false, Blocker.LARGE_RECORD_BYTES));
    }

    @Test
    void requestsASuspectOnlyWithTheSuspectPermit() {
        hasSuspects = true;
        assertThat(planCall()).isEqualTo(new Plan(true, 10, 0, true, false, false, Blocker.NONE));

        suspectPermit = false;
        assertThat(planCall()).isEqualTo(new Plan(true, 10, 0, false, false, true, Blocker.NONE));
    }

    @Test
    void noStateExceedsALimitOrDropsARequiredCall() {
        Random random = new Random(13);
        for (int iteration = 0; iteration < 20_000; iteration++) {
            randomizeState(random);

            Plan plan = planCall();

            int jobCount = plan.permits() + plan.prefetch();
            assertThat(plan.permits()).isBetween(0, Math.min(availablePermits, concurrency - runningCount));
            assertThat(jobCount).isBetween(plan.permits(), Math.min(smallRecordCount, BATCH_SIZE));
            assertThat(jobCount > 0 && (draining || reportsFirst || !plan.call()))
                    .isFalse();
            assertThat(plan.permits() > 0 && prefetchedCount > 0).isFalse();
            assertThat(plan.suspect() && !suspectPermit).isFalse();
            assertThat(plan.largeRecords() && !largeRecordsFit).isFalse();
            assertThat(!plan.call() && (callRequired || (reportCount > 0 && prefetchedCount == 0)))
                    .isFalse();
            assertThat(plan.call() && jobCount == 0 && reportCount == 0 && !callRequired)
                    .isFalse();
        }
    }

    private void randomizeState(Random random) {
        concurrency = 1 + randomCount(random);
        runningCount = random.nextInt(concurrency + 1);
        prefetchedCount = randomCount(random);
        reportCount = randomCount(random);
        expectedRunNanos = random.nextLong(1L << random.nextInt(27));
        callRequired = random.nextBoolean();
        reportsFirst = reportCount > 0 && random.nextInt(4) == 0;
        draining = random.nextInt(4) == 0;
        idle = random.nextBoolean();
        mayHaveJobs = !idle || random.nextBoolean();
        grantsPrefetch = random.nextBoolean();
        hasSuspects = random.nextBoolean();
        hasLargeJobs = random.nextBoolean();
        availablePermits = randomCount(random);
        permitsContended = random.nextBoolean();
        suspectPermit = random.nextBoolean();
        smallRecordCount = randomCount(random);
        largeRecordsFit = random.nextBoolean();
    }

    private static int randomCount(Random random) {
        return random.nextInt(1 << random.nextInt(12));
    }
}

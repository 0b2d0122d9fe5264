package dev.windlass.bench.faults.check;

import static dev.windlass.bench.faults.check.Batch.Answer.ACCEPTED;
import static dev.windlass.bench.faults.check.Batch.Answer.REFUSED;
import static dev.windlass.bench.faults.check.Batch.Answer.UNKNOWN;
import static dev.windlass.bench.faults.handlers.Journal.Ending.FAILED;
import static dev.windlass.bench.faults.handlers.Journal.Ending.NONE;
import static dev.windlass.bench.faults.handlers.Journal.Ending.STOPPED;
import static dev.windlass.bench.faults.handlers.Journal.Ending.SUCCEEDED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.bench.faults.check.Verdict.Restart;
import dev.windlass.bench.faults.handlers.FlowPlan;
import dev.windlass.bench.faults.handlers.Journal.Ending;
import dev.windlass.bench.faults.handlers.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Times here are seconds, and workers are "a" and "b". */
class CheckerTest {
    private final List<Batch> batches = new ArrayList<>();
    private final List<Seen> attempts = new ArrayList<>();
    private final List<Strike> strikes = new ArrayList<>();
    private final List<String> crashes = new ArrayList<>();
    private final Set<Job> dead = new HashSet<>();
    private long unfinishedFlowCount;

    @Test
    void anAcceptedJobHasToSucceed() {
        Job job = sent(Kind.RETRIED, 0, ACCEPTED);
        ran(job, "a", 1, 2, FAILED);
        dead.add(job);
        assertThat(violations()).containsExactly(Finding.LOST);

        ran(job, "b", 3, 4, SUCCEEDED);
        assertThat(violations()).isEmpty();
        assertThat(verdict().count(Finding.REPEATED)).isZero();
    }

    @Test
    void aJobWithAnUnknownOutcomeMayRunAndARefusedOneMayNot() {
        sent(Kind.PLAIN, 0, UNKNOWN);
        ran(sent(Kind.PLAIN, 1, UNKNOWN), "a", 1, 2, SUCCEEDED);
        Job refused = sent(Kind.PLAIN, 2, REFUSED);
        assertThat(violations()).isEmpty();

        ran(refused, "a", 1, 2, SUCCEEDED);
        assertThat(violations()).containsExactly(Finding.UNASKED);
    }

    @Test
    void aDelayedJobMayNotStartEarly() {
        ran(sent(Kind.DELAYED, 0, ACCEPTED), "a", 3, 4, SUCCEEDED);
        assertThat(violations()).isEmpty();

        ran(sent(Kind.DELAYED, 1, ACCEPTED), "a", 2, 4, SUCCEEDED);
        assertThat(violations()).containsExactly(Finding.EARLY);
    }

    @Test
    void onlyAFaultOfItsOwnWorkerAtThatTimeExplainsASecondRun() {
        Job job = sent(Kind.SLOW, 0, ACCEPTED);
        ran(job, "a", 10, 11, SUCCEEDED);
        ran(job, "b", 30, 31, SUCCEEDED);
        struck(Fault.KILL, Role.WORKER, "c", 11, 11);
        struck(Fault.FREEZE, Role.WORKER, "a", 20, 25);
        struck(Fault.DROP_REPLIES, Role.WORKER, "a", 10, 12);
        struck(Fault.RESTART, Role.REDIS, "redis", 10, 11);
        struck(Fault.KILL_PRIMARY, Role.REDIS, "redis", 1, 4);
        assertThat(violations()).containsExactly(Finding.REPEATED_UNEXPLAINED);

        struck(Fault.PARTITION, Role.WORKER, "a", 11, 19);
        assertThat(violations()).isEmpty();
        assertThat(verdict().count(Finding.REPEATED_SUCCESS)).isOne();
    }

    @Test
    void aSuccessStaysUnreportedWhileRedisIsAway() {
        Job job = sent(Kind.SLOW, 0, ACCEPTED);
        ran(job, "a", 1, 2, SUCCEEDED);
        ran(job, "b", 30, 31, SUCCEEDED);
        struck(Fault.KILL, Role.WORKER, "a", 9, 9);
        assertThat(violations()).containsExactly(Finding.REPEATED_UNEXPLAINED);

        struck(Fault.RESTART, Role.REDIS, "redis", 2, 10);
        assertThat(violations()).isEmpty();
    }

    @Test
    void onlyAFailoverExplainsASecondJobForOneKey() {
        Job job = sent(Kind.KEYED, 0, ACCEPTED);
        ran(job, "a", 1, 2, SUCCEEDED);
        attempts.add(new Seen(job, "another id", "b", micros(5), micros(6), SUCCEEDED));
        struck(Fault.KILL, Role.WORKER, "a", 2, 2);
        assertThat(violations()).containsExactly(Finding.REPEATED_UNEXPLAINED);

        struck(Fault.KILL_PRIMARY, Role.REDIS, "redis", 2, 4);
        assertThat(violations()).isEmpty();
    }

    @Test
    void aFreezeExplainsAnOverlapAndAPartitionDoesNot() {
        Job job = sent(Kind.SLOW, 0, ACCEPTED);
        ran(job, "a", 1, 22, STOPPED);
        ran(job, "b", 20, 21, SUCCEEDED);
        struck(Fault.PARTITION, Role.WORKER, "a", 2, 22);
        assertThat(violations()).containsExactly(Finding.OVERLAP_UNEXPLAINED);

        struck(Fault.FREEZE, Role.WORKER, "a", 2, 22);
        assertThat(violations()).isEmpty();
        assertThat(verdict().count(Finding.OVERLAP)).isOne();
    }

    @Test
    void anOrderedJobWaitsForTheSuccessOfTheOneBeforeIt() {
        Job first = sent(Kind.ORDERED, 0, ACCEPTED);
        ran(first, "a", 1, 2, FAILED);
        ran(first, "a", 5, 6, SUCCEEDED);
        ran(sent(Kind.ORDERED, 1, ACCEPTED), "b", 3, 4, SUCCEEDED);
        assertThat(violations()).isEmpty();

        ran(sent(Kind.ORDERED, Kind.GROUPS, ACCEPTED), "b", 3, 4, SUCCEEDED);
        assertThat(violations()).containsExactly(Finding.OVERTAKEN);
    }

    @Test
    void aSingleAttemptJobMayDieInAFaultButNeverStartsTwice() {
        Job job = sent(Kind.ONCE, 0, ACCEPTED);
        ran(job, "a", 1, 1, NONE);
        struck(Fault.KILL, Role.WORKER, "a", 1, 1);
        assertThat(violations()).containsExactly(Finding.LOST);

        dead.add(job);
        assertThat(violations()).isEmpty();

        ran(job, "b", 19, 20, SUCCEEDED);
        assertThat(violations()).containsExactly(Finding.ONCE_REPEATED);
    }

    @Test
    void aTickRunsOnceWhateverBecomesOfTheSchedulers() {
        Job tick = sent(Kind.TICK, 70, ACCEPTED);
        struck(Fault.FREEZE, Role.SCHEDULER, "s", 0, 6);
        assertThat(violations()).containsExactly(Finding.TICK_DROPPED);

        ran(tick, "a", 3, 4, SUCCEEDED);
        assertThat(violations()).isEmpty();

        ran(tick, "a", 6, 7, SUCCEEDED);
        assertThat(violations()).containsExactly(Finding.TICK_DOUBLED);
    }

    @Test
    void notEvenAFailoverExplainsASecondJobForOneTick() {
        Job tick = sent(Kind.TICK, 70, ACCEPTED);
        ran(tick, "a", 1, 2, SUCCEEDED);
        attempts.add(new Seen(tick, "another id", "b", micros(5), micros(6), SUCCEEDED));
        struck(Fault.KILL_PRIMARY, Role.REDIS, "redis", 2, 4);
        assertThat(violations()).containsExactly(Finding.TICK_DOUBLED);
    }

    @Test
    void aKilledWorkersJobHasTwentySecondsUnlessRedisHoldsItUp() {
        Job job = sent(Kind.SLOW, 0, ACCEPTED);
        ran(job, "a", 1, 1, NONE);
        ran(job, "b", 23, 24, SUCCEEDED);
        struck(Fault.KILL, Role.WORKER, "a", 2, 2);
        struck(Fault.RESTART, Role.REDIS, "redis", 4, 6);
        assertThat(violations()).containsExactly(Finding.RESTARTED_LATE);
        assertThat(verdict().secondsToRestart(Restart.USUAL)).containsExactly(21.0);

        struck(Fault.RESTART, Role.REDIS, "redis", 17, 20);
        assertThat(violations()).isEmpty();
        assertThat(verdict().secondsToRestart(Restart.AFTER_REDIS)).containsExactly(3.0);
    }

    @Test
    void recoveryLastsUntilTheSlowestQueueStartsANewJob() {
        Strike outage = new Strike(Fault.AWAY, Role.REDIS, "redis", micros(-120), 0);
        strikes.add(outage);
        ran(sent(Kind.PLAIN, 0, ACCEPTED), "a", 1, 2, SUCCEEDED);
        ran(sent(Kind.SLOW, 0, ACCEPTED), "a", 21, 22, SUCCEEDED);

        assertThat(verdict().tolls().get(outage).secondsToRecover()).containsExactly(21.0);
        assertThat(verdict().count(Finding.RECOVERED_LATE)).isOne();
    }

    @Test
    void aCrashFailsTheRun() {
        assertThat(verdict().passed()).isTrue();
        crashes.add("a ended by itself");
        assertThat(verdict().passed()).isFalse();
    }

    @Test
    void aJournalIsReadUpToItsLastWholeLine(@TempDir Path directory) throws IOException {
        Path journal = Files.writeString(
                directory.resolve("a.journal"), "start 1 10 PLAIN 7 x\nstart 2 11 SLOW 8 y\nend 1 12 FAILED\nend 2 1");

        assertThat(Seen.read("a", journal))
                .containsExactlyInAnyOrder(
                        new Seen(new Job(Kind.PLAIN, 7), "x", "a", 10, 12, FAILED),
                        new Seen(new Job(Kind.SLOW, 8), "y", "a", 11, Long.MAX_VALUE, NONE));
    }

    @Test
    void reportsAFlowWithoutAContinuationAsStuck() {
        FlowPlan plan = runFlowChildren(1);
        assertThat(violations()).containsExactly(Finding.FLOW_STUCK);

        runFlowJob(Kind.CONTINUATION, plan, "id", 4);
        assertThat(violations()).isEmpty();
        assertThat(verdict().count(Finding.FLOWS_ACCEPTED)).isOne();
    }

    @Test
    void reportsAFlowThatStaysUnfinishedAfterItsContinuation() {
        runFlowJob(Kind.CONTINUATION, runFlowChildren(1), "id", 4);
        unfinishedFlowCount = 1;

        assertThat(violations()).containsExactly(Finding.FLOW_UNFINISHED);
    }

    @Test
    void reportsAContinuationThatStartsBeforeTheLastChildEnds() {
        runFlowJob(Kind.CONTINUATION, runFlowChildren(1), "id", 2);

        assertThat(violations()).containsExactly(Finding.FLOW_CONTINUED_EARLY);
    }

    @Test
    void reportsAContinuationThatStartsBeforeTheSleepEnds() {
        runFlowJob(Kind.CONTINUATION, runFlowChildren(7), "id", 4);
        assertThat(violations()).isEmpty();

        runFlowJob(Kind.CONTINUATION, runFlowChildren(14), "id", 3);
        assertThat(violations()).containsExactly(Finding.FLOW_CONTINUED_EARLY);
    }

    @Test
    void reportsAContinuationThatStartsBeforeTheSignalIsSent() {
        FlowPlan plan = runFlowChildren(11);
        runFlowJob(Kind.CONTINUATION, plan, "id", 6);
        assertThat(violations()).containsExactly(Finding.FLOW_CONTINUED_EARLY);

        runFlowJob(Kind.SIGNAL_SENDER, plan, "id", 5);
        assertThat(violations()).isEmpty();
    }

    @Test
    void reportsASecondContinuationEvenDuringAFailover() {
        FlowPlan plan = runFlowChildren(1);
        struck(Fault.KILL_PRIMARY, Role.REDIS, "redis", 4, 6);
        runFlowJob(Kind.CONTINUATION, plan, "id", 4);
        runFlowJob(Kind.CONTINUATION, plan, "id", 8);
        assertThat(violations()).isEmpty();

        runFlowJob(Kind.CONTINUATION, plan, "second-id", 9);
        assertThat(violations()).contains(Finding.FLOW_CONTINUED_TWICE);
    }

    @Test
    void reportsARepeatedContinuationThatNoFaultExplains() {
        FlowPlan plan = runFlowChildren(1);
        runFlowJob(Kind.CONTINUATION, plan, "id", 4);
        runFlowJob(Kind.CONTINUATION, plan, "id", 8);

        assertThat(violations()).containsExactly(Finding.REPEATED_UNEXPLAINED);
    }

    @Test
    void reportsALostCompensation() {
        FlowPlan plan = runFlowChildren(10);
        runFlowJob(Kind.CONTINUATION, plan, "id", 4);
        assertThat(violations()).containsExactly(Finding.COMPENSATION_LOST);

        runFlowJob(Kind.COMPENSATION, plan, "id", 6);
        assertThat(violations()).isEmpty();
    }

    @Test
    void reportsADoubledCompensationEvenDuringAFailover() {
        FlowPlan plan = runFlowChildren(10);
        struck(Fault.KILL_PRIMARY, Role.REDIS, "redis", 6, 7);
        runFlowJob(Kind.CONTINUATION, plan, "id", 4);
        runFlowJob(Kind.COMPENSATION, plan, "id", 6);
        runFlowJob(Kind.COMPENSATION, plan, "second-id", 8);

        assertThat(violations()).containsExactly(Finding.COMPENSATION_DOUBLED);
    }

    @Test
    void reportsACompensationOfASuccessfulFlow() {
        FlowPlan plan = runFlowChildren(1);
        runFlowJob(Kind.CONTINUATION, plan, "id", 4);
        runFlowJob(Kind.COMPENSATION, plan, "id", 6);

        assertThat(violations()).containsExactly(Finding.COMPENSATION_UNEXPECTED);
    }

    @Test
    void reportsACompensationThatStartsBeforeTheFailure() {
        FlowPlan plan = runFlowChildren(10);
        runFlowJob(Kind.COMPENSATION, plan, "id", 4);
        runFlowJob(Kind.CONTINUATION, plan, "id", 6);

        assertThat(violations()).containsExactly(Finding.COMPENSATION_UNEXPECTED);
    }

    @Test
    void reportsAChildOfARejectedFlow() {
        sent(Kind.DECLARED_FLOW, 1, REFUSED);
        ran(new Job(Kind.CHILD, new FlowPlan(Kind.DECLARED_FLOW, 1).getChildNumber(0)), "a", 1, 2, SUCCEEDED);

        assertThat(violations()).containsExactly(Finding.UNASKED);
    }

    @Test
    void excusesARepeatedPulledJobForAFrozenApiButNotAKilledApi() {
        Job job = sent(Kind.PULLED, 0, ACCEPTED);
        ran(job, "a", 1, 3, SUCCEEDED);
        ran(job, "b", 17, 18, SUCCEEDED);
        struck(Fault.KILL, Role.API, "api", 2, 2);
        assertThat(violations()).containsExactly(Finding.REPEATED_UNEXPLAINED);
        assertThat(verdict().count(Finding.PULLED_ACROSS_API_KILL)).isOne();

        struck(Fault.FREEZE, Role.API, "api", 2, 10);
        assertThat(violations()).isEmpty();
    }

    /** Adds an accepted flow whose children end at seconds 2 and 3. */
    private FlowPlan runFlowChildren(long number) {
        FlowPlan plan = new FlowPlan(Kind.CODED_FLOW, number);
        sent(Kind.CODED_FLOW, number, ACCEPTED);
        ran(new Job(Kind.CHILD, plan.getChildNumber(0)), "a", 1, 2, SUCCEEDED);
        ran(new Job(Kind.CHILD, plan.getChildNumber(1)), "a", 1, 3, SUCCEEDED);
        return plan;
    }

    private void runFlowJob(Kind kind, FlowPlan plan, String id, int start) {
        attempts.add(new Seen(new Job(kind, plan.key()), id, "a", micros(start), micros(start + 1), SUCCEEDED));
    }

    private Job sent(Kind kind, long number, Batch.Answer answer) {
        batches.add(new Batch(kind, number, 1, 0, answer));
        return new Job(kind, number);
    }

    private void ran(Job job, String worker, int start, int end, Ending ending) {
        attempts.add(new Seen(job, "id", worker, micros(start), ending == NONE ? Long.MAX_VALUE : micros(end), ending));
    }

    private void struck(Fault fault, Role role, String victim, int from, int to) {
        strikes.add(new Strike(fault, role, victim, micros(from), micros(to)));
    }

    private Verdict verdict() {
        return Checker.check(new Evidence(batches, attempts, strikes, dead, unfinishedFlowCount, crashes));
    }

    /** These stories send nothing after their faults, so they cannot show a recovery. */
    private List<Finding> violations() {
        Verdict verdict = verdict();
        return Stream.of(Finding.values())
                .filter(finding -> finding.violation() && finding != Finding.RECOVERED_LATE)
                .filter(finding -> verdict.count(finding) > 0)
                .toList();
    }

    private static long micros(int seconds) {
        return seconds * Causes.SECOND;
    }
}

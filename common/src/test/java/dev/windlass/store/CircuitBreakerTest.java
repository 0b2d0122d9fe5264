package dev.windlass.store;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.check.Finding;
import dev.windlass.job.JobState;
import dev.windlass.metrics.QueueMetrics;
import dev.windlass.queue.CircuitBreaker;
import dev.windlass.queue.GroupInfo;
import dev.windlass.retry.Backoff;
import dev.windlass.retry.Failure;
import dev.windlass.retry.Outcome;
import dev.windlass.spi.worker.AttemptReport;
import dev.windlass.spi.worker.ClaimedJob;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CircuitBreakerTest extends QueueFixture {
    private static final Duration PROBE_INTERVAL = ofSeconds(30);
    private static final CircuitBreaker BREAKER = CircuitBreaker.DEFAULT.failures(3);
    private static final Outcome FAILED = new Outcome.Failed(Failure.of("503"), null);

    private void enableBreaker(boolean perGroup) {
        set(s -> (perGroup ? s.groupCircuitBreaker(BREAKER) : s.circuitBreaker(BREAKER))
                .backoff(Backoff.of(ofHours(6))));
    }

    private void addJobs(int count, String group) {
        windlass.enqueueAll(jobs(count, index -> job(group + index).with(o -> o.group(group))));
    }

    private void openCircuit(boolean perGroup, int jobCount) {
        enableBreaker(perGroup);
        addJobs(jobCount, "down");
        worker.fail(worker.claim(3), "503");
    }

    private List<ClaimedJob> claimNextProbe() {
        pass(PROBE_INTERVAL);
        return worker.claim(100);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void drainsAtOnceAfterAnOutageOfAnHour(boolean perGroup) {
        openCircuit(perGroup, 20);
        for (int probe = 0; probe < 120; probe++) {
            List<ClaimedJob> probes = claimNextProbe();
            assertThat(probes).hasSize(1);
            worker.fail(probes, "503");
            assertThat(worker.claim(100)).isEmpty();
        }

        worker.succeed(claimNextProbe());

        List<ClaimedJob> rest = worker.claim(100);
        assertThat(rest).hasSize(19);
        assertThat(rest.stream().mapToInt(ClaimedJob::failures).sum())
                .as("only the failures before the circuit opened use attempts")
                .isLessThanOrEqualTo(2);
        worker.succeed(rest);
        assertThat(leftovers()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void tellsAnIdleWorkerWhenTheNextProbeIsDue(boolean perGroup) {
        openCircuit(perGroup, 5);
        pass(PROBE_INTERVAL.minusMillis(1));

        var response = worker.exchange(List.of(), 10);

        assertThat(response.jobs()).isEmpty();
        assertThat(response.wakeIn()).isEqualTo(Duration.ofMillis(1));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void failuresAmongSuccessesOfOneCallDoNotOpenTheCircuit(boolean perGroup) {
        enableBreaker(perGroup);
        addJobs(20, "flaky");
        List<AttemptReport> reports = new ArrayList<>();
        for (ClaimedJob job : worker.claim(10)) {
            reports.add(worker.report(job, reports.size() % 2 == 0 ? FAILED : new Outcome.Succeeded(null)));
        }

        assertThat(worker.exchange(reports, 10).jobs()).hasSize(10);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSuccessResetsTheFailureCount(boolean perGroup) {
        enableBreaker(perGroup);
        addJobs(10, "flaky");
        worker.fail(worker.claim(2), "503");
        worker.succeed(worker.claim(1));
        worker.fail(worker.claim(2), "503");

        assertThat(worker.claim(10)).hasSize(5);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void resumingClosesTheCircuit(boolean perGroup) {
        openCircuit(perGroup, 5);
        assertThat(worker.claim(10)).isEmpty();

        if (perGroup) {
            windlass.groups().resume(QUEUE, "down");
        } else {
            windlass.queues().resume(QUEUE);
        }

        assertThat(worker.claim(10)).hasSize(5);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void removingTheSettingClosesTheCircuit(boolean perGroup) {
        openCircuit(perGroup, 5);
        assertThat(worker.claim(10)).isEmpty();

        set(s -> s.reset("circuitBreaker").reset("groupCircuitBreaker"));

        assertThat(worker.claim(10)).hasSize(5);
        assertThat(queue().openGroupCircuits()).isZero();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anOpenCircuitIsAFinding(boolean perGroup) {
        openCircuit(perGroup, 5);

        assertThat(windlass.checks().findings()).extracting(Finding::kind).contains(Finding.Kind.CIRCUIT_OPEN);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anOpenCircuitIsCountedInTheMetrics(boolean perGroup) {
        openCircuit(perGroup, 5);
        SimpleMeterRegistry registry = new SimpleMeterRegistry();
        QueueMetrics metrics = new QueueMetrics(windlass.queues());
        metrics.bindTo(registry);

        metrics.refresh();

        assertThat(registry.get("windlass.queue.open.circuits").gauge().value()).isOne();
    }

    @Test
    void anOpenCircuitBlocksNoOtherGroup() {
        openCircuit(true, 5);
        addJobs(2, "up");
        add("ungrouped");

        assertThat(drain(10)).containsExactlyInAnyOrder("up0", "up1", "ungrouped");
        assertThat(windlass.groups().listOpenCircuits(QUEUE, 10))
                .extracting(GroupInfo::name)
                .containsExactly("down");
    }

    @Test
    void aProbeOnItsLastAttemptDoesNotDie() {
        set(s -> s.maxAttempts(2));
        openCircuit(false, 3);

        for (int probe = 0; probe < 6; probe++) {
            worker.fail(claimNextProbe(), "503");
        }

        assertThat(queue().counts().waiting()).isEqualTo(3);
    }

    @Test
    void anAtMostOnceProbeDies() {
        openCircuit(false, 3);
        String id = add("once", o -> o.maxAttempts(1).priority(1));

        worker.fail(claimNextProbe(), "503");

        assertThat(info(id).state()).isEqualTo(JobState.DEAD);
    }

    @Test
    void permanentFailuresDoNotOpenTheCircuit() {
        enableBreaker(false);
        addJobs(10, "invalid");
        worker.giveUp(worker.claim(5), "400");

        assertThat(worker.claim(10)).hasSize(5);
    }

    @Test
    void jobsThatFailAgainAfterARecoveryFollowTheirBackoff() {
        openCircuit(false, 3);
        add("valid", o -> o.priority(1));
        worker.succeed(claimNextProbe());

        worker.fail(worker.claim(10), "bug");

        assertThat(queue().circuit()).isNull();
        assertThat(queue().counts().retrying()).isEqualTo(3);
    }

    @Test
    void anOrderedGroupKeepsItsOrder() {
        set(s -> s.groupOrdered(true).groupCircuitBreaker(BREAKER.failures(1)));
        addJobs(3, "down");
        worker.fail(worker.claim(10), "503");
        worker.fail(claimNextProbe(), "503");
        pass(PROBE_INTERVAL);

        assertThat(drain(10)).containsExactly("down0", "down1", "down2");
    }

    @Test
    void probesUseAttemptsAfterMaxOutage() {
        set(s -> s.maxAttempts(2).groupCircuitBreaker(BREAKER.failures(1).maxOutage(ofMinutes(1))));
        String id = add("poison", o -> o.group("down"));
        worker.fail(worker.claim(1), "bug");

        for (int probe = 0; probe < 3; probe++) {
            assertThat(info(id).state()).isNotEqualTo(JobState.DEAD);
            worker.fail(claimNextProbe(), "bug");
        }

        assertThat(info(id).reason()).isEqualTo("attempts-exhausted");
    }

    @Test
    void theCircuitOfAGroupWithNoJobsIsDeleted() {
        openCircuit(true, 3);
        windlass.queues().purge(QUEUE);
        runMaintenance();

        assertThat(leftovers()).isEmpty();
        assertThat(queue().openGroupCircuits()).isZero();
    }
}

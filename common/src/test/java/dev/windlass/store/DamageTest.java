package dev.windlass.store;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windlass.error.ConflictException;
import dev.windlass.job.Bulk;
import dev.windlass.job.JobInfo;
import dev.windlass.job.JobOptions;
import dev.windlass.job.OnDuplicate;
import dev.windlass.queue.QueueInfo;
import dev.windlass.retry.Failure;
import dev.windlass.retry.Outcome;
import dev.windlass.spi.worker.ClaimedJob;
import dev.windlass.testing.RawQueue;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

class DamageTest extends QueueFixture {
    private static final String GARBAGE = "not what was stored";

    @ParameterizedTest
    @NullSource
    @ValueSource(strings = {"", GARBAGE})
    void aJobWithNoSoundRecordReachesTheWorkerAsSuchAndCanBeMended(String record) {
        String id = add("damaged");
        add("sound");
        RawQueue.tamper(windlass, "records", id, record);
        assertThat(windlass.jobs().stream(IN_QUEUE.contains("sound"))).hasSize(1);
        assertThat(queue().counts().waiting()).isEqualTo(2);

        List<ClaimedJob> claimed = worker.claim(1);
        assertThat(claimed.get(0).record()).isNull();
        worker.finish(claimed, new Outcome.GaveUp(Failure.of("its record is damaged"), "corrupt"));

        assertThat(windlass.dlq().stream(IN_QUEUE)).extracting(JobInfo::reason).containsExactly("corrupt");
        windlass.dlq().replay(id, "mended");
        assertThat(drain(1)).containsExactly("sound", "mended");
    }

    @ParameterizedTest
    @ValueSource(strings = {"waiting", "lines", "suspects", "scheduled", "retrying", "running", "dead", "history"})
    void aJobWithADamagedStatusIsSetAsideAndFreesWhatItHeld(String index) {
        set(s -> s.groupOrdered(true));
        UnaryOperator<JobOptions> options = o -> index.equals("waiting")
                ? o.uniqueKey("key")
                : o.uniqueKey("key").group("g");
        String id = add(
                "damaged",
                o -> options.apply(o).expiresIn(ofMinutes(5)).delay(ofSeconds(index.equals("scheduled") ? 1 : 0)));
        moveTo(index);
        RawQueue.tamper(windlass, "status", id, GARBAGE);

        assertThat(info(id).reason()).isEqualTo("corrupt");
        assertThat(windlass.jobs().stream(IN_QUEUE)).extracting(JobInfo::id).containsExactly(id);
        loseWorkers();
        pass(ofMinutes(10));
        assertThat(drain(9)).isEmpty();

        int dead = index.equals("history") ? 0 : 1;
        assertThat(queue().counts()).isEqualTo(new QueueInfo.Counts(0, 0, 0, 0, dead));
        assertThat(windlass.dlq().stream(IN_QUEUE))
                .hasSize(dead)
                .allMatch(job -> job.reason().equals("corrupt"));
        add("next", options);
        assertThat(drain(9)).containsExactly("next");
        assertThat(windlass.dlq().delete(IN_QUEUE, Bulk.NOW).changed()).isEqualTo(dead);
        // Only the status knew how many attempts had left notes.
        assertThat(leftovers()).isSubsetOf("notes");
    }

    private void moveTo(String index) {
        switch (index) {
            case "retrying" -> worker.fail(worker.claim(1), "again");
            case "running" -> worker.claim(1);
            case "dead" -> worker.giveUp(worker.claim(1), "no");
            case "history" -> worker.succeed(worker.claim(1));
            case "suspects" -> {
                for (int loss = 0; loss < 2; loss++) {
                    worker.claim(1);
                    loseWorkers();
                }
            }
            default -> {}
        }
    }

    @Test
    void aChangeByIdIsRefusedWhereOnlyTheIndexKnowsTheJobsPlace() {
        String id = add("damaged", o -> o.delay(ofDays(400)));
        RawQueue.tamper(windlass, "status", id, GARBAGE);

        assertThatThrownBy(() -> windlass.jobs().cancel(id))
                .isInstanceOf(ConflictException.class)
                .hasMessageContaining("corrupt");
        assertThat(windlass.jobs().cancel(IN_QUEUE, Bulk.NOW).changed()).isEqualTo(1);
        assertThat(leftovers()).isEmpty();
    }

    @Test
    void aHolderAndItsSuccessorOutliveEachOthersDamage() {
        for (int damaged = 0; damaged < 2; damaged++) {
            UnaryOperator<JobOptions> options = o -> o.uniqueKey("key").onDuplicate(OnDuplicate.REPLACE);
            String holder = add("holder", options);
            List<ClaimedJob> running = worker.claim(1);
            RawQueue.tamper(
                    windlass,
                    "status",
                    List.of(holder, add("successor", options)).get(damaged),
                    GARBAGE);

            worker.succeed(running);
            assertThat(windlass.jobs().cancel(IN_QUEUE, Bulk.NOW).changed()).isEqualTo(1);
            assertThat(queue().counts()).isEqualTo(new QueueInfo.Counts(0, 0, 0, 0, 0));
        }
    }

    @Test
    void aDeadJobWhoseStatusIsMissingIsStillListedAndReplayed() {
        String id = add(1);
        worker.giveUp(worker.claim(1), "no");
        RawQueue.tamper(windlass, "status", id, null);

        assertThat(windlass.dlq().stream(IN_QUEUE)).extracting(JobInfo::reason).containsExactly("corrupt");
        assertThat(windlass.dlq().replay(IN_QUEUE, Bulk.NOW).changed()).isEqualTo(1);
        assertThat(drain(9)).containsExactly("1");
    }

    @Test
    void aBulkCancelOfAJobWhoseStatusIsMissingCostsNoOtherJob() {
        RawQueue.tamper(windlass, "status", add("unwanted", o -> o.group("g")), null);
        add("other");

        assertThat(windlass.jobs()
                        .cancel(IN_QUEUE.contains("unwanted"), Bulk.NOW)
                        .skipped())
                .isEqualTo(1);
        assertThat(drain(9)).contains("other");
    }

    @Test
    void aJobWhoseStatusIsMissingRunsFromItsRecord() {
        List<String> ids = List.of(
                add(1, o -> o.group("g")), add(2, o -> o.delay(ofSeconds(1))), add(3, o -> o.expiresIn(ofSeconds(1))));
        ids.forEach(id -> RawQueue.tamper(windlass, "status", id, null));
        pass(ofSeconds(1));

        assertThat(drain(9)).containsExactlyInAnyOrder("1", "2", "3");
        assertThat(leftovers()).isEmpty();
    }

    @Test
    void aGroupGoesOnAfterOneOfItsJobsIsGivenANewRecord() {
        set(s -> s.groupOrdered(true));
        String id = add("damaged", o -> o.group("g"));
        RawQueue.tamper(windlass, "records", id, GARBAGE);
        worker.giveUp(worker.claim(1), "its record is damaged");
        windlass.dlq().replay(id, "mended");
        add("next", o -> o.group("g"));

        assertThat(drain(9)).containsExactly("mended", "next");
        assertThat(leftovers()).isEmpty();
    }

    @Test
    void aReplayedJobWhoseStatusWasDamagedFreesNoOtherJobsPlace() {
        set(s -> s.groupOrdered(true));
        String id = add("damaged", o -> o.group("g").expiresIn(ofDays(1)));
        RawQueue.tamper(windlass, "status", id, GARBAGE);
        add("running", o -> o.group("g"));
        add("behind", o -> o.group("g"));
        assertThat(payloads(worker.claim(9))).containsExactly("running");
        windlass.dlq().replay(id);

        assertThat(drain(9)).containsExactly("damaged");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 10_001})
    void aChangeByIdToAJobWhoseStatusIsMissingIsRefusedAndCostsNoOtherJob(int backlog) {
        String retried = add("retried");
        worker.fail(worker.claim(1), "again");
        List<String> ids = new ArrayList<>(List.of(retried, add("grouped", o -> o.group("g"))));
        if (backlog == 1) {
            ids.add(add("unique", o -> o.uniqueKey("key")));
            ids.add(add("delayed", o -> o.delay(ofMinutes(1))));
        }
        ids.forEach(id -> RawQueue.tamper(windlass, "status", id, null));
        windlass.enqueueAll(jobs(backlog, QueueFixture::job));
        windlass.jobs().cancel(add("sound"));

        for (String id : ids) {
            assertThatThrownBy(() -> windlass.jobs().cancel(id)).hasMessageContaining("corrupt");
            assertThatThrownBy(() -> windlass.jobs().delete(id)).hasMessageContaining("corrupt");
        }
        pass(ofMinutes(1));
        assertThat(drain(500)).hasSize(backlog + ids.size());
        assertThat(queue().counts()).isEqualTo(new QueueInfo.Counts(0, 0, 0, 0, 0));
    }
}

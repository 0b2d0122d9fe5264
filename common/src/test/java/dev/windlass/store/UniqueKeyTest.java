package dev.windlass.store;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windlass.error.ConflictException;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.job.Bulk;
import dev.windlass.job.Enqueued;
import dev.windlass.job.JobFilter;
import dev.windlass.job.JobOptions;
import dev.windlass.job.JobState;
import dev.windlass.job.NewJob;
import dev.windlass.job.OnDuplicate;
import dev.windlass.retry.Outcome;
import dev.windlass.spi.worker.AttemptReport;
import dev.windlass.spi.worker.ClaimedJob;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UniqueKeyTest extends QueueFixture {
    private Enqueued keep(String payload) {
        return windlass.enqueue(job(payload), o -> o.uniqueKey("key").expiresIn(ofHours(1)));
    }

    private Enqueued replace(String payload, Duration delay) {
        return windlass.enqueue(
                job(payload),
                o -> o.uniqueKey("key").onDuplicate(OnDuplicate.REPLACE).delay(delay));
    }

    @ParameterizedTest
    @ValueSource(strings = {"success", "death", "cancel", "delete", "expiry"})
    void everyEndingFreesTheKey(String ending) {
        String id = keep("first").id();
        switch (ending) {
            case "success" -> worker.succeed(worker.claim(1));
            case "death" -> worker.giveUp(worker.claim(1), "no");
            case "cancel" -> windlass.jobs().cancel(id);
            case "delete" -> windlass.jobs().delete(id);
            default -> pass(ofHours(1));
        }

        assertThat(keep("second").duplicate()).isFalse();
    }

    @Test
    void nothingElseFreesIt() {
        String id = keep("first").id();
        List<Runnable> events = List.of(
                () -> worker.exchange(
                        List.of(AttemptReport.unstarted(worker.claim(1).get(0))), 0),
                () -> worker.fail(worker.claim(1), "again"),
                () -> windlass.jobs().runNow(id),
                () -> worker.finish(worker.claim(1), new Outcome.Snoozed(ofDays(9), false)),
                () -> pass(ofDays(9)),
                () -> worker.claim(1),
                this::loseWorkers,
                () -> worker.claim(1),
                () -> windlass.jobs().cancel(id));

        for (Runnable event : events) {
            event.run();
            assertThat(keep("second").id()).isEqualTo(id);
        }
        assertThat(windlass.jobs()
                        .withUniqueKey(QUEUE, "key")
                        .orElseThrow()
                        .payload()
                        .text())
                .isEqualTo("\"first\"");
    }

    @Test
    void aReplayNeverTakesANewerJobsKey() {
        String old = keep("old").id();
        worker.giveUp(worker.claim(1), "no");
        String newer = keep("newer").id();

        assertThatThrownBy(() -> windlass.dlq().replay(old)).isInstanceOf(ConflictException.class);
        assertThat(windlass.dlq().replay(JobFilter.ALL, Bulk.NOW).skipped()).isEqualTo(1);
        windlass.dlq().delete(old);
        assertThat(keep("third").id()).isEqualTo(newer);
    }

    @Test
    void replaceDebounces() {
        String id = replace("first", ofSeconds(10)).id();
        pass(ofSeconds(9));
        assertThat(replace("second", ofSeconds(10)).id()).isEqualTo(id);
        pass(ofSeconds(9));
        assertThat(drain(1)).isEmpty();
        pass(ofSeconds(1));
        assertThat(drain(1)).containsExactly("second");
    }

    @Test
    void oneSuccessorWaitsBehindAJobThatHasStarted() {
        keep("first");
        List<ClaimedJob> running = worker.claim(1);
        String successor = replace("second", Duration.ZERO).id();

        assertThat(replace("third", Duration.ZERO).id()).isEqualTo(successor);
        assertThat(drain(1)).isEmpty();
        worker.succeed(running);
        assertThat(drain(1)).containsExactly("third");
    }

    @Test
    void theNewestPayloadRunsLastEvenIfTheHolderIsHandedBack() {
        keep("first");
        ClaimedJob claimed = worker.claim(1).get(0);
        replace("second", Duration.ZERO);
        worker.exchange(List.of(AttemptReport.unstarted(claimed)), 0);
        replace("third", Duration.ZERO);

        assertThat(drain(1)).containsExactly("first", "third");
    }

    @Test
    void aBulkCancelTakesASuccessorAlongWithItsHolder() {
        keep("first");
        worker.finish(worker.claim(1), new Outcome.Snoozed(ofHours(1), false));
        replace("second", Duration.ZERO);

        assertThat(windlass.jobs()
                        .cancel(IN_QUEUE.state(JobState.SCHEDULED), Bulk.NOW)
                        .changed())
                .isEqualTo(2);
    }

    @Test
    void runningAPageOfSuccessorsNowMeetsEachOnce() {
        List<NewJob> jobs = jobs(
                ScriptExecutor.BATCH, i -> job(i).with(o -> o.uniqueKey("k" + i).onDuplicate(OnDuplicate.REPLACE)));
        windlass.enqueueAll(jobs);
        worker.claim(ScriptExecutor.BATCH);
        windlass.enqueueAll(jobs);

        Bulk once = Bulk.NOW.progress(result -> assertThat(result.matched()).isEqualTo(ScriptExecutor.BATCH));
        assertThat(windlass.jobs().runNow(IN_QUEUE, once).matched()).isEqualTo(ScriptExecutor.BATCH);
        assertThat(worker.claim(1)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 3})
    void aLaterJobOfAnOrderedGroupDoesNotOvertakeADueSuccessor(int delaySeconds) {
        set(s -> s.groupOrdered(true));
        UnaryOperator<JobOptions> replacing =
                o -> o.group("acme").uniqueKey("profile").onDuplicate(OnDuplicate.REPLACE);
        add("first", replacing);
        List<ClaimedJob> running = worker.claim(1);
        add("successor", o -> replacing.apply(o).delay(ofSeconds(delaySeconds)));
        pass(ofSeconds(delaySeconds));
        add("later", o -> o.group("acme"));

        worker.succeed(running);

        assertThat(drain(1)).containsExactly("successor", "later");
    }
}

package dev.windlass.store;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.job.JobInfo;
import dev.windlass.job.JobState;
import dev.windlass.retry.Outcome;
import dev.windlass.spi.worker.ClaimedJob;
import java.util.List;
import org.junit.jupiter.api.Test;

class DeadlineTest extends QueueFixture {
    /** Responds with 429 to every attempt, and returns how many there were. */
    private int throttleUntilFinished(String id) {
        int attemptCount = 0;
        for (; !info(id).state().finished() && attemptCount < 100; attemptCount++) {
            worker.finish(worker.claim(1), new Outcome.Snoozed(ofMinutes(10), true));
            pass(ofMinutes(10));
        }
        return attemptCount;
    }

    private void assertDeadlineExceeded(String id) {
        assertThat(info(id))
                .extracting(JobInfo::state, JobInfo::reason)
                .containsExactly(JobState.DEAD, "deadline-exceeded");
    }

    @Test
    void endsAJobThatIsAlwaysThrottled() {
        String id = add(1, o -> o.deadline(ofHours(1)));

        assertThat(throttleUntilFinished(id)).isEqualTo(6);
        assertDeadlineExceeded(id);
    }

    @Test
    void theQueuesDeadlineCountsFromTheEnqueue() {
        set(s -> s.deadline(ofHours(1)));
        add("makes the queue eligible for the append path");
        worker.succeed(worker.claim(1));
        String id = add(1);
        pass(ofMinutes(30));

        assertThat(throttleUntilFinished(id)).isEqualTo(3);
        assertDeadlineExceeded(id);
    }

    @Test
    void aJobsDeadlineOverridesTheQueues() {
        set(s -> s.deadline(ofMinutes(1)));

        assertThat(throttleUntilFinished(add(1, o -> o.deadline(ofHours(1))))).isEqualTo(6);
    }

    @Test
    void aNewQueueDeadlineReachesAnOlderJobAtItsNextAttempt() {
        String id = add(1);
        set(s -> s.deadline(ofHours(1)));

        assertThat(throttleUntilFinished(id)).isEqualTo(6);
    }

    @Test
    void endsADelayedJobThatNeverStarted() {
        set(s -> s.deadline(ofHours(1)));
        String id = add(1, o -> o.delay(ofHours(2)));
        assertThat(info(id).deadlineAt()).isEqualTo(info(id).runAt().plus(ofHours(1)));
        pass(ofHours(3).minusMillis(1));
        runMaintenance();
        assertThat(info(id).state()).isEqualTo(JobState.WAITING);

        pass(ofMinutes(1));

        assertThat(worker.claim(1)).isEmpty();
        assertDeadlineExceeded(id);
    }

    @Test
    void anEarlierExpiryStillCancelsTheJob() {
        String id = add(1, o -> o.expiresIn(ofMinutes(1)).deadline(ofHours(1)));
        pass(ofHours(2));
        runMaintenance();

        assertThat(info(id).reason()).isEqualTo("expired");
    }

    @Test
    void aRunningAttemptMaySucceedAfterTheDeadline() {
        String id = add(1, o -> o.deadline(ofMinutes(1)));
        List<ClaimedJob> running = worker.claim(1);
        pass(ofMinutes(2));

        worker.succeed(running);

        assertThat(info(id).state()).isEqualTo(JobState.SUCCEEDED);
        assertThat(leftovers()).isEmpty();
    }

    @Test
    void aReplayRestartsTheDeadline() {
        String id = add(1, o -> o.deadline(ofHours(1)));
        throttleUntilFinished(id);

        windlass.dlq().replay(id);

        assertThat(throttleUntilFinished(id)).isEqualTo(6);
    }
}

package dev.windlass.worker;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.job.JobState;
import dev.windlass.queue.CircuitBreaker;
import dev.windlass.queue.QueueSettings;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** Deadlines and circuit breakers, for jobs that suspend. */
class SuspendedJobLimitsTest extends WorkflowRig {
    @Test
    void aDeadlineEndsASuspendedJob() {
        windlass.queues().update("mail", QueueSettings.NONE.deadline(ofSeconds(1)));

        String id = startParent((_, attempt) -> attempt.sleep("pause", ofDays(1)));

        awaitState(id, JobState.DEAD);
        assertThat(job(id).reason()).isEqualTo("deadline-exceeded");
        assertThat(mail().counts().suspended()).isZero();
    }

    @Test
    void aProbeThatSuspendsClosesTheCircuit() {
        CircuitBreaker breaker = CircuitBreaker.DEFAULT.failures(1).probeInterval(ofMillis(20));
        windlass.queues().update("mail", QueueSettings.NONE.circuitBreaker(breaker));
        AtomicInteger callCount = new AtomicInteger();

        String id = startParent((_, attempt) -> {
            if (callCount.incrementAndGet() < 3) {
                throw new IOException("503");
            }
            attempt.sleep("pause", ofDays(1));
        });

        awaitState(id, JobState.SUSPENDED);
        assertThat(mail().circuit()).isNull();
    }
}

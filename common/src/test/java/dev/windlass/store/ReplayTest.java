package dev.windlass.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.internal.util.Futures;
import dev.windlass.job.JobFilter;
import dev.windlass.json.JsonText;
import dev.windlass.spi.worker.ClaimedJob;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReplayTest extends QueueFixture {
    private static final String PAYLOAD = "{\"amount\":1999,\"name\":\"José\"}";

    /** Returns the claim under which the job saved the step {@code charge} and then died. */
    private ClaimedJob createDeadJobWithStep() {
        add(JsonText.parse(PAYLOAD), options -> options.idempotencyKey("order-1"));
        ClaimedJob job = worker.claim(1).getFirst();
        Futures.join(windlass.runtime()
                .createWorkerStore()
                .openAttemptState(job, () -> true)
                .saveStep("charge", JsonText.parse("\"charge-1\"")));
        worker.giveUp(List.of(job), "the mail server is down");
        return job;
    }

    @ParameterizedTest
    @ValueSource(strings = {PAYLOAD, "{\r\n  \"name\": \"Jos\\u00e9\",\r\n  \"amount\": 1999\r\n}"})
    void anEqualPayloadKeepsTheStepsAndTheKey(String payload) {
        ClaimedJob first = createDeadJobWithStep();

        windlass.dlq().replay(first.id().toString(), JsonText.parse(payload));

        ClaimedJob second = worker.claim(1).getFirst();
        assertThat(second.steps()).isEqualTo(1);
        assertThat(second.idempotencyKey()).isEqualTo("order-1");
    }

    @Test
    void aDifferentPayloadClearsTheStepsAndGetsANewKey() {
        ClaimedJob first = createDeadJobWithStep();

        windlass.dlq().replay(first.id().toString(), JsonText.parse(PAYLOAD.replace("1999", "19")));

        ClaimedJob second = worker.claim(1).getFirst();
        assertThat(second.steps()).isZero();
        assertThat(second.idempotencyKey()).isNotEqualTo("order-1");
    }

    @Test
    void aStreamedDeadJobHasItsSteps() {
        createDeadJobWithStep();

        assertThat(windlass.dlq().stream(JobFilter.ANY))
                .singleElement()
                .satisfies(job -> assertThat(job.steps()).containsOnlyKeys("charge"));
    }
}

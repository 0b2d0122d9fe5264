package dev.windlass.worker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.job.NewJob;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class StepIdempotencyKeyTest extends Rig {
    private final List<String> stepKeys = new CopyOnWriteArrayList<>();

    /** The expected value is fixed for good: external services have stored such keys. */
    @Test
    void isTheSameOnEveryAttempt() {
        start((_, attempt) -> {
            stepKeys.add(attempt.idempotencyKey("charge"));
            if (attempt.number() == 1) {
                throw attempt.fail("first attempt", Duration.ZERO);
            }
        });

        ended(enqueue(o -> o.idempotencyKey("order-42")));

        assertThat(stepKeys).containsExactly("SXFqkikHgb3GiokR", "SXFqkikHgb3GiokR");
    }

    @Test
    void differsBetweenQueuesJobsAndSteps() {
        WorkerBuilder builder = Worker.on(windlass);
        for (String queue : List.of("first", "second")) {
            builder.handle(queue, String.class, (stepName, attempt) -> stepKeys.add(attempt.idempotencyKey(stepName)));
            windlass.enqueue(NewJob.of(queue, "bc"), o -> o.idempotencyKey("a"));
            windlass.enqueue(NewJob.of(queue, "c"), o -> o.idempotencyKey("ab"));
            windlass.enqueue(NewJob.of(queue, "c"));
        }

        start(builder);

        awaitWithTimeout().until(() -> stepKeys.size() == 6);
        assertThat(stepKeys).doesNotHaveDuplicates();
    }
}

package dev.windlass.spi.pull;

import dev.windlass.error.InvalidInputException;
import dev.windlass.flow.Flow;
import dev.windlass.internal.json.Durations;
import dev.windlass.internal.json.Validation;
import dev.windlass.spi.worker.WorkerStore;
import java.time.Duration;

/**
 * A pull worker's request for jobs.
 *
 * @param worker the name that the worker gives itself
 * @param waitTime how long to wait if there is no job
 */
public record ClaimRequest(
        String queue, String worker, int maxJobs, Duration waitTime, Duration lease, LeaseExpiry leaseExpiry) {
    public static final Duration MAX_WAIT_TIME = Duration.ofMinutes(5);
    public static final Duration MAX_LEASE = Duration.ofHours(12);

    public ClaimRequest {
        if (Validation.name("queue", queue).equals(Flow.QUEUE)) {
            throw new InvalidInputException(
                    "queue",
                    "\"" + queue + "\" is served by Windlass itself; claim from the queues of the flow's nodes");
        }
        Validation.name("worker", worker);
        Validation.range("maxJobs", maxJobs, 1, WorkerStore.BATCH_SIZE);
        checkDuration("wait", waitTime, MAX_WAIT_TIME);
        checkDuration("lease", lease, MAX_LEASE);
    }

    /** The worker's id in the worker list and in attempt records. No Java worker's id has an {@code @}. */
    public String workerId() {
        return worker + "@" + queue;
    }

    static void checkDuration(String field, Duration duration, Duration max) {
        if (Durations.check(field, duration).compareTo(max) > 0) {
            throw new InvalidInputException(
                    field, "expected at most " + Durations.format(max) + ", got " + Durations.format(duration));
        }
    }
}

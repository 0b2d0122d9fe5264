package dev.windlass.internal.store.job;

import dev.windlass.error.InvalidInputException;
import dev.windlass.error.KeyReusedException;
import dev.windlass.error.QueueFullException;
import dev.windlass.error.WindlassException;
import dev.windlass.flow.Flow;
import org.jspecify.annotations.Nullable;

/** The reasons for which a queue refuses a job, in words. */
public final class EnqueueErrors {
    private EnqueueErrors() {}

    /** The warning that goes with a job for a queue whose name may be a typo. Flows get their worker on demand. */
    public static @Nullable String neverServed(String queue) {
        return queue.equals(Flow.QUEUE)
                ? null
                : "no worker has ever served queue \"" + queue + "\"; check its name, or start one";
    }

    public static WindlassException of(String code, String queue, long maxWaiting) {
        return switch (code) {
            case "full" ->
                new QueueFullException("queue \"" + queue + "\" has no room within its maxWaiting of " + maxWaiting
                        + "; try again later, or raise it");
            case "priority" ->
                new InvalidInputException(
                        "priority", "queue \"" + queue + "\" is groupOrdered, so its jobs cannot have one");
            default ->
                new KeyReusedException(
                        "idempotencyKey", "was already used for a job with other content; give this job its own key");
        };
    }

    /** The same refusal, for the job at a position in a batch. */
    static WindlassException at(int position, WindlassException refusal) {
        return refusal instanceof InvalidInputException invalid ? invalid.under("[" + position + "]") : refusal;
    }
}

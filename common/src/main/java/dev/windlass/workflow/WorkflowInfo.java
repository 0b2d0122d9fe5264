package dev.windlass.workflow;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.windlass.internal.json.JsonField;
import dev.windlass.json.JsonText;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A job's workflow state. Each list is in order of creation, and is empty for a job that uses no workflow operation.
 *
 * @param waits what the job is suspended on; empty unless it is suspended
 * @param compensated whether the job's compensations have been triggered, so that it can be restarted but not replayed
 */
public record WorkflowInfo(
        List<Children> children,
        List<Wait> waits,
        List<ReceivedSignal> signals,
        List<Timer> timers,
        List<Compensation> compensations,
        boolean compensated) {
    /**
     * One child, or one batch of children.
     *
     * @param queue null for a batch that has no job yet
     * @param childId the id of a single child; null for a batch
     * @param started false for a batch whose jobs are held until the handler opens it
     * @param open whether the batch accepts more jobs
     * @param complete whether every child has ended and no more can be added
     * @param result a single child's result
     * @param reason why a single child is dead or cancelled
     */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Children(
            String name,
            @Nullable String queue,
            @Nullable String childId,
            boolean started,
            boolean open,
            boolean detached,
            boolean complete,
            ChildCounts counts,
            @Nullable JsonText result,
            @Nullable String reason) {}

    /**
     * One of the things whose completion resumes a suspended job.
     *
     * @param name for a signal, the signal's name
     * @param until when the wait ends at the latest
     */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Wait(String name, WaitKind kind, @Nullable Instant until) {}

    /** What a job can wait for. */
    public enum WaitKind {
        SLEEP,
        SIGNAL,
        CHILDREN,
        STEP_RETRY;

        @JsonValue
        @Override
        public String toString() {
            return JsonField.word(this);
        }
    }

    /**
     * A signal that the job has received.
     *
     * @param consumedBy the name of the wait that returned the signal, if one has
     */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record ReceivedSignal(
            String name,
            JsonText value,
            Instant receivedAt,
            @Nullable String consumedBy) {}

    /**
     * A sleep, or a wait for a signal.
     *
     * @param until null for a signal wait without a timeout
     * @param signalName null for a sleep
     * @param expired whether the sleep is over, or the signal wait has timed out
     */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Timer(
            String name, @Nullable Instant until, @Nullable String signalName, boolean expired) {}

    /**
     * A job that is enqueued if this job dies or is cancelled.
     *
     * @param jobId null until the compensation has been enqueued
     */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Compensation(
            String name, String queue, @Nullable String jobId, CompensationState state) {}

    /** How far a compensation has got. */
    public enum CompensationState {
        REGISTERED,
        /** The compensation will not run: the handler cleared it, or the child that it undoes did not succeed. */
        CLEARED,
        ENQUEUED,
        SUCCEEDED,
        DEAD,
        CANCELLED;

        @JsonValue
        @Override
        public String toString() {
            return JsonField.word(this);
        }
    }

    public Optional<Children> findChildren(String name) {
        return children.stream().filter(entry -> entry.name().equals(name)).findFirst();
    }
}

package dev.windlass.worker.handler;

import dev.windlass.internal.json.Validation;
import dev.windlass.internal.util.Ids;
import dev.windlass.job.Origin;
import dev.windlass.retry.Outcome;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One attempt at a job. Whatever it saves is checked against its claim, so an attempt that has lost the job saves nothing.
 *
 * <p>The methods that end an attempt throw, and return an exception only so that {@code throw attempt.snooze(...)} reads
 * well and compiles. Catching what they throw does not undo them.
 */
public interface Attempt extends WorkflowOperations {
    /** A step's work that has no result. */
    @FunctionalInterface
    interface Work {
        void run() throws Exception;
    }

    String jobId();

    String queue();

    /** The same on every attempt and replay: the job's own idempotency key, or else its id. Pass it to what you call. */
    String idempotencyKey();

    /**
     * A key for one step's external call, for a job that calls one service more than once. It is the same on every attempt
     * and replay, and differs between queues, jobs and steps. It has 16 letters and digits, whatever the job's key is.
     */
    default String idempotencyKey(String stepName) {
        String jobKey = idempotencyKey();
        // Services store these keys, so the derivation must never change. The length keeps jobKey and stepName apart.
        return Ids.digest(queue() + ":" + jobKey.length() + ":" + jobKey + Validation.key("stepName", stepName));
    }

    /** 1 for the first attempt. Snoozes, shutdowns and lost workers do not count, and a replay starts again. */
    int number();

    int maxAttempts();

    /** The nominal time of the schedule's tick that made this job, with the zone's offset. */
    Optional<OffsetDateTime> scheduledFor();

    Optional<String> group();

    /** The event, schedule and trace that the job came from. */
    Origin origin();

    /**
     * Does the work, saves its result, and returns that; or, if an earlier attempt got this far, returns what it saved. A
     * crash between the work and the save repeats the work. A job has up to 1,000 steps, each with a name of its own.
     */
    <T extends @Nullable Object> T step(String name, Class<T> type, Callable<T> work) throws Exception;

    void step(String name, Work work) throws Exception;

    /** Saves how far the job has got, and returns once that is stored. */
    void checkpoint(Object position);

    /** The latest checkpoint of this or an earlier attempt. */
    <T> Optional<T> lastCheckpoint(Class<T> type);

    /** Shows {@code {"done": ..., "total": ...}} as the job's progress. It does not wait, and may be called often. */
    void progress(long done, long total);

    /** Shows any small value as the job's progress. */
    void progress(Object value);

    /** Sets what the job keeps if it succeeds. One over 1 MiB, or that cannot be written, is marked and never fails the job. */
    void result(@Nullable Object value);

    /** Adds a line to the job's own log, which keeps the latest 64 KiB. It does not wait. */
    void log(String message);

    /** Ends the attempt, and runs the job again after the delay. It uses no attempt. */
    RuntimeException snooze(Duration delay);

    /** As {@link #snooze}, and the rest of the job's group, or else of its queue, waits as long. For a service's 429. */
    RuntimeException throttle(Duration delay);

    /** Ends the attempt as failed with exactly this error, and waits this long, or with null as the backoff says. */
    RuntimeException fail(String error, @Nullable Duration retryAfter);

    /** Ends the attempt, and sends the job to the dead-letter queue with no more retries. */
    RuntimeException giveUp(String error);

    /**
     * Whether the attempt has been told to stop, by its timeout, a cancellation, a shutdown or a lost lease. From then on it
     * cannot succeed, however the handler ends.
     */
    boolean stopRequested();

    /** Throws a {@link CancellationException} if the attempt has been told to stop. */
    void throwIfStopRequested();

    /** Runs the action when the attempt is told to stop, or now if it has been. The action must not block. */
    void onStop(Runnable action);

    /** Runs the action once the handler has really ended. The action must not block. */
    void onEnd(Consumer<Outcome> action);
}

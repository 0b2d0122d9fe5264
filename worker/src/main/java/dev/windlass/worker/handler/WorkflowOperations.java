package dev.windlass.worker.handler;

import dev.windlass.job.Job;
import dev.windlass.json.JsonText;
import dev.windlass.retry.RetryPolicy;
import dev.windlass.workflow.WorkflowInfo;
import dev.windlass.workflow.Workflows;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The operations with which a blocking handler waits, spawns children and registers compensations.
 *
 * <p>A wait that cannot return yet suspends the job, which then holds no thread and uses no attempt. The handler is unwound by
 * an {@link Error}, so {@code catch (Exception e)} does not see it and {@code finally} blocks run. When the job resumes, the
 * handler runs again from its first line, and each operation that is saved under its name returns at once. Put every side
 * effect in a step. A job has up to 1,000 named operations, besides its steps.
 */
public interface WorkflowOperations {
    /** Suspends the job until {@code duration} after the first call with this name. */
    default void sleep(String name, Duration duration) {
        awaitAny(List.of(startTimer(name, duration)));
    }

    void sleepUntil(String name, Instant time);

    /** As {@link #sleep}, but returns at once, for {@link #awaitFirst}. */
    Awaitable startTimer(String name, Duration duration);

    /**
     * Suspends the job until it has a signal with this name, and returns the signal's value. Empty if the timeout passes first.
     * A signal that arrived earlier counts, and each further call with the same name takes the next signal. A signal whose
     * value is not a {@code type} is skipped, and noted in the job's log.
     */
    <T> Optional<T> awaitSignal(String name, Class<T> type, Duration timeout);

    /** As {@link #awaitSignal(String, Class, Duration)}, with no timeout. */
    <T> T awaitSignal(String name, Class<T> type);

    /** Starts a wait for one signal, and returns at once. A null timeout means none. */
    <T> SignalWait<T> expectSignal(String waitName, String signalName, Class<T> type, @Nullable Duration timeout);

    /** Enqueues a child exactly once, and returns at once. This job does not succeed until the child has ended. */
    <T> Child<T> spawn(String name, Job job, Class<T> resultType);

    default Child<JsonText> spawn(String name, Job job) {
        return spawn(name, job, JsonText.class);
    }

    /** Enqueues a child that this job neither waits for nor cancels, and returns the child's id. */
    String spawnDetached(String name, Job job);

    /**
     * Enqueues up to 2,000,000 jobs of one queue: all of them, or none if the attempt ends before the stream does. The stream
     * is read a part at a time, and not at all once the batch exists. It is closed in either case.
     */
    Batch spawnAll(String name, Stream<? extends Job> jobs);

    default Batch spawnAll(String name, Collection<? extends Job> jobs) {
        return spawnAll(name, jobs.stream());
    }

    /**
     * Starts a batch to which callers add jobs with {@link Workflows#addToBatch}, until they close it.
     *
     * @param initialJobs must be the same jobs in the same order in every attempt
     */
    Batch openBatch(String name, Stream<? extends Job> initialJobs);

    /** Suspends the job until one of the candidates is done, and returns the earliest. Later attempts return the same one. */
    Awaitable awaitFirst(String name, Awaitable... candidates);

    /** Returns if any of the candidates is done, and otherwise suspends the job until one is. It saves nothing. */
    void awaitAny(Collection<? extends Awaitable> candidates);

    /**
     * Stores a job that is enqueued if this job dies or is cancelled. Compensations run one at a time, newest first, after this
     * job's children have ended.
     */
    void compensate(String name, Job job);

    /** Discards the compensations that have been registered so far. */
    void clearCompensations();

    /**
     * A step whose failures use the attempts of {@code policy}, and none of the job's. The job is suspended between them.
     *
     * @throws StepFailedException when the step has used all its attempts
     */
    <T extends @Nullable Object> T step(String name, Class<T> type, RetryPolicy policy, Callable<T> work)
            throws Exception;

    default void step(String name, RetryPolicy policy, Attempt.Work work) throws Exception {
        step(name, Boolean.class, policy, () -> {
            work.run();
            return true;
        });
    }

    /** The job's workflow state when this attempt started, with this attempt's own changes. */
    WorkflowInfo getWorkflow();
}

package dev.windlass.spi;

import dev.windlass.error.InvalidInputException;
import dev.windlass.error.NotFoundException;
import dev.windlass.error.StorageException;
import dev.windlass.internal.payload.PayloadCodec;
import dev.windlass.internal.payload.ValueCipher;
import dev.windlass.job.Enqueued;
import dev.windlass.job.Job;
import dev.windlass.job.JobOptions;
import dev.windlass.spi.pull.PullStore;
import dev.windlass.spi.scheduler.SchedulerStore;
import dev.windlass.spi.worker.ClaimedJob;
import dev.windlass.spi.worker.WorkerStore;
import dev.windlass.spi.workflow.WorkflowStore;
import dev.windlass.trace.Tracing;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What the other Windlass modules need from a client beyond its public API.
 *
 * <p>The futures complete on the I/O thread, so their callbacks must not block. The methods whose names start with {@code try}
 * never block: they fail with a {@link StorageException} if the enqueue buffer is full. No method here creates a trace span.
 */
public interface ClientRuntime {
    String namespace();

    /** The address in the Redis URL, without credentials. */
    String redisAddress();

    /** The timeout of one Redis call. */
    Duration timeout();

    /** Redis's time, estimated from the latest response. It makes no call. */
    Instant now();

    /** Redis's time after one round trip, for a client that may not have had a response yet. */
    Instant fetchNow();

    /** The executor for callbacks that may block. */
    Executor callbackExecutor();

    PayloadCodec codec();

    /** For values that another module stores outside Redis. */
    ValueCipher cipher();

    @Nullable
    Tracing tracing();

    /** Returns the queue that a job id names, or throws a {@link NotFoundException} if the id is malformed. */
    String getQueueOfJob(String jobId);

    /** Throws the {@link InvalidInputException} that enqueueing the job would throw before it calls Redis. */
    void validateJob(Job job);

    CompletableFuture<Enqueued> tryEnqueue(Job job);

    CompletableFuture<List<Enqueued>> tryEnqueueAll(Collection<? extends Job> jobs);

    /**
     * Enqueues a webhook delivery. For at least {@code dedupWindow}, a job with the same idempotency key is a duplicate
     * even if its content differs.
     */
    CompletableFuture<Enqueued> tryEnqueueDelivery(Job job, Duration dedupWindow);

    /** Publishes an event to the subscribed queues that {@code queueFilter} accepts. */
    CompletableFuture<List<Enqueued>> tryPublish(
            String type, Object payload, JobOptions options, Predicate<String> queueFilter);

    /** As {@link #tryEnqueueAll}, but blocks while the enqueue buffer is full. */
    CompletableFuture<List<Enqueued>> enqueueAll(Collection<? extends Job> jobs);

    JobForwarder forwarder();

    Markers markers();

    /** A new handle for one run log writer. */
    RunLogSource createRunLogSource();

    QueueAttributes queueAttributes();

    /** A new handle for one scheduler. */
    SchedulerStore createSchedulerStore();

    WorkerStore createWorkerStore();

    /** The workflow state of one attempt. Its writes are retried through any outage, until {@code stopped} is true. */
    WorkflowStore openWorkflowStore(ClaimedJob job, BooleanSupplier stopped);

    /** Blocks until every message between parents and children has been delivered. Returns whether there were any. */
    boolean flushOutboxes();

    /** The client's one store for workers that pull over HTTP. */
    PullStore pullStore();
}

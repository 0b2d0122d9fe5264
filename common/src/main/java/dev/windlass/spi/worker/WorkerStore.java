package dev.windlass.spi.worker;

import dev.windlass.error.MissingKeyException;
import dev.windlass.queue.WorkerInfo;
import dev.windlass.retry.RetryDecision;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** One worker's access to the store. The calls of all its sessions, and of all its attempts, are batched together. */
public interface WorkerStore {
    /** Pass it to {@link #subscribeToWakeups} as the worker id, to receive the name of each new queue. */
    String NEW_QUEUE_CHANNEL = "new-queue";

    /** The most jobs that one call claims, and the most reports that it carries. */
    int BATCH_SIZE = 500;

    /** A claim's {@code maxBytes} counts only records that are larger than this. */
    int MAX_SMALL_RECORD_BYTES = 4096;

    /** A store has at most one session for each queue. */
    WorkerSession openSession(String queue, String workerId, Duration lease);

    /** A step or a checkpoint is retried through any outage, until {@code stopped} says that the attempt has ended. */
    AttemptStateStore.Persistent openAttemptState(ClaimedJob job, BooleanSupplier stopped);

    /** Converts a {@link System#nanoTime()} value to Redis's clock. */
    long toEpochMillis(long nanoTime);

    /** Names the key that a claimed record which is still encrypted needs. */
    MissingKeyException createMissingKeyError(JobRecord record);

    /**
     * Subscribes to the names of the queues that have work for a worker, and returns the action that unsubscribes.
     *
     * @param onSubscribed also runs after each reconnect
     */
    Runnable subscribeToWakeups(String workerId, Consumer<String> onWakeup, Runnable onSubscribed);

    /** Returns a number that changes whenever any worker's heartbeat is found to have expired. */
    long recordHeartbeat(WorkerInfo worker, Duration validFor);

    CompletableFuture<?> removeWorker(String workerId);

    /** Counts an attempt for the time series, in memory. */
    void addToSeries(String queue, RetryDecision decision, long waitedMillis, long ranNanos);

    CompletableFuture<?> flushSeries();
}

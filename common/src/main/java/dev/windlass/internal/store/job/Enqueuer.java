package dev.windlass.internal.store.job;

import dev.windlass.error.InvalidInputException;
import dev.windlass.error.StorageException;
import dev.windlass.internal.payload.PayloadCodec;
import dev.windlass.internal.redis.CallbackDispatcher;
import dev.windlass.internal.redis.MultiQueueBatcher;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.store.namespace.QueueRegistry;
import dev.windlass.job.Enqueued;
import dev.windlass.job.Job;
import dev.windlass.job.NewJob;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** A client's enqueues: one writer for each queue, and one bounded buffer for all of them. */
public final class Enqueuer {
    private static final int BUFFER_BYTES = 48 << 20;
    private static final int OVERHEAD_BYTES = 300;

    /** What an enqueue does when the buffer is full. */
    public enum WhenFull {
        /** Blocks the caller until the buffer has capacity, for at most the Redis timeout. */
        WAIT,
        /** Fails at once, for callers that must not block. */
        REFUSE
    }

    private final ScriptExecutor redis;
    private final QueueRegistry registry;
    private final MultiQueueBatcher<QueueWriter.Part> batcher;
    private final MultiQueueBatcher<ValidationRead> validationBatcher;
    private final PayloadCodec codec;
    private final Map<String, QueueWriter> writers = new ConcurrentHashMap<>();
    private final Semaphore bufferCapacity = new Semaphore(BUFFER_BYTES);
    private final CallbackDispatcher callbackDispatcher;

    public Enqueuer(ScriptExecutor redis, PayloadCodec codec) {
        this.redis = redis;
        this.registry = new QueueRegistry(redis);
        this.batcher = QueueWriter.createBatcher(redis);
        this.validationBatcher = ValidationRead.createBatcher(redis);
        this.codec = codec;
        this.callbackDispatcher = new CallbackDispatcher(redis);
    }

    public PreparedJob prepare(Job job) {
        return PreparedJob.of(NewJob.of(job), codec, redis.cipher());
    }

    /** Checks every job. An error names the position of the first bad one. */
    public List<PreparedJob> prepare(Collection<? extends Job> jobs) {
        return prepare(jobs, job -> job);
    }

    public List<PreparedJob> prepare(Collection<? extends Job> jobs, UnaryOperator<Job> decorator) {
        List<PreparedJob> prepared = new ArrayList<>(jobs.size());
        try {
            jobs.forEach(job -> prepared.add(prepare(decorator.apply(job))));
        } catch (InvalidInputException e) {
            throw e.under("[" + prepared.size() + "]");
        }
        return prepared;
    }

    /** The future completes on the I/O thread, so its callbacks must not block. */
    public CompletableFuture<Enqueued> enqueue(PreparedJob job, WhenFull whenFull) {
        int bytes = job.record().length;
        return withBufferReserved(
                bytes + OVERHEAD_BYTES,
                whenFull,
                () -> writer(job.queue()).write(List.of(job), bytes).thenApply(written -> {
                    if (written.refusal() != null) {
                        throw written.refusal();
                    }
                    return written.accepted().get(0);
                }));
    }

    /** The future completes on the I/O thread, so its callbacks must not block. */
    public CompletableFuture<List<Enqueued>> enqueueAll(List<PreparedJob> jobs, WhenFull whenFull) {
        long bytes = jobs.stream()
                .mapToLong(job -> job.record().length + OVERHEAD_BYTES)
                .sum();
        // The cap lets a batch of any size acquire the buffer, and leaves capacity for other callers.
        return withBufferReserved(
                (int) Math.min(bytes, BUFFER_BYTES / 3),
                whenFull,
                () -> new BatchWrite(validationBatcher, this::writer, jobs).run());
    }

    /** Returns a future with the same result, whose callbacks may block. */
    public <T> CompletableFuture<T> completeOnCallbackExecutor(CompletableFuture<T> onIoThread) {
        return callbackDispatcher.of(onIoThread);
    }

    private <T> CompletableFuture<T> withBufferReserved(
            int bytes, WhenFull whenFull, Supplier<CompletableFuture<T>> work) {
        if (!bufferCapacity.tryAcquire(bytes) && (whenFull == WhenFull.REFUSE || !awaitBufferCapacity(bytes))) {
            return CompletableFuture.failedFuture(new StorageException(
                    "enqueue buffer is full: requested " + bytes + " bytes, available "
                            + bufferCapacity.availablePermits() + " of " + BUFFER_BYTES + "; retry after a backoff",
                    null));
        }
        return work.get().whenComplete((done, error) -> bufferCapacity.release(bytes));
    }

    private boolean awaitBufferCapacity(int bytes) {
        try {
            return bufferCapacity.tryAcquire(bytes, redis.options().timeout().toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    QueueWriter writer(String queue) {
        QueueWriter writer = writers.get(queue);
        if (writer != null) {
            return writer;
        }
        // Redis rejects queues beyond the limit, and their writers must not accumulate.
        if (writers.size() > 2 * QueueRegistry.MAX_QUEUES) {
            writers.clear();
        }
        return writers.computeIfAbsent(queue, name -> new QueueWriter(batcher, registry, name));
    }

    /** Waits until the buffer is empty, or has not shrunk for one Redis timeout. */
    public void flush() {
        int before;
        do {
            before = bufferCapacity.availablePermits();
            if (awaitBufferCapacity(BUFFER_BYTES)) {
                bufferCapacity.release(BUFFER_BYTES);
                return;
            }
        } while (bufferCapacity.availablePermits() > before);
    }
}

package dev.windlass.internal.store.job;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.windlass.error.StorageException;
import dev.windlass.error.WindlassException;
import dev.windlass.internal.redis.Batcher;
import dev.windlass.internal.redis.ConnectionRole;
import dev.windlass.internal.redis.MultiQueueBatcher;
import dev.windlass.internal.redis.Script;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.store.namespace.QueueRegistry;
import dev.windlass.internal.store.queue.QueueScripts;
import dev.windlass.internal.util.Futures;
import dev.windlass.job.Enqueued;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** One client's enqueues to one queue. All the writers of a client share one batcher. */
final class QueueWriter {
    private static final Script ENQUEUE = QueueScripts.writing("job/enqueue");

    /** The result of a part: the accepted jobs, and the error that stopped the next job, if any. */
    record Written(List<Enqueued> accepted, @Nullable WindlassException refusal) {}

    /** One caller's jobs, few enough for one call. They get their ids when they are sent, because packing determines the ids. */
    record Part(
            QueueWriter writer, List<PreparedJob> jobs, int bytes, List<String> ids, CompletableFuture<Written> written)
            implements MultiQueueBatcher.Item {
        @Override
        public String queue() {
            return writer.queue;
        }

        @Override
        public int count() {
            int cost = 0;
            for (PreparedJob job : jobs) {
                cost += job.getCost();
            }
            return cost;
        }

        @Override
        public void fail(Throwable error) {
            switch (error) {
                case StorageException failure
                when failure.outcomeUnknown() -> written.complete(new Written(List.of(), failure.withJobIds(ids)));
                case WindlassException rejection -> written.complete(new Written(List.of(), rejection));
                default -> written.completeExceptionally(error);
            }
        }
    }

    private final MultiQueueBatcher<Part> batcher;
    private final QueueRegistry registry;
    private final String queue;
    private boolean registered;

    QueueWriter(MultiQueueBatcher<Part> batcher, QueueRegistry registry, String queue) {
        this.batcher = batcher;
        this.registry = registry;
        this.queue = queue;
    }

    static MultiQueueBatcher<Part> createBatcher(ScriptExecutor executor) {
        return new MultiQueueBatcher<>(
                executor,
                executor::send,
                ENQUEUE,
                ConnectionRole.DURABLE,
                new Batcher.Options(ScriptExecutor.BATCH, true),
                parts -> new EnqueueRequest(executor, parts));
    }

    /** The future completes on the I/O thread. */
    CompletableFuture<Written> write(List<PreparedJob> jobs, int bytes) {
        Part part = new Part(this, jobs, bytes, new ArrayList<>(jobs.size()), new CompletableFuture<>());
        batcher.add(part);
        return part.written();
    }

    /** For the I/O thread. */
    void markUnregistered() {
        registered = false;
    }

    /** Adds the queue to the namespace's registry, unless this client has done so. For the I/O thread. */
    CompletableFuture<?> ensureRegistered() {
        if (registered) {
            return completedFuture(null);
        }
        return registry.add(queue).handle((_, error) -> {
            if (error != null) {
                // Whether or not the name was stored, no job has been sent.
                throw Futures.cause(error) instanceof StorageException failure
                        ? failure.withOutcomeUnknown(false)
                        : new CompletionException(error);
            }
            registered = true;
            return null;
        });
    }
}

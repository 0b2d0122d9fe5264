package dev.windlass.internal.client;

import dev.windlass.error.NotFoundException;
import dev.windlass.error.PartialBatchException;
import dev.windlass.error.StorageException;
import dev.windlass.error.WindlassException;
import dev.windlass.event.Subscription;
import dev.windlass.internal.payload.PayloadCodec;
import dev.windlass.internal.store.job.Enqueuer;
import dev.windlass.internal.store.namespace.SubscriptionStore;
import dev.windlass.internal.text.Strings;
import dev.windlass.internal.util.Futures;
import dev.windlass.job.Enqueued;
import dev.windlass.job.JobOptions;
import dev.windlass.job.NewJob;
import dev.windlass.json.JsonText;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Fans an event out to its subscribers. Each queue is in its own hash slot, so each job is a separate call. */
public final class Publisher {
    /** The payload bytes of one event that are in the enqueue buffer at once. A whole fan-out can exceed that buffer. */
    private static final int MAX_BYTES_IN_FLIGHT = 4 * NewJob.MAX_PAYLOAD_BYTES;

    private final SubscriptionStore subscriptions;
    private final Enqueuer enqueuer;
    private final PayloadCodec codec;

    Publisher(SubscriptionStore subscriptions, Enqueuer enqueuer, PayloadCodec codec) {
        this.subscriptions = subscriptions;
        this.enqueuer = enqueuer;
        this.codec = codec;
    }

    /** Never blocks. The future completes on the I/O thread. */
    public CompletableFuture<List<Enqueued>> publish(
            String type, Object payload, JobOptions options, Predicate<String> queueFilter) {
        JsonText json = codec.encode("payload", payload);
        PayloadCodec.checkSize("payload", json.bytes());
        JobOptions eventOptions = options.origin(options.origin().event(Subscription.checkType(type)));
        return subscriptions.get(type).thenCompose(subscription -> {
            List<String> queues =
                    subscription.queues().stream().filter(queueFilter).toList();
            if (queues.isEmpty()) {
                throw new NotFoundException(
                        "none of the given queues subscribes to events of type " + Strings.quote(type));
            }
            return fanOut(queues, json, eventOptions);
        });
    }

    private CompletableFuture<List<Enqueued>> fanOut(List<String> queues, JsonText payload, JobOptions options) {
        int windowSize = Math.min(queues.size(), MAX_BYTES_IN_FLIGHT / payload.bytes().length);
        List<CompletableFuture<Enqueued>> results = new ArrayList<>();
        for (String queue : queues) {
            Supplier<CompletableFuture<Enqueued>> enqueueJob = () ->
                    enqueuer.enqueue(enqueuer.prepare(new NewJob(queue, payload, options)), Enqueuer.WhenFull.REFUSE);
            results.add(
                    results.size() < windowSize
                            ? enqueueJob.get()
                            : sendAfter(results.get(results.size() - windowSize), enqueueJob));
        }
        return Futures.all(results).exceptionally(error -> {
            throw describeFailure(queues, results, Futures.cause(error));
        });
    }

    /** A full queue does not affect the next subscriber. A Redis failure would, after another timeout, so it is passed on. */
    private static CompletableFuture<Enqueued> sendAfter(
            CompletableFuture<Enqueued> previous, Supplier<CompletableFuture<Enqueued>> enqueueJob) {
        return previous.handle((job, error) -> error != null && Futures.cause(error) instanceof StorageException failure
                        ? CompletableFuture.<Enqueued>failedFuture(failure.withOutcomeUnknown(false))
                        : enqueueJob.get())
                .thenCompose(result -> result);
    }

    private static RuntimeException describeFailure(
            List<String> queues, List<CompletableFuture<Enqueued>> results, Throwable cause) {
        List<String> acceptedIds = new ArrayList<>();
        List<String> remainingQueues = new ArrayList<>();
        Throwable reason = cause;
        for (int i = 0; i < queues.size(); i++) {
            CompletableFuture<Enqueued> result = results.get(i);
            if (result.isCompletedExceptionally()) {
                remainingQueues.add(queues.get(i));
                // The caller must learn of any job that may have been stored.
                if (result.exceptionNow() instanceof StorageException failure && failure.outcomeUnknown()) {
                    reason = failure;
                }
            } else {
                acceptedIds.add(result.resultNow().id());
            }
        }
        return reason instanceof WindlassException failure && !acceptedIds.isEmpty()
                ? new PartialBatchException(acceptedIds, remainingQueues, failure)
                : new CompletionException(reason);
    }
}

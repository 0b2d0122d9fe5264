package dev.windlass.api.auth;

import dev.windlass.Windlass;
import dev.windlass.internal.util.Futures;
import dev.windlass.job.Enqueued;
import dev.windlass.job.JobOptions;
import dev.windlass.job.NewJob;
import dev.windlass.json.JsonText;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;

/**
 * Enqueues and publishes to the permitted queues. The asynchronous methods never block: they fail if the enqueue buffer is
 * full.
 */
public final class AuthorizedProducer {
    private final Windlass windlass;
    private final QueuePermission permission;

    AuthorizedProducer(Windlass windlass, QueuePermission permission) {
        this.windlass = windlass;
        this.permission = permission;
    }

    public Enqueued enqueue(NewJob job) {
        return Futures.join(enqueueAsync(job));
    }

    /** The future completes on the Redis I/O thread. */
    public CompletableFuture<Enqueued> enqueueAsync(NewJob job) {
        permission.checkQueue(job.queue());

        return windlass.runtime().tryEnqueue(job);
    }

    /** Stores no job if the batch exceeds {@code maxWaiting}, because clients resend the whole request after a 429. */
    public CompletableFuture<List<Enqueued>> enqueueAllAsync(List<NewJob> jobs) {
        jobs.forEach(job -> permission.checkQueue(job.queue()));

        return windlass.runtime().tryEnqueueAll(jobs);
    }

    /** Deduplicates by idempotency key alone, for {@code deduplicationWindow}: a provider's retry may have another body. */
    public CompletableFuture<Enqueued> enqueueDeliveryAsync(NewJob job, Duration deduplicationWindow) {
        permission.checkQueue(job.queue());

        return windlass.runtime().tryEnqueueDelivery(job, deduplicationWindow);
    }

    public List<Enqueued> publish(String type, JsonText payload, JobOptions options) {
        return publish(type, payload, options, _ -> true);
    }

    public List<Enqueued> publish(String type, JsonText payload, JobOptions options, Predicate<String> queueFilter) {
        return Futures.join(publishAsync(type, payload, options, queueFilter));
    }

    /** Publishes to the subscribed queues that {@code queueFilter} accepts. Every subscribed queue must be permitted. */
    public CompletableFuture<List<Enqueued>> publishAsync(
            String type, JsonText payload, JobOptions options, Predicate<String> queueFilter) {
        return checkSubscribers(type)
                .thenCompose(_ ->
                        windlass.runtime().tryPublish(type, payload, options, queueFilter.and(permission::allows)));
    }

    private CompletableFuture<?> checkSubscribers(String type) {
        return permission.isRestricted()
                ? windlass.subscriptions()
                        .getAsync(type)
                        .thenAccept(
                                subscription -> permission.checkResource("this type of event", subscription.queues()))
                : CompletableFuture.completedFuture(true);
    }
}

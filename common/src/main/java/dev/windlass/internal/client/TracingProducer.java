package dev.windlass.internal.client;

import dev.windlass.internal.store.job.Enqueuer;
import dev.windlass.internal.util.Futures;
import dev.windlass.job.Enqueued;
import dev.windlass.job.Job;
import dev.windlass.job.JobOptions;
import dev.windlass.job.NewJob;
import dev.windlass.retry.Failure;
import dev.windlass.trace.Tracing;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Enqueues an application's jobs. With tracing, each call is a span that lasts until Redis responds, and its jobs carry the span's context. */
public final class TracingProducer {
    private final Enqueuer enqueuer;
    private final Publisher publisher;
    private final @Nullable Tracing tracing;

    public TracingProducer(RedisClientRuntime runtime) {
        enqueuer = runtime.enqueuer();
        publisher = runtime.publisher();
        tracing = runtime.tracing();
    }

    public CompletableFuture<Enqueued> enqueue(Job job) {
        if (tracing == null) {
            return send(job);
        }
        NewJob full = NewJob.of(job);
        return sendInSpan(tracing, full.queue(), context -> send(full.with(context)));
    }

    public CompletableFuture<List<Enqueued>> enqueueAll(Collection<? extends Job> jobs) {
        return tracing == null
                ? send(jobs, job -> job)
                : sendInSpan(tracing, null, context -> send(jobs, job -> job.with(context)));
    }

    public CompletableFuture<List<Enqueued>> publish(
            String type, Object payload, JobOptions options, Predicate<String> queueFilter) {
        return tracing == null
                ? publisher.publish(type, payload, options, queueFilter)
                : sendInSpan(
                        tracing,
                        type,
                        context -> publisher.publish(type, payload, context.apply(options), queueFilter));
    }

    private CompletableFuture<Enqueued> send(Job job) {
        return enqueuer.enqueue(enqueuer.prepare(job), Enqueuer.WhenFull.WAIT);
    }

    private CompletableFuture<List<Enqueued>> send(Collection<? extends Job> jobs, UnaryOperator<Job> decorator) {
        return enqueuer.enqueueAll(enqueuer.prepare(jobs, decorator), Enqueuer.WhenFull.WAIT);
    }

    private static <T> CompletableFuture<T> sendInSpan(
            Tracing tracing,
            @Nullable String destination,
            Function<UnaryOperator<JobOptions>, CompletableFuture<T>> send) {
        try (Tracing.Span span = tracing.enqueue(destination)) {
            try {
                return send.apply(tracing::inject)
                        .whenComplete((_, error) -> span.end(error == null ? null : Failure.of(Futures.cause(error))));
            } catch (RuntimeException e) {
                span.end(Failure.of(e));
                throw e;
            }
        }
    }
}

package dev.windlass.internal.client;

import dev.windlass.error.NotFoundException;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.store.job.JobStore;
import dev.windlass.internal.util.Futures;
import dev.windlass.internal.util.Ids;
import dev.windlass.internal.util.Timers;
import dev.windlass.job.JobInfo;
import dev.windlass.spi.worker.JobId;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;

/** Waits for jobs to end. Redis publishes a notification when one does, and a slow poll covers a lost notification. */
public final class JobCompletionWatcher {
    private static final long POLL_SECONDS = 5;

    /** {@code signal} completes when the job has ended, the timeout has passed or the caller has cancelled. */
    private record Waiter(JobId id, CompletableFuture<Boolean> signal) {}

    private final ScriptExecutor redis;
    private final JobStore store;
    private final Map<String, Set<Waiter>> waitersByLocalId = new ConcurrentHashMap<>();
    private final AtomicBoolean listening = new AtomicBoolean();
    private final AtomicBoolean pollScheduled = new AtomicBoolean();

    public JobCompletionWatcher(ScriptExecutor redis) {
        this.redis = redis;
        this.store = new JobStore(redis);
    }

    /**
     * Returns the job once it has ended, or empty after the timeout. The future completes on the callback executor, and fails
     * with a {@link NotFoundException} if the job is no longer stored. Cancelling it removes the waiter and its timer.
     */
    public CompletableFuture<Optional<JobInfo>> await(JobId id, Duration timeout) {
        if (listening.compareAndSet(false, true)) {
            redis.wakeups().listen("ended", ids -> Ids.split(ids).forEach(this::signalWaiters), this::watchAllJobs);
        }
        Waiter waiter = new Waiter(id, new CompletableFuture<>());
        waitersByLocalId.compute(id.local(), (_, others) -> {
            Set<Waiter> waiters = others == null ? ConcurrentHashMap.newKeySet() : others;
            waiters.add(waiter);
            return waiters;
        });
        waiter.signal()
                .whenComplete((_, _) -> waitersByLocalId.computeIfPresent(
                        id.local(), (_, waiters) -> waiters.remove(waiter) && waiters.isEmpty() ? null : waiters));
        watchJobs(id.queue(), List.of(id.local()));
        schedulePoll();
        CompletableFuture<Optional<JobInfo>> result = Timers.orFalseAfter(timeout.toNanos(), waiter.signal())
                .thenCompose(_ -> store.find(id))
                .handleAsync(
                        (job, error) -> {
                            if (error != null) {
                                throw new CompletionException(Futures.cause(error));
                            }
                            return Optional.of(job.orElseThrow(id::notFound))
                                    .filter(found -> found.state().finished());
                        },
                        redis.callbacks());
        result.whenComplete((_, _) -> waiter.signal().cancel(false));
        return result;
    }

    /** The number of jobs that have a waiter. */
    public int countAwaitedJobs() {
        return waitersByLocalId.size();
    }

    private void signalWaiters(String localId) {
        List.copyOf(waitersByLocalId.getOrDefault(localId, Set.of()))
                .forEach(waiter -> waiter.signal().complete(true));
    }

    private void watchJobs(String queue, List<String> localIds) {
        localIds.stream()
                .gather(Gatherers.windowFixed(ScriptExecutor.BATCH))
                .forEach(batch ->
                        store.watch(queue, batch).thenAccept(endedIds -> endedIds.forEach(this::signalWaiters)));
    }

    private void watchAllJobs() {
        waitersByLocalId.values().stream()
                .flatMap(Set::stream)
                .map(Waiter::id)
                .distinct()
                .collect(Collectors.groupingBy(JobId::queue, Collectors.mapping(JobId::local, Collectors.toList())))
                .forEach(this::watchJobs);
    }

    private void schedulePoll() {
        if (!waitersByLocalId.isEmpty() && pollScheduled.compareAndSet(false, true)) {
            CompletableFuture.delayedExecutor(POLL_SECONDS, TimeUnit.SECONDS, redis.callbacks())
                    .execute(() -> {
                        pollScheduled.set(false);
                        watchAllJobs();
                        schedulePoll();
                    });
        }
    }
}

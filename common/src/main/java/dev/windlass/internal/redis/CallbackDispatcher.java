package dev.windlass.internal.redis;

import dev.windlass.internal.util.Futures;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Completes users' futures away from the I/O thread, where a callback that blocks would stop every call. One thread
 * completes a whole batch; if a callback blocks it, another takes over the rest.
 */
public final class CallbackDispatcher {
    private static final long STALL_TIMEOUT_MILLIS = 5;

    private final ScriptExecutor redis;
    private final Queue<Runnable> completions = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean dispatching = new AtomicBoolean();
    private boolean stallCheckScheduled;

    public CallbackDispatcher(ScriptExecutor redis) {
        this.redis = redis;
    }

    public <T> CompletableFuture<T> of(CompletableFuture<T> source) {
        CompletableFuture<T> result = new CompletableFuture<>();
        source.whenComplete((value, error) -> {
            completions.add(
                    error == null
                            ? () -> result.complete(value)
                            : () -> result.completeExceptionally(Futures.cause(error)));
            if (dispatching.compareAndSet(false, true) && !redis.execute(this::dispatch)) {
                dispatching.set(false);
                completeAll();
            }
        });
        return result;
    }

    private void dispatch() {
        dispatching.set(false);
        redis.callbacks().execute(this::completeAll);
        scheduleStallCheck();
    }

    private void scheduleStallCheck() {
        Runnable next = completions.peek();
        if (stallCheckScheduled || next == null) {
            return;
        }
        stallCheckScheduled = true;
        Runnable check = () -> {
            stallCheckScheduled = false;
            if (next.equals(completions.peek())) {
                redis.callbacks().execute(this::completeAll);
            }
            scheduleStallCheck();
        };
        redis.io().schedule(check, STALL_TIMEOUT_MILLIS, TimeUnit.MILLISECONDS);
    }

    private void completeAll() {
        for (Runnable completion = completions.poll(); completion != null; completion = completions.poll()) {
            completion.run();
        }
    }
}

package dev.windlass.internal.redis;

import dev.windlass.error.StorageException;
import dev.windlass.internal.util.Futures;
import dev.windlass.internal.util.Timers;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Keeps one call in flight, and sends the items that arrive meanwhile, in order, in the next. An idle batcher never waits. */
public final class Batcher<T extends Batcher.Item> {
    private static final int MAX_BYTES = 1 << 20;

    /** Something to send. */
    public interface Item {
        /** The item's cost to Redis, in jobs. */
        int count();

        int bytes();

        void fail(Throwable error);
    }

    /**
     * How batches form.
     *
     * @param maxCount the limit on the sum of the items' counts
     * @param linger whether a call may wait for more items, as {@link LingerPolicy} decides
     */
    public record Options(int maxCount, boolean linger) {}

    private final ScriptExecutor executor;
    private final Options options;
    private final Function<List<T>, CompletableFuture<?>> sender;
    private final Queue<T> pendingItems = new ConcurrentLinkedQueue<>();
    private final LingerPolicy lingerPolicy = new LingerPolicy();
    private final AtomicBoolean busy = new AtomicBoolean();
    private final AtomicInteger expectedItemCount = new AtomicInteger();

    /** {@code sender} runs on the I/O thread, and completes or fails the batch's items whether or not its future fails. */
    Batcher(ScriptExecutor executor, Options options, Function<List<T>, CompletableFuture<?>> sender) {
        this.executor = executor;
        this.options = options;
        this.sender = sender;
    }

    void add(T item) {
        pendingItems.add(item);
        if (expectedItemCount.get() > 0 && expectedItemCount.decrementAndGet() == 0) {
            busy.set(false);
        }
        scheduleBatch();
    }

    boolean isIdle() {
        return !busy.get() && pendingItems.isEmpty();
    }

    private void scheduleBatch() {
        if (!pendingItems.isEmpty()
                && !busy.get()
                && busy.compareAndSet(false, true)
                && !executor.execute(this::sendBatch)) {
            finishBatch(ScriptExecutor.createClosedFailure(false));
        }
    }

    private void sendBatch() {
        List<T> batch = new ArrayList<>();
        int count = 0;
        int bytes = 0;
        for (T next = pendingItems.peek(); next != null; next = pendingItems.peek()) {
            count += next.count();
            bytes += next.bytes();
            if (!batch.isEmpty() && (count > options.maxCount() || bytes > MAX_BYTES || lingerPolicy.isProbeDue())) {
                break;
            }
            batch.add(pendingItems.remove());
        }
        if (batch.isEmpty()) {
            finishBatch(null);
            return;
        }
        boolean hasCapacity = count <= options.maxCount() / 2 && bytes <= MAX_BYTES / 2;
        long startNanos = System.nanoTime();
        sender.apply(batch).whenComplete((_, error) -> {
            long lingerNanos =
                    options.linger() ? lingerPolicy.recordCall(batch.size(), System.nanoTime() - startNanos) : 0;
            if (error == null && hasCapacity && lingerNanos > 0) {
                awaitItems(batch.size(), lingerNanos);
            } else {
                finishBatch(error);
            }
        });
    }

    private void awaitItems(int itemCount, long timeoutNanos) {
        expectedItemCount.set(itemCount);
        Timers.after(timeoutNanos, () -> {
            if (expectedItemCount.getAndSet(0) > 0) {
                finishBatch(null);
            }
        });
    }

    /** When Redis has failed a call, the pending items fail at once, instead of each batch waiting for its own timeout. */
    private void finishBatch(@Nullable Throwable error) {
        if (error != null && Futures.cause(error) instanceof StorageException failure) {
            StorageException notSent = failure.withOutcomeUnknown(false);
            for (T item = pendingItems.poll(); item != null; item = pendingItems.poll()) {
                item.fail(notSent);
            }
        }
        busy.set(false);
        scheduleBatch();
    }
}

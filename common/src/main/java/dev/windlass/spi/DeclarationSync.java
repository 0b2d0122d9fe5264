package dev.windlass.spi;

import dev.windlass.error.StorageException;
import dev.windlass.health.Health;
import dev.windlass.internal.json.Durations;
import dev.windlass.internal.util.BackgroundTask;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** Stores a role's start-up declarations in order. If Redis is unavailable, it retries in the background until all are stored. */
public final class DeclarationSync implements AutoCloseable {
    private static final Duration RETRY_DELAY = Duration.ofMillis(500);

    private final Queue<Runnable> pending;
    private final CompletableFuture<Void> completion = new CompletableFuture<>();
    private volatile @Nullable BackgroundTask retryTask;

    private DeclarationSync(List<Runnable> declarations) {
        pending = new ConcurrentLinkedQueue<>(declarations);
    }

    /**
     * Starts storing the declarations.
     *
     * @param redisAvailable whether to make the first attempt on the calling thread. Any failure of that attempt but a
     *     {@link StorageException} is thrown
     */
    public static DeclarationSync start(List<Runnable> declarations, boolean redisAvailable) {
        DeclarationSync sync = new DeclarationSync(declarations);
        if (!((redisAvailable || declarations.isEmpty()) && sync.tryStorePending())) {
            sync.retryTask = BackgroundTask.start("storing declarations", RETRY_DELAY, () -> {
                sync.storePending();
                return Durations.LONGEST;
            });
        }
        return sync;
    }

    /** Completes once every declaration is stored. */
    public CompletionStage<Void> completion() {
        return completion;
    }

    public Health health() {
        return completion.isDone()
                ? Health.GOOD
                : Health.notReady("the declarations have not been stored in Redis yet");
    }

    private boolean tryStorePending() {
        try {
            storePending();
            return true;
        } catch (StorageException _) {
            // The background task logs the cause if its first attempt fails too.
            return false;
        }
    }

    private void storePending() {
        for (; !pending.isEmpty(); pending.remove()) {
            pending.element().run();
        }
        completion.complete(null);
    }

    @Override
    public void close() {
        BackgroundTask task = retryTask;
        if (task != null) {
            task.close();
        }
    }
}

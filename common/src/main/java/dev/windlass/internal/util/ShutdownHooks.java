package dev.windlass.internal.util;

import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Ties a role to the life of the JVM. */
public final class ShutdownHooks {
    private ShutdownHooks() {}

    /** Starts a role that is closed when the JVM stops. The hook comes first, so that no signal finds it half started. */
    public static <T> T untilShutdown(String hookName, Supplier<T> start, Consumer<T> close) {
        CompletableFuture<T> started = new CompletableFuture<>();
        Runnable stop =
                () -> started.thenAccept(close).exceptionally(error -> null).join();
        Runtime.getRuntime().addShutdownHook(new Thread(stop, hookName));
        try {
            started.complete(start.get());
        } finally {
            started.cancel(false);
        }
        return started.join();
    }
}

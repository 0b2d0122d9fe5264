package dev.windlass.api.dashboard;

import dev.windlass.api.problem.Problem;
import dev.windlass.error.StorageException;
import dev.windlass.spi.Markers;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;

/**
 * Fails a page request quickly during a Redis outage. The client retries a call for its whole timeout, which would delay
 * the outage banner and let polling pages occupy every request thread.
 */
final class RedisProbe {
    private static final Duration TIMEOUT = Duration.ofSeconds(2);

    private final Markers markers;
    private CompletableFuture<?> probe = CompletableFuture.completedFuture(true);

    RedisProbe(Markers markers) {
        this.markers = markers;
    }

    /** Throws a 503 {@link Problem} unless Redis responds within {@link #TIMEOUT}. */
    void checkAvailable() {
        try {
            startProbe().join();
        } catch (CompletionException e) {
            // A permanent error, such as a wrong password, fails every call at once with a message of its own.
            if (!(e.getCause() instanceof StorageException storage && storage.permanent())) {
                throw new Problem(503, "Redis is not responding; check that it is running and reachable");
            }
        }
    }

    /** Concurrent requests share one call. */
    private synchronized CompletableFuture<?> startProbe() {
        if (probe.isDone()) {
            probe = markers.getAsync("probe").orTimeout(TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
        }
        return probe;
    }
}

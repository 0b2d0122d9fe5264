package dev.windlass.internal.util;

import dev.windlass.error.StorageException;
import dev.windlass.health.Health;
import io.github.resilience4j.core.IntervalFunction;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A background loop that survives any exception, and whose health reports a stall. It has a platform thread, so that it runs
 * while CPU-bound handlers occupy every carrier of virtual threads.
 */
public final class BackgroundTask implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(BackgroundTask.class);
    private static final Duration STALL_TIMEOUT = Duration.ofMinutes(1);
    private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(1);

    /** One iteration of the loop. */
    @FunctionalInterface
    public interface Iteration {
        /** Returns how long to wait before the next iteration. */
        Duration run() throws Exception;
    }

    private final String name;
    private final IntervalFunction retryDelay;
    private final Iteration iteration;
    private final Thread thread;
    private final Semaphore wakeups = new Semaphore(0);
    private volatile boolean closed;
    private volatile @Nullable Long iterationStartedAtNanos;
    private volatile @Nullable String failure;

    private BackgroundTask(String name, Duration meanRetryDelay, Iteration iteration) {
        this.name = name;
        // The jitter keeps processes that failed together from retrying together.
        this.retryDelay = IntervalFunction.ofRandomized(meanRetryDelay);
        this.iteration = iteration;
        this.thread = Thread.ofPlatform()
                .daemon()
                .name("windlass-" + name.replace(' ', '-'))
                .unstarted(this::runLoop);
    }

    /** Starts the first iteration at once. An iteration that throws is retried after about {@code meanRetryDelay}. */
    public static BackgroundTask start(String name, Duration meanRetryDelay, Iteration iteration) {
        BackgroundTask task = new BackgroundTask(name, meanRetryDelay, iteration);
        task.thread.start();
        return task;
    }

    /** Ends the current wait, or the next one if an iteration is running. */
    public void wake() {
        wakeups.release();
    }

    public Health health() {
        Long startedAt = iterationStartedAtNanos;
        if (startedAt != null && System.nanoTime() - startedAt > STALL_TIMEOUT.toNanos()) {
            return Health.notLive(name + " has made no progress for over a minute");
        }
        String problem = failure;
        return problem == null ? Health.GOOD : Health.notReady(name + " is failing: " + problem);
    }

    private void runLoop() {
        while (!closed) {
            wakeups.drainPermits();
            Duration wait = runIteration();
            try {
                var unused = closed || wakeups.tryAcquire(wait.toNanos(), TimeUnit.NANOSECONDS);
            } catch (InterruptedException e) {
                LOG.debug("{} was interrupted", name);
            }
        }
    }

    private Duration runIteration() {
        iterationStartedAtNanos = System.nanoTime();
        try {
            Duration wait = iteration.run();
            if (failure != null) {
                LOG.info("{} works again", name);
            }
            failure = null;
            return wait;
        } catch (Throwable e) {
            boolean isStorageFailure = e instanceof StorageException;
            if (!closed && failure == null) {
                LOG.warn("{} failed, and keeps trying: {}", name, e.getMessage(), isStorageFailure ? null : e);
            }
            failure = String.valueOf(isStorageFailure ? e.getMessage() : e);
            return Duration.ofMillis(retryDelay.apply(1));
        } finally {
            iterationStartedAtNanos = null;
        }
    }

    /** Interrupts the current iteration, and waits briefly for it to end. */
    @Override
    public void close() {
        closed = true;
        thread.interrupt();
        try {
            thread.join(CLOSE_TIMEOUT.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}

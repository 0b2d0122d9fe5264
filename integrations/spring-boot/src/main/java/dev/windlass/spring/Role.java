package dev.windlass.spring;

import dev.windlass.health.Health;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;

/** Something that runs in the background while the application does. Stopping waits until it has closed. */
final class Role<T extends AutoCloseable> implements SmartLifecycle {
    /** Starts after all else, and stops while the pools and clients that handlers use are still open. */
    static final int LAST = SmartLifecycle.DEFAULT_PHASE;

    /** Outlasts handlers and web requests, and so what they commit. */
    static final int EARLY = 0;

    private static final Logger LOG = LoggerFactory.getLogger(Role.class);

    private final int phase;
    private final Supplier<Optional<T>> starter;
    private final Function<T, Health> health;
    private volatile Optional<T> running = Optional.empty();
    private volatile boolean started;

    /** {@code starter} gives nothing if the role is not needed, or not yet. */
    Role(int phase, Supplier<Optional<T>> starter, Function<T, Health> health) {
        this.phase = phase;
        this.starter = starter;
        this.health = health;
    }

    Optional<T> running() {
        return running;
    }

    Health health() {
        return running.map(health).orElse(Health.GOOD);
    }

    @Override
    public synchronized void start() {
        running = starter.get();
        started = true;
    }

    /** Calls the starter again if it gave nothing, unless the context has stopped since. */
    synchronized void retryStart() {
        if (started && running.isEmpty()) {
            start();
        }
    }

    @Override
    public synchronized void stop() {
        started = false;
        try {
            if (running.isPresent()) {
                running.get().close();
            }
        } catch (Exception e) {
            LOG.warn("Windlass did not stop cleanly", e);
        } finally {
            running = Optional.empty();
        }
    }

    @Override
    public boolean isRunning() {
        return started;
    }

    @Override
    public int getPhase() {
        return phase;
    }
}

package dev.windlass.cli.config;

import static java.util.Objects.requireNonNull;

import dev.windlass.Windlass;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a process has opened, to be closed in the opposite order. */
public final class Resources implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Resources.class);

    private final Deque<AutoCloseable> opened = new ArrayDeque<>();
    private @Nullable Windlass client;

    /** Makes the process's client available to handlers. {@link #close} does not close the client. */
    public synchronized void setClient(Windlass client) {
        this.client = client;
    }

    synchronized Windlass getClient() {
        return requireNonNull(client, "setClient must be called before a handler is bound");
    }

    public synchronized <T extends AutoCloseable> T add(T resource) {
        opened.push(resource);
        return resource;
    }

    /** The one resource of a type, which is opened when it is first asked for. */
    public synchronized <T extends AutoCloseable> T shared(Class<T> type, Supplier<T> open) {
        return opened.stream()
                .filter(type::isInstance)
                .map(type::cast)
                .findFirst()
                .orElseGet(() -> add(open.get()));
    }

    /** One that fails to close does not keep the rest open. */
    @Override
    public synchronized void close() {
        while (!opened.isEmpty()) {
            try {
                opened.pop().close();
            } catch (Exception e) {
                LOG.warn("Something did not stop cleanly", e);
            }
        }
    }
}

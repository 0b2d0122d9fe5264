package dev.windlass.spi;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Expiring strings that every process of a namespace shares, such as the outcome of a form submission or the revocation
 * of a session. Writes are replicated like an enqueue, and succeed when Redis is out of memory.
 */
public interface Markers {
    int MAX_KEY_LENGTH = 200;
    int MAX_VALUE_LENGTH = 8192;

    /** Stores {@code value} and returns empty, unless {@code key} has an unexpired value, which is returned. */
    Optional<String> putIfAbsent(String key, String value, Duration ttl);

    void put(String key, String value, Duration ttl);

    void remove(String key);

    Optional<String> get(String key);

    /** The future completes on the I/O thread, so its callbacks must not block. */
    CompletableFuture<Optional<String>> getAsync(String key);
}

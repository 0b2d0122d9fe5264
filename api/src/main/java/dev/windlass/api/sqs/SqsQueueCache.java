package dev.windlass.api.sqs;

import dev.windlass.api.auth.AuthorizedClient;
import dev.windlass.api.auth.AuthorizedQueueAttributes;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** Caches each existing queue's attributes for a second, so that a send or a receive costs no extra Redis call. */
final class SqsQueueCache {
    private static final long TTL_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final int MAX_SIZE = 10_000;

    private record Entry(SqsQueue queue, long readAtNanos) {}

    private final Map<String, Entry> entries = new ConcurrentHashMap<>();

    /** A read that began before this time may have missed a change that this process made. */
    private volatile long invalidatedAtNanos = System.nanoTime();

    /** Fails with {@code QueueDoesNotExist} if there is no such queue. Never blocks. */
    CompletableFuture<SqsQueue> get(AuthorizedClient client, String name) {
        Entry entry = entries.get(client.permission().checkQueue(name));
        long nowNanos = System.nanoTime();
        if (entry != null
                && nowNanos - entry.readAtNanos() < TTL_NANOS
                && entry.readAtNanos() - invalidatedAtNanos > 0) {
            return CompletableFuture.completedFuture(entry.queue());
        }
        return read(client, name).thenApply(found -> {
            SqsQueue queue = found.orElseThrow(() -> SqsQueue.createNotFoundError(name));
            if (entries.size() >= MAX_SIZE) {
                entries.clear();
            }
            entries.put(name, new Entry(queue, nowNanos));
            return queue;
        });
    }

    /** Reads from Redis, bypassing the cache. */
    static CompletableFuture<Optional<SqsQueue>> read(AuthorizedClient client, String name) {
        return new AuthorizedQueueAttributes(client)
                .read(name)
                .thenApply(
                        found -> found.map(snapshot -> new SqsQueue(name, snapshot.attributes(), snapshot.settings())));
    }

    void invalidateAll() {
        invalidatedAtNanos = System.nanoTime();
    }
}

package dev.windlass.spi;

import dev.windlass.queue.QueueSettings;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Strings that an interface such as SQS stores with a queue. No script acts on them, and deleting the queue removes them. */
public interface QueueAttributes {
    /** A queue's attributes and settings at one time. */
    record Snapshot(Map<String, String> attributes, QueueSettings settings) {}

    /** Returns empty if the queue does not exist. The future completes on the I/O thread. */
    CompletableFuture<Optional<Snapshot>> read(String queue);

    /** Sets the named attributes of a queue, and creates the queue if it does not exist. An empty value removes one. */
    void update(String queue, Map<String, String> attributes);
}

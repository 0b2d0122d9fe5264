package dev.windlass.api.auth;

import dev.windlass.spi.QueueAttributes;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The operations of {@link QueueAttributes}, limited to the permitted queues. */
public final class AuthorizedQueueAttributes {
    private final QueueAttributes attributes;
    private final QueuePermission permission;

    public AuthorizedQueueAttributes(AuthorizedClient client) {
        this.attributes = client.windlass().runtime().queueAttributes();
        this.permission = client.permission();
    }

    public CompletableFuture<Optional<QueueAttributes.Snapshot>> read(String queue) {
        return attributes.read(permission.checkQueue(queue));
    }

    public void update(String queue, Map<String, String> values) {
        attributes.update(permission.checkQueue(queue), values);
    }
}

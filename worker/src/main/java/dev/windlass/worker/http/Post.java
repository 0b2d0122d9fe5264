package dev.windlass.worker.http;

import io.netty.channel.Channel;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One request on its way. Only the I/O thread changes it. */
final class Post {
    final String head;
    final byte[] body;

    /** Whether the service may see it twice. */
    final boolean repeatable;

    final CompletableFuture<Response> response = new CompletableFuture<>();

    /** The connection that carries it, or is being opened to. */
    @Nullable
    Channel channel;

    Post(String head, byte[] body, boolean repeatable) {
        this.head = head;
        this.body = body;
        this.repeatable = repeatable;
    }

    void abort() {
        if (response.cancel(false) && channel != null) {
            channel.close();
        }
    }
}

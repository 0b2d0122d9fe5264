package dev.windlass.api.server;

import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Handles some requests on the event loop, before Micronaut's routing. An implementation must not block. */
@FunctionalInterface
public interface FastPath {
    /** Returns the response, or null to pass the request to the controllers. */
    @Nullable
    CompletableFuture<Reply> tryHandle(Request request);

    /** Returns a fast path that passes the requests that this one does not handle to {@code next}. */
    default FastPath or(FastPath next) {
        return request -> {
            CompletableFuture<Reply> reply = tryHandle(request);
            return reply == null ? next.tryHandle(request) : reply;
        };
    }
}

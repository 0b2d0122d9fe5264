package dev.windlass.api.server;

import dev.windlass.api.auth.ApiPrincipal;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import javax.crypto.Mac;
import org.jspecify.annotations.Nullable;

/** A request with its complete body, as the client sent it. The body is never decoded by its content type. */
public final class Request {
    private final HttpRequest head;
    private final BasePath basePath;
    private final String path;
    private final ApiPrincipal principal;
    private final RequestBody body;
    private final MemoryBudget authenticatedBudget;
    private final CompletableFuture<Boolean> abandoned = new CompletableFuture<>();
    private MemoryBudget.Reservation requestReservation;
    private MemoryBudget.Reservation responseReservation;

    Request(
            HttpRequest head,
            BasePath basePath,
            String path,
            ApiPrincipal principal,
            RequestBody body,
            MemoryBudget.Reservation requestReservation,
            MemoryBudget budget,
            MemoryBudget authenticatedBudget) {
        this.head = head;
        this.basePath = basePath;
        this.path = path;
        this.principal = principal;
        this.body = body;
        this.requestReservation = requestReservation;
        this.responseReservation = budget.createReservation();
        this.authenticatedBudget = authenticatedBudget;
    }

    public HttpMethod method() {
        return head.method();
    }

    /** The prefix for every path in a response: empty, or for example {@code /jobs}. */
    public String basePath() {
        return basePath.value();
    }

    /** The path without the base path, still percent-encoded. */
    public String path() {
        return path;
    }

    /** The path and the query as the client sent them, with the base path. */
    public String target() {
        return head.uri();
    }

    public boolean hasQuery() {
        return head.uri().indexOf('?') >= 0;
    }

    public Query query() {
        return Query.parse(hasQuery() ? head.uri().substring(head.uri().indexOf('?') + 1) : "");
    }

    public @Nullable String header(CharSequence name) {
        return head.headers().get(name);
    }

    public HttpHeaders headers() {
        return head.headers();
    }

    /** Throws a {@link Problem} for a signed body that could not be buffered. */
    public byte[] body() {
        return body.bytes();
    }

    public int bodyLength() {
        return body.length();
    }

    /** The MACs that have consumed the body. Only a request for a webhook has any. */
    public List<Mac> bodyMacs() {
        return body.macs();
    }

    /**
     * Moves a request that a signature of its body has authenticated out of the small memory budget of anonymous clients.
     * Throws a {@link Problem} if the other budget is exhausted.
     */
    public synchronized void markAuthenticated() {
        MemoryBudget.Reservation moved = authenticatedBudget.createReservation();
        long bytes = requestReservation.bytes();
        if (requestReservation.isReleased() || !moved.tryGrow(bytes, bytes)) {
            throw RequestBody.createOverloadProblem();
        }
        release();
        requestReservation = moved;
        responseReservation = authenticatedBudget.createReservation();
    }

    /** Reserves memory for a response before it is built. Returns false if the budget is exhausted. */
    public synchronized boolean tryReserveResponse(int bytes) {
        return responseReservation.tryGrow(bytes, bytes);
    }

    /** The holder of the bearer token. Session cookies are checked by {@link Sessions#authenticate}. */
    public ApiPrincipal principal() {
        return principal;
    }

    /** Whether the client has disconnected or the server is stopping. */
    public boolean isAbandoned() {
        return abandoned.isDone();
    }

    /** Runs {@code listener} once {@link #isAbandoned()} is true. The listener must not block. */
    public void onAbandoned(Runnable listener) {
        abandoned.thenRun(listener);
    }

    void abandon() {
        abandoned.complete(true);
    }

    RequestBody bodyBuffer() {
        return body;
    }

    synchronized MemoryBudget.Reservation reservation() {
        return requestReservation;
    }

    /**
     * Counts a response until the client has read it. Idempotent. Returns false if the request is already released, or if
     * the budget is exhausted and the request is safe to repeat.
     */
    synchronized boolean reserveResponse(int bytes) {
        return (method().equals(HttpMethod.GET) && bytes > ServerLimits.SMALL_BODY_BYTES)
                ? responseReservation.tryGrow(bytes, bytes)
                : responseReservation.forceGrow(bytes);
    }

    synchronized void release() {
        requestReservation.release();
        responseReservation.release();
    }
}

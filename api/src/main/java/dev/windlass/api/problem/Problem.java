package dev.windlass.api.problem;

import dev.windlass.error.InvalidInputException;
import dev.windlass.error.KeyReusedException;
import dev.windlass.error.NotFoundException;
import dev.windlass.error.PartialBatchException;
import dev.windlass.error.QueueFullException;
import dev.windlass.error.StorageException;
import dev.windlass.error.TooLargeException;
import dev.windlass.error.WindlassException;
import dev.windlass.internal.json.Json;
import dev.windlass.internal.util.Futures;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.RejectedExecutionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An RFC 9457 error response. It is an expected result, so it has no stack trace. */
public final class Problem extends RuntimeException {
    public static final String CONTENT_TYPE = "application/problem+json";

    private static final Logger LOG = LoggerFactory.getLogger(Problem.class);

    private final int status;
    private final Map<String, Object> members = new LinkedHashMap<>();

    /** The detail says what was wrong and what to do. */
    public Problem(int status, String detail) {
        super(detail, null, false, false);
        this.status = status;
    }

    /** A 503 for a request that is rejected because of overload. */
    public static Problem busy(String reason) {
        return new Problem(503, reason + "; try again shortly");
    }

    /** Converts a failure to a response. An unexpected exception is logged, and its message is not sent to the client. */
    public static Problem of(Throwable failure) {
        Throwable cause = Futures.cause(failure);
        if (cause instanceof Problem problem) {
            return problem;
        }
        if (cause instanceof NotFoundException missing) {
            // The full message may suggest a queue that the client has no permission for.
            return of(missing, missing.problem());
        }
        if (cause instanceof WindlassException known) {
            return of(known, String.valueOf(known.getMessage()));
        }
        if (cause instanceof RejectedExecutionException) {
            return busy("the server has too many calls of this kind in progress");
        }
        LOG.error("A request failed", cause);
        return new Problem(500, "the server failed to handle the request; its log has the cause");
    }

    private static Problem of(WindlassException failure, String detail) {
        if (failure instanceof PartialBatchException partial) {
            Problem problem = of(partial.reason(), detail)
                    .with("accepted", partial.acceptedIds().size())
                    .with("acceptedIds", partial.acceptedIds());
            return partial.remainingQueues().isEmpty()
                    ? problem
                    : problem.with("remainingQueues", partial.remainingQueues());
        }
        if (failure instanceof InvalidInputException invalid) {
            int status = invalid instanceof TooLargeException ? 413 : invalid instanceof KeyReusedException ? 422 : 400;
            Problem problem = new Problem(status, detail);
            return invalid.field().isEmpty() ? problem : problem.with("field", invalid.field());
        }
        if (failure instanceof StorageException storage) {
            Problem problem = new Problem(503, detail).with("outcomeUnknown", storage.outcomeUnknown());
            return storage.jobIds().isEmpty() ? problem : problem.with("ids", storage.jobIds());
        }
        int status = failure instanceof NotFoundException ? 404 : failure instanceof QueueFullException ? 429 : 409;
        return new Problem(status, detail);
    }

    /** Adds an extension member. */
    public Problem with(String name, Object value) {
        members.put(name, value);
        return this;
    }

    public int status() {
        return status;
    }

    /** The reason phrase of the status. */
    public String title() {
        return HttpResponseStatus.valueOf(status).reasonPhrase();
    }

    /** Whether the same request may succeed later. */
    public boolean isRetryable() {
        return status == 429 || status == 503;
    }

    /** The headers that the status requires. */
    public Map<String, String> headers() {
        if (status == 401) {
            return Map.of("www-authenticate", "Bearer realm=\"windlass\"");
        }
        return isRetryable() ? Map.of("retry-after", "1") : Map.of();
    }

    public byte[] json() {
        Map<String, Object> body = new LinkedHashMap<>();
        body.put("type", "about:blank");
        body.put("title", title());
        body.put("status", status);
        body.put("detail", String.valueOf(getMessage()));
        body.putAll(members);
        return Json.bytes(body);
    }
}

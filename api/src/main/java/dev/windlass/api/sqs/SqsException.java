package dev.windlass.api.sqs;

import dev.windlass.api.problem.Problem;
import dev.windlass.internal.json.Json;
import dev.windlass.internal.util.Futures;
import tools.jackson.databind.node.ObjectNode;

/** An SQS error response. It is an expected result, so it has no stack trace. */
final class SqsException extends RuntimeException {
    private final SqsError error;

    SqsException(SqsError error, String message) {
        super(message, null, false, false);
        this.error = error;
    }

    static SqsException from(Throwable failure) {
        if (Futures.cause(failure) instanceof SqsException known) {
            return known;
        }
        Problem problem = Problem.of(failure);
        SqsError error = switch (problem.status()) {
            case 401, 403 -> SqsError.ACCESS_DENIED;
            case 404 -> SqsError.QUEUE_DOES_NOT_EXIST;
            case 429 -> SqsError.REQUEST_THROTTLED;
            case 500 -> SqsError.INTERNAL_FAILURE;
            case 503 -> SqsError.SERVICE_UNAVAILABLE;
            default -> SqsError.INVALID_PARAMETER_VALUE;
        };
        return new SqsException(error, String.valueOf(problem.getMessage()));
    }

    SqsError error() {
        return error;
    }

    /** Whether an SDK retries the request by itself. */
    boolean isRetryable() {
        return !error.isSenderFault() || error == SqsError.REQUEST_THROTTLED;
    }

    ObjectNode toJson() {
        return Json.mapper()
                .createObjectNode()
                .put("__type", "com.amazonaws.sqs#" + error.shapeName)
                .put("message", getMessage());
    }

    /** The value of the {@code x-amzn-query-error} header. */
    String formatQueryError() {
        return error.queryCode + (error.isSenderFault() ? ";Sender" : ";Receiver");
    }
}

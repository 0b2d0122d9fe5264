package dev.windlass.api.server;

import dev.windlass.api.problem.Problem;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.annotation.RequestFilter;
import io.micronaut.http.annotation.ResponseFilter;
import io.micronaut.http.annotation.ServerFilter;
import io.micronaut.http.filter.FilterContinuation;
import org.reactivestreams.Publisher;

/** Applies the server's limits to Micronaut's routes. */
@ServerFilter(ServerFilter.MATCH_ALL_PATTERN)
final class BackpressureFilter {
    /**
     * Passes a full pool's rejection to {@link ProblemHandler}. Micronaut logs the rejection as a crash and responds with 500, unless it is thrown
     * inside a filter's continuation.
     */
    @RequestFilter
    Publisher<HttpResponse<?>> proceed(FilterContinuation<Publisher<HttpResponse<?>>> route) {
        return route.proceed();
    }

    /** Counts a response on the thread that built it, because pools can build responses faster than a busy event loop writes them. */
    @ResponseFilter
    HttpResponse<?> reserveResponse(HttpRequest<?> routed, HttpResponse<?> response) {
        Request request = Routing.findRequest(routed);
        return response.body() instanceof byte[] body && (request == null || !request.reserveResponse(body.length))
                ? createOverloadReply().response()
                : response;
    }

    static Reply createOverloadReply() {
        return Reply.of(Problem.busy("the server's memory limit for responses is reached"));
    }
}

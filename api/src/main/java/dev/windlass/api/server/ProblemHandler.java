package dev.windlass.api.server;

import dev.windlass.api.problem.Problem;
import dev.windlass.internal.text.Strings;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MutableHttpResponse;
import io.micronaut.http.server.exceptions.ExceptionHandler;
import io.micronaut.http.server.exceptions.response.ErrorContext;
import io.micronaut.http.server.exceptions.response.ErrorResponseProcessor;
import jakarta.inject.Singleton;

/** Converts the exceptions of routes and the errors of the router to {@link Problem} responses. */
@Singleton
final class ProblemHandler
        implements ExceptionHandler<RuntimeException, HttpResponse<byte[]>>, ErrorResponseProcessor<byte[]> {
    @Override
    @SuppressWarnings("rawtypes") // Micronaut declares the parameter raw.
    public HttpResponse<byte[]> handle(HttpRequest request, RuntimeException failure) {
        return Reply.of(Routing.findPrincipal(request).toProblem(failure)).response();
    }

    @Override
    public MutableHttpResponse<byte[]> processResponse(ErrorContext context, MutableHttpResponse<?> response) {
        Request request = Routing.findRequest(context.getRequest());
        String basePath = request == null ? "" : request.basePath();
        String path = Strings.quote(basePath + context.getRequest().getPath());
        String detail = switch (response.code()) {
            case 404 -> "there is nothing at " + path + "; " + basePath + "/openapi.yaml lists every call";
            case 405 ->
                path + " takes only " + String.join(", ", response.getHeaders().getAll("Allow"));
            default -> "the server could not handle this request for " + path;
        };
        return response.body(new Problem(response.code(), detail).json()).contentType(Problem.CONTENT_TYPE);
    }
}

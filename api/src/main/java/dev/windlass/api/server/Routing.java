package dev.windlass.api.server;

import static java.util.Objects.requireNonNull;

import dev.windlass.api.auth.ApiPrincipal;
import dev.windlass.api.auth.AuthorizedClient;
import dev.windlass.api.auth.ClientAuthorizer;
import dev.windlass.api.auth.Role;
import dev.windlass.api.problem.Problem;
import dev.windlass.internal.text.Strings;
import io.micronaut.context.annotation.Factory;
import io.micronaut.core.bind.ArgumentBinder.BindingResult;
import io.micronaut.core.convert.ArgumentConversionContext;
import io.micronaut.core.type.Argument;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.bind.binders.TypedRequestArgumentBinder;
import io.micronaut.http.server.netty.NettyHttpRequest;
import io.micronaut.web.router.RouteAttributes;
import io.micronaut.web.router.Router;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.DefaultFullHttpRequest;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpVersion;
import jakarta.inject.Singleton;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Forwards requests to Micronaut, which routes by method and path. Micronaut gets no body and no query, so it cannot decode
 * or reject either: a controller reads both from its {@link Call} or {@link Request} parameter.
 */
@Factory
final class Routing {
    private static final String NOT_FOUND_PAGE = "/not-found";

    static void forward(ChannelHandlerContext context, Request request, Router router) {
        checkPath(request.path());
        // The codec drops the body of a reply to HEAD, and keeps its length.
        HttpMethod method = request.method().equals(HttpMethod.HEAD) ? HttpMethod.GET : request.method();
        // These characters are valid in a path segment, but the router would end a variable at them.
        String path = request.path().replace("+", "%2B").replace(";", "%3B").replace("&", "%26");
        if (isPageRequest(method, request)
                && router.findAny(path, null).findAny().isEmpty()) {
            path = NOT_FOUND_PAGE;
        }
        FullHttpRequest routed = new DefaultFullHttpRequest(HttpVersion.HTTP_1_1, method, path, Unpooled.EMPTY_BUFFER);
        context.fireChannelRead(routed);
        context.fireChannelReadComplete();
    }

    private static boolean isPageRequest(HttpMethod method, Request request) {
        return method.equals(HttpMethod.GET)
                && !request.path().startsWith("/v1/")
                && request.headers().get("accept", "").contains("text/html");
    }

    /** The router would read {@code //a/b} as the path {@code /b}, which is not the one that access was checked for. */
    private static void checkPath(String path) {
        try {
            if (path.startsWith("/") && path.equals(new URI(path).getRawPath())) {
                return;
            }
        } catch (URISyntaxException e) {
            throw new Problem(
                    400, "the path has a character that must be percent-encoded, at position " + e.getIndex());
        }
        throw new Problem(400, "expected a path such as /v1/queues, got " + Strings.quote(path));
    }

    @Singleton
    TypedRequestArgumentBinder<Request> createRequestBinder() {
        return new Binder<>(Request.class, Routing::requireRequest);
    }

    @Singleton
    TypedRequestArgumentBinder<Call> createCallBinder(ClientAuthorizer authorizer) {
        return new Binder<>(Call.class, routed -> {
            var requirement = RouteAttributes.getRouteInfo(routed)
                    .flatMap(route -> route.getAnnotationMetadata().findAnnotation(RequiresRole.class))
                    .orElseThrow(() -> new IllegalStateException("a route that takes a Call must have @RequiresRole"));
            Request request = requireRequest(routed);
            AuthorizedClient client = authorizer.authorize(
                    request.principal(), requirement.enumValue(Role.class).orElseThrow(), "http");
            Query query = request.query().only(QueryParameters.listAccepted(requirement));
            return new Call(request, query, client);
        });
    }

    /** Returns the principal of a request, which is anonymous once the connection has closed. */
    static ApiPrincipal findPrincipal(HttpRequest<?> routed) {
        Request request = findRequest(routed);
        return request == null ? ApiPrincipal.ANONYMOUS : request.principal();
    }

    private static Request requireRequest(HttpRequest<?> routed) {
        return requireNonNull(findRequest(routed));
    }

    static @Nullable Request findRequest(HttpRequest<?> routed) {
        ChannelHandlerContext context = ((NettyHttpRequest<?>) routed).getChannelHandlerContext();
        ConnectionHandler connection = context.pipeline().get(ConnectionHandler.class);
        return connection == null ? null : connection.currentRequest();
    }

    private record Binder<T>(Class<T> type, Function<HttpRequest<?>, T> factory)
            implements TypedRequestArgumentBinder<T> {
        @Override
        public Argument<T> argumentType() {
            return Argument.of(type);
        }

        @Override
        public BindingResult<T> bind(ArgumentConversionContext<T> context, HttpRequest<?> routed) {
            Optional<T> value = Optional.of(factory.apply(routed));
            return () -> value;
        }
    }
}

package dev.windlass.api.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.windlass.api.auth.ApiPrincipal;
import dev.windlass.api.auth.ClientAuthorizer;
import dev.windlass.api.auth.Role;
import dev.windlass.api.auth.Sessions;
import dev.windlass.api.problem.Problem;
import dev.windlass.api.server.Query;
import dev.windlass.api.server.Request;
import dev.windlass.error.StorageException;
import dev.windlass.error.WindlassException;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MutableHttpResponse;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Map;
import java.util.function.Function;

/** The pipeline of every dashboard route: authentication, form submission, error pages and security headers. */
@Singleton
final class Pages {
    private static final String FORM_CONTENT_TYPE = "application/x-www-form-urlencoded";
    private static final Query NO_FORM = new Query(Map.of());
    private static final String CONTENT_SECURITY_POLICY =
            "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
                    + " connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

    /** Responds to a page request. */
    @FunctionalInterface
    interface Handler {
        MutableHttpResponse<?> respond(PageRequest page);
    }

    private final PageRequest.Context context;
    private final Sessions sessions;
    private final Submissions submissions;
    private final RedisProbe redisProbe;

    Pages(ClientAuthorizer authorizer, Sessions sessions) {
        this.context =
                new PageRequest.Context(authorizer, sessions.createCookie("windlass_notice", Duration.ofSeconds(30)));
        this.sessions = sessions;
        this.submissions = new Submissions(authorizer.markers(), Duration.ofSeconds(10));
        this.redisProbe = new RedisProbe(authorizer.markers());
    }

    HttpResponse<?> serve(Request request, Handler handler) {
        return serve(request, Role.READ, handler);
    }

    HttpResponse<?> serve(Request request, Role role, Handler handler) {
        return servePublic(request, anonymous -> {
            redisProbe.checkAvailable();
            PageRequest page = anonymous.withPrincipal(sessions.authenticate(request.headers()));
            if (!page.principal().isAuthenticated()) {
                return SignInPages.requestSignIn(page);
            }
            return respondOrFail(page, authenticated -> {
                authenticated.principal().requireRole(Role.READ);
                authenticated.principal().requireRole(role);
                return handler.respond(authenticated);
            });
        });
    }

    /** Applies a posted form once and redirects. After a rejection, {@code formPage} shows the input and the error. */
    HttpResponse<?> submit(Request request, Role role, Function<PageRequest, FormResult> change, Handler formPage) {
        return serve(
                request,
                role,
                withErrorPage(page -> page.redirect(submissions.applyOnce(page, () -> change.apply(page))), formPage));
    }

    /** Serves a route that needs no token. */
    HttpResponse<?> servePublic(Request request, Handler handler) {
        PageRequest unparsed =
                new PageRequest(context, request, ApiPrincipal.ANONYMOUS, PageUrl.of(request.path()), NO_FORM, null);
        return respondOrFail(unparsed, _ -> {
                    PageUrl url = new PageUrl(request.path(), request.query().values());
                    return respondOrFail(
                            new PageRequest(context, request, ApiPrincipal.ANONYMOUS, url, parseForm(request), null),
                            handler);
                })
                .header("content-security-policy", CONTENT_SECURITY_POLICY)
                .header("referrer-policy", "same-origin")
                .header("cache-control", "no-store");
    }

    /**
     * Returns a handler that renders {@code errorPage} with the problem if {@code handler} rejects the input. A storage
     * failure is rethrown: the browser then keeps its page, and with it the submission id that makes a retry safe.
     */
    static Handler withErrorPage(Handler handler, Handler errorPage) {
        return page -> {
            try {
                return handler.respond(page);
            } catch (WindlassException | Problem rejection) {
                if (rejection instanceof StorageException) {
                    throw rejection;
                }
                try {
                    return errorPage.respond(page.withFailure(rejection));
                } catch (WindlassException | Problem _) {
                    throw rejection;
                }
            }
        };
    }

    private static MutableHttpResponse<?> respondOrFail(PageRequest page, Handler handler) {
        try {
            return handler.respond(page);
        } catch (RuntimeException e) {
            return page.withFailure(e).render("failure", Map.of());
        }
    }

    private static Query parseForm(Request request) {
        if (!request.method().name().equals("POST")) {
            return NO_FORM;
        }
        if (!requireNonNullElse(request.header("content-type"), "").startsWith(FORM_CONTENT_TYPE)) {
            throw new Problem(415, "the dashboard accepts only its own forms; a program should call the API under /v1");
        }
        return Query.parse(new String(request.body(), UTF_8));
    }
}

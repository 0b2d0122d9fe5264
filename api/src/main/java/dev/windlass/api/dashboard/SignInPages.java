package dev.windlass.api.dashboard;

import dev.windlass.api.auth.ApiPrincipal;
import dev.windlass.api.auth.Role;
import dev.windlass.api.auth.Sessions;
import dev.windlass.api.auth.Tokens;
import dev.windlass.api.problem.Problem;
import dev.windlass.api.server.Pools;
import dev.windlass.api.server.Request;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MutableHttpResponse;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Post;
import io.micronaut.scheduling.annotation.ExecuteOn;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

@Controller
@ExecuteOn(Pools.ADMIN)
final class SignInPages {
    /** A path on this site. A browser reads {@code //} or a backslash as the start of a host name. */
    private static final Pattern LOCAL_PATH = Pattern.compile("/(?!/)[!-~&&[^\\\\]]*");

    private final Pages pages;
    private final Tokens tokens;
    private final Sessions sessions;

    SignInPages(Pages pages, Tokens tokens, Sessions sessions) {
        this.pages = pages;
        this.tokens = tokens;
        this.sessions = sessions;
    }

    /** Responds with the sign-in form, which redirects to the requested page. */
    static MutableHttpResponse<?> requestSignIn(PageRequest page) {
        return page.render("signIn", Map.of("next", page.url().toString()))
                .status(401)
                .header("www-authenticate", "Bearer realm=\"windlass\"");
    }

    @Get("/sign-in")
    HttpResponse<?> showForm(Request request) {
        return pages.servePublic(
                request, page -> tokens.isEmpty() ? page.redirect("/") : page.render("signIn", Map.of("next", "/")));
    }

    @Post("/sign-in")
    HttpResponse<?> signIn(Request request) {
        return pages.servePublic(
                request,
                Pages.withErrorPage(this::signIn, page -> page.render("signIn", Map.of("next", getNextPath(page)))));
    }

    @Post("/sign-out")
    HttpResponse<?> signOut(Request request) {
        return pages.servePublic(request, page -> addCookies(page.redirect("/"), sessions.signOut(request.headers())));
    }

    private MutableHttpResponse<?> signIn(PageRequest page) {
        String secret = page.getValue("token").strip();
        ApiPrincipal principal = tokens.authenticate(secret);
        if (!principal.isAuthenticated()) {
            throw new Problem(401, "this token is not known; enter the secret alone, without its role");
        }
        if (!principal.hasRole(Role.READ)) {
            throw new Problem(403, "this token can only enqueue; the dashboard requires the role read or admin");
        }
        return addCookies(
                page.redirect(getNextPath(page)),
                sessions.signIn(secret, page.request().headers()));
    }

    private static String getNextPath(PageRequest page) {
        String next = page.getValue("next");
        return LOCAL_PATH.matcher(next).matches() ? next : "/";
    }

    private static MutableHttpResponse<?> addCookies(MutableHttpResponse<?> response, List<String> cookies) {
        cookies.forEach(cookie -> response.header("set-cookie", cookie));
        return response;
    }
}

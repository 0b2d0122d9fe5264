package dev.windlass.api.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windlass.api.auth.ApiPrincipal;
import dev.windlass.api.auth.AuthorizedClient;
import dev.windlass.api.auth.ClientAuthorizer;
import dev.windlass.api.auth.Cookie;
import dev.windlass.api.auth.Role;
import dev.windlass.api.problem.Problem;
import dev.windlass.api.server.Query;
import dev.windlass.api.server.Request;
import dev.windlass.error.StorageException;
import dev.windlass.internal.json.JsonField;
import dev.windlass.internal.util.Ids;
import dev.windlass.job.JobFilter;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MutableHttpResponse;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One request for a page, with what every template needs.
 *
 * @param url the requested path, without the base path, and its query
 * @param form the posted fields; empty for a {@code GET}
 * @param problem why the request was rejected
 */
public record PageRequest(
        Context context,
        Request request,
        ApiPrincipal principal,
        PageUrl url,
        Query form,
        @Nullable Problem problem) {
    /** What all requests of one server share. */
    record Context(ClientAuthorizer authorizer, Cookie noticeCookie) {}

    /** Prefixes the base path. Every link, form action, asset URL and redirect goes through this method. */
    public String href(String pathAndQuery) {
        return request.basePath() + pathAndQuery;
    }

    public String href(PageUrl target) {
        return href(target.toString());
    }

    public boolean canChange() {
        return principal.hasRole(Role.ADMIN);
    }

    public boolean canChange(String queue) {
        return principal.hasRole(Role.ADMIN, queue);
    }

    public String namespace() {
        return context.authorizer().namespace();
    }

    /** The Redis server's time, which job timestamps use. */
    public Instant now() {
        return context.authorizer().now();
    }

    public boolean isPost() {
        return request.method().name().equals("POST");
    }

    public String createSubmissionId() {
        return Ids.next();
    }

    /** Returns the posted text of a field, or else {@code initial}. Browsers post line breaks as CRLF. */
    public String getValue(String name, String initial) {
        return form.values().getOrDefault(name, initial).replace("\r\n", "\n");
    }

    public String getValue(String name) {
        return getValue(name, "");
    }

    /** The notice of the change that redirected here. A refresh in another tab does not consume it. */
    public Optional<Notice> notice() {
        return isScripted()
                ? Optional.empty()
                : context.noticeCookie().read(request.headers()).flatMap(Notice::decode);
    }

    /** Whether htmx sent the request. */
    boolean isScripted() {
        return request.header("hx-request") != null;
    }

    AuthorizedClient authorize(Role role) {
        return context.authorizer().authorize(principal, role, "dashboard");
    }

    JobFilter parseJobFilter() {
        return authorize(Role.READ)
                .jobs()
                .checkFilter(JobFilter.fromJson(
                        new Query(url.toJobFilter().query()).asObject().node(), now()));
    }

    /** Returns the value of the pressed button. */
    <E extends Enum<E>> E getAction(Class<E> choices) {
        return JsonField.choice("action", getValue("action"), choices);
    }

    PageRequest withPrincipal(ApiPrincipal authenticated) {
        return new PageRequest(context, request, authenticated, url, form, problem);
    }

    PageRequest withFailure(RuntimeException failure) {
        Problem described = failure instanceof StorageException storage
                ? new Problem(503, DisplayFormat.formatStorageFailure(storage))
                : principal.toProblem(failure);
        return new PageRequest(context, request, principal, url, form, described);
    }

    MutableHttpResponse<?> render(String template, Map<String, Object> model) {
        MutableHttpResponse<?> response = HttpResponse.ok(
                        Templates.render(template, this, model).getBytes(UTF_8))
                .contentType("text/html; charset=utf-8");
        if (problem != null) {
            problem.headers().forEach(response.status(problem.status())::header);
        }
        return notice().isPresent()
                ? response.header("set-cookie", context.noticeCookie().clear())
                : response;
    }

    MutableHttpResponse<?> redirect(FormResult result) {
        MutableHttpResponse<?> response = redirect(result.location());
        Notice notice = result.notice();
        return notice == null
                ? response
                : response.header("set-cookie", context.noticeCookie().set(notice.encode(), request.headers()));
    }

    /** A script's request would follow a 303 without navigating, so htmx gets its own header. */
    MutableHttpResponse<?> redirect(String pathAndQuery) {
        return isScripted()
                ? HttpResponse.noContent().header("hx-redirect", href(pathAndQuery))
                : HttpResponse.ok().status(303).header("location", href(pathAndQuery));
    }
}

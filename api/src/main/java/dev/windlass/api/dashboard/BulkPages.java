package dev.windlass.api.dashboard;

import dev.windlass.api.auth.AuthorizedBulk;
import dev.windlass.api.auth.Role;
import dev.windlass.api.server.Pools;
import dev.windlass.api.server.Request;
import dev.windlass.error.InvalidInputException;
import dev.windlass.job.BulkChange;
import dev.windlass.job.JobAction;
import dev.windlass.job.JobFilter;
import dev.windlass.queue.Rate;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MutableHttpResponse;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Post;
import io.micronaut.scheduling.annotation.ExecuteOn;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * Bulk changes. Posting a selection stores it in Redis, and its page then shows the confirmation, the progress and the
 * result. The query carries the filter of the originating list, for the Back link.
 */
@Controller("/bulk")
@ExecuteOn(Pools.ADMIN)
final class BulkPages {
    private static final String JOB_ID_PREFIX = "id.";

    /** Lets a small change finish before the redirect, so that its page opens with the result. */
    private static final Duration COMPLETION_TIMEOUT = Duration.ofMillis(500);

    private enum Action {
        START,
        STOP
    }

    private final Pages pages;

    BulkPages(Pages pages) {
        this.pages = pages;
    }

    @Get
    HttpResponse<?> listChanges(Request request) {
        return pages.serve(
                request,
                page -> page.render(
                        "bulkChanges",
                        Map.of(
                                "changes",
                                Slice.of(getBulkChanges(page, Role.READ).list(), page.url()))));
    }

    @Post
    @ExecuteOn(Pools.BULK)
    HttpResponse<?> selectJobs(Request request) {
        return pages.submit(request, Role.ADMIN, BulkPages::selectJobs, page -> page.render("failure", Map.of()));
    }

    @Get("/{id}")
    HttpResponse<?> showChange(Request request, String id) {
        return pages.serve(request, page -> renderChange(page, id));
    }

    @Post("/{id}")
    HttpResponse<?> applyAction(Request request, String id) {
        return pages.submit(request, Role.ADMIN, page -> applyAction(page, id), page -> renderChange(page, id));
    }

    private static AuthorizedBulk getBulkChanges(PageRequest page, Role role) {
        return AuthorizedBulk.of(page.authorize(role));
    }

    private static FormResult selectJobs(PageRequest page) {
        JobAction action = page.getAction(JobAction.class);
        JobFilter filter = page.parseJobFilter();
        AuthorizedBulk changes = getBulkChanges(page, Role.ADMIN);
        BulkChange selection = page.form().flag("all")
                ? changes.select(
                        action, action.requiresDeadJob() && filter.equals(JobFilter.ANY) ? JobFilter.ALL : filter)
                : changes.select(action, getSelectedIds(page));
        return FormResult.of(page.url().toJobFilter().withPath("/bulk/" + selection.id()));
    }

    private static List<String> getSelectedIds(PageRequest page) {
        List<String> ids = page.form().values().keySet().stream()
                .filter(name -> name.startsWith(JOB_ID_PREFIX))
                .map(name -> name.substring(JOB_ID_PREFIX.length()))
                .toList();
        if (ids.isEmpty()) {
            throw new InvalidInputException("", "no job is selected; select some, or choose all that match");
        }
        return ids;
    }

    private static MutableHttpResponse<?> renderChange(PageRequest page, String id) {
        BulkChange change = getBulkChanges(page, Role.READ).get(id);
        boolean fromDeadLetters =
                change.action().requiresDeadJob() && !page.url().has("state");
        PageUrl list = page.url().toJobFilter().withPath(fromDeadLetters ? "/dlq" : "/jobs");
        return page.render("bulk", Map.of("change", change, "list", list));
    }

    private static FormResult applyAction(PageRequest page, String id) {
        AuthorizedBulk changes = getBulkChanges(page, Role.ADMIN);
        switch (page.getAction(Action.class)) {
            case START ->
                changes.start(
                        id,
                        FormField.PACE
                                .getText(page)
                                .map(text -> Rate.parse(FormField.PACE.name(), text))
                                .orElse(null));
            case STOP -> changes.stop(id);
        }
        changes.await(id, COMPLETION_TIMEOUT);
        return FormResult.of(page.url());
    }
}

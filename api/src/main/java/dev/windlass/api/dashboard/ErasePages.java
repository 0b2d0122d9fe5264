package dev.windlass.api.dashboard;

import dev.windlass.api.auth.Role;
import dev.windlass.api.server.Pools;
import dev.windlass.api.server.Request;
import dev.windlass.job.Erasure;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MutableHttpResponse;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Post;
import io.micronaut.scheduling.annotation.ExecuteOn;
import java.util.Map;

/** Erasing by tag: the page counts the jobs with a dry run, and its form erases them. */
@Controller("/erase")
@ExecuteOn(Pools.BULK)
final class ErasePages {
    private final Pages pages;

    ErasePages(Pages pages) {
        this.pages = pages;
    }

    @Get
    HttpResponse<?> previewErasure(Request request) {
        return pages.serve(request, Role.ADMIN, Pages.withErrorPage(ErasePages::renderPreview, ErasePages::renderForm));
    }

    @Post
    HttpResponse<?> eraseJobs(Request request) {
        return pages.submit(request, Role.ADMIN, ErasePages::eraseJobs, ErasePages::renderForm);
    }

    private static MutableHttpResponse<?> renderForm(PageRequest page) {
        return page.render("erase", Map.of());
    }

    private static MutableHttpResponse<?> renderPreview(PageRequest page) {
        return page.url().has("tag")
                ? page.render("erase", Map.of("preview", runErasure(page, true)))
                : renderForm(page);
    }

    private static FormResult eraseJobs(PageRequest page) {
        Erasure erasure = runErasure(page, false);
        String message = "Erased " + DisplayFormat.formatCount(erasure.erased(), "job") + ".";
        if (erasure.stillRunning() > 0) {
            message += " Of those, " + erasure.stillRunning()
                    + " had a handler that had not returned; it can store nothing more.";
        }
        String warning = erasure.failed().isEmpty()
                ? null
                : "these jobs remain, because their statuses are corrupt: " + String.join(", ", erasure.failed());
        return FormResult.of("/erase", message, warning);
    }

    private static Erasure runErasure(PageRequest page, boolean dryRun) {
        return page.authorize(Role.ADMIN).jobs().erase(page.url().get("tag"), null, dryRun);
    }
}

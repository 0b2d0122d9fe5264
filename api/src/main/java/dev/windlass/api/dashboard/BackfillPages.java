package dev.windlass.api.dashboard;

import dev.windlass.api.auth.AuthorizedSchedules;
import dev.windlass.api.auth.Role;
import dev.windlass.api.problem.Problem;
import dev.windlass.api.server.Pools;
import dev.windlass.api.server.Request;
import dev.windlass.internal.json.Durations;
import dev.windlass.job.Enqueued;
import dev.windlass.schedule.ScheduleInfo;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MutableHttpResponse;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Post;
import io.micronaut.scheduling.annotation.ExecuteOn;
import java.time.Instant;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A backfill has two steps: a {@code GET} previews the runs of a range, and a {@code POST} enqueues exactly those. */
@Controller("/schedules/{id}/backfill")
@ExecuteOn(Pools.ADMIN)
final class BackfillPages {
    private static final List<FormField> RANGE_FIELDS = List.of(
            FormField.ofText("from", "From", "", "Such as 2030-01-31 or 2030-01-31 09:00."),
            FormField.ofText("to", "To", "now", "Future ticks are excluded."));

    private final Pages pages;

    BackfillPages(Pages pages) {
        this.pages = pages;
    }

    @Get
    HttpResponse<?> showPreview(Request request, String id) {
        return pages.serve(
                request,
                Role.ADMIN,
                Pages.withErrorPage(page -> renderPreview(page, id), page -> renderPreview(page, id)));
    }

    @Post
    @ExecuteOn(Pools.BULK)
    HttpResponse<?> enqueueRuns(Request request, String id) {
        return pages.submit(request, Role.ADMIN, page -> enqueueRuns(page, id), page -> renderPreview(page, id));
    }

    private static MutableHttpResponse<?> renderPreview(PageRequest page, String id) {
        AuthorizedSchedules schedules = page.authorize(Role.ADMIN).schedules();
        ScheduleInfo schedule = schedules.get(id);
        Map<String, Object> model = new HashMap<>(Map.of("schedule", schedule, "fields", RANGE_FIELDS));
        PageUrl url = page.url();
        if (page.problem() == null && (url.has("from") || url.has("to"))) {
            ZoneId zone = ZoneId.of(schedule.zone());
            Instant from = Durations.parseTime("from", url.get("from"), zone);
            Instant to = url.get("to").matches("(?i)\\s*(now)?\\s*")
                    ? page.now()
                    : Durations.parseTime("to", url.get("to"), zone);
            model.put("preview", schedules.previewBackfill(id, from, to));
        }
        return page.render("backfill", model);
    }

    private static FormResult enqueueRuns(PageRequest page, String id) {
        AuthorizedSchedules schedules = page.authorize(Role.ADMIN).schedules();
        Instant from = Durations.parseTime("from", page.getValue("firstTick"));
        Instant to = Durations.parseTime("to", page.getValue("lastTick"));
        if (!schedules.get(id).version().equals(page.getValue("version"))) {
            throw new Problem(
                    409, "the schedule was edited after the preview, so nothing was enqueued; preview the runs again");
        }
        List<Enqueued> runs = schedules.backfill(id, from, to);
        return FormResult.of("/schedules/" + id, "Enqueued " + DisplayFormat.formatCount(runs.size(), "run") + ".");
    }
}

package dev.windlass.api.dashboard;

import dev.windlass.api.auth.AuthorizedSchedules;
import dev.windlass.api.auth.Role;
import dev.windlass.api.server.Pools;
import dev.windlass.api.server.Request;
import dev.windlass.job.Enqueued;
import dev.windlass.job.Page;
import dev.windlass.schedule.ScheduleInfo;
import dev.windlass.schedule.Schedules;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MutableHttpResponse;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Post;
import io.micronaut.scheduling.annotation.ExecuteOn;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@Controller("/schedules")
@ExecuteOn(Pools.ADMIN)
final class SchedulePages {
    private enum Action {
        PAUSE,
        RESUME,
        RUN_NOW,
        DELETE
    }

    private final Pages pages;

    SchedulePages(Pages pages) {
        this.pages = pages;
    }

    @Get
    @ExecuteOn(Pools.SEARCH)
    HttpResponse<?> listSchedules(Request request) {
        return pages.serve(request, page -> {
            AuthorizedSchedules schedules = page.authorize(Role.READ).schedules();
            String searchText = page.url().get("q");
            Page<ScheduleInfo> matches =
                    search(schedules, searchText, page.url().query().get("cursor"));
            return page.render(
                    "schedules",
                    Map.of(
                            "schedules",
                            matches,
                            "schedulerAlive",
                            schedules.scheduler().alive()));
        });
    }

    @Get("/{id}")
    HttpResponse<?> showSchedule(Request request, String id) {
        return pages.serve(request, page -> renderSchedule(page, id));
    }

    @Post("/{id}")
    HttpResponse<?> applyAction(Request request, String id) {
        return pages.submit(request, Role.ADMIN, page -> applyAction(page, id), page -> renderSchedule(page, id));
    }

    /** Reads schedules until at least {@link Page#DEFAULT_LIMIT} match by id or queue, or none is left. */
    private static Page<ScheduleInfo> search(
            AuthorizedSchedules schedules, String searchText, @Nullable String cursor) {
        List<ScheduleInfo> matches = new ArrayList<>();
        String next = cursor;
        do {
            Page<ScheduleInfo> batch = schedules.list(Page.DEFAULT_LIMIT, next);
            batch.items().stream()
                    .filter(schedule -> Slice.matches(schedule.id() + " " + schedule.queue(), searchText))
                    .forEach(matches::add);
            next = batch.next();
        } while (next != null && matches.size() < Page.DEFAULT_LIMIT);
        return new Page<>(matches, next);
    }

    private static MutableHttpResponse<?> renderSchedule(PageRequest page, String id) {
        AuthorizedSchedules schedules = page.authorize(Role.READ).schedules();
        return page.render(
                "schedule",
                Map.of(
                        "schedule", schedules.get(id),
                        "ticks", schedules.runs(id, Schedules.TICKS_KEPT, null).items(),
                        "schedulerAlive", schedules.scheduler().alive()));
    }

    private static FormResult applyAction(PageRequest page, String id) {
        AuthorizedSchedules schedules = page.authorize(Role.ADMIN).schedules();
        String schedulePath = "/schedules/" + id;
        return switch (page.getAction(Action.class)) {
            case PAUSE -> {
                schedules.pause(id);
                yield FormResult.of(schedulePath, "Paused. Runs that are already enqueued continue.");
            }
            case RESUME -> {
                schedules.resume(id);
                yield FormResult.of(schedulePath, "Resumed, from the next tick.");
            }
            case RUN_NOW -> {
                Enqueued run = schedules.trigger(id);
                yield FormResult.of(schedulePath, "Enqueued " + run.id() + ".", run.warning());
            }
            case DELETE -> {
                schedules.delete(id);
                yield FormResult.of("/schedules", "Deleted the schedule " + id + ".");
            }
        };
    }
}

package dev.windlass.api.dashboard;

import dev.windlass.api.auth.AuthorizedClient;
import dev.windlass.api.auth.AuthorizedGroups;
import dev.windlass.api.auth.Role;
import dev.windlass.api.server.Pools;
import dev.windlass.api.server.Request;
import dev.windlass.queue.GroupSetting;
import dev.windlass.queue.GroupSettings;
import dev.windlass.queue.Groups;
import dev.windlass.queue.QueueSettings;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MutableHttpResponse;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Post;
import io.micronaut.scheduling.annotation.ExecuteOn;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** The groups of a queue. A group's name can be any text, so the query carries it. */
@Controller("/queues/{queue}")
@ExecuteOn(Pools.ADMIN)
final class GroupPages {
    private enum Action {
        PAUSE,
        RESUME,
        SET
    }

    private final Pages pages;

    GroupPages(Pages pages) {
        this.pages = pages;
    }

    @Get("/groups")
    HttpResponse<?> listGroups(Request request, String queue) {
        return pages.serve(request, page -> {
            AuthorizedGroups groups = page.authorize(Role.READ).groups();
            return page.render(
                    "groups",
                    Map.of(
                            "queue", page.authorize(Role.READ).queues().get(queue),
                            "busiest", groups.listBusiest(queue, Groups.MAX_LIMIT),
                            "openCircuits", groups.listOpenCircuits(queue, Groups.MAX_LIMIT),
                            "configured",
                                    Slice.of(
                                            List.copyOf(
                                                    groups.listSettings(queue).entrySet()),
                                            page.url())));
        });
    }

    @Get("/group")
    HttpResponse<?> showGroup(Request request, String queue) {
        return pages.serve(request, page -> renderGroup(page, queue));
    }

    @Post("/group")
    HttpResponse<?> applyAction(Request request, String queue) {
        return pages.submit(request, Role.ADMIN, page -> applyAction(page, queue), page -> renderGroup(page, queue));
    }

    private static MutableHttpResponse<?> renderGroup(PageRequest page, String queue) {
        AuthorizedClient client = page.authorize(Role.READ);
        return page.render(
                "group",
                Map.of(
                        "group", client.groups().get(queue, page.url().get("name")),
                        "fields", createFields(client.queues().get(queue).settings())));
    }

    /** A placeholder shows the limit that applies while its field is blank. */
    private static List<FormField> createFields(QueueSettings queue) {
        return List.of(
                createField(GroupSetting.MAX_RUNNING, queue.groupOrdered() ? Optional.of(1) : queue.groupMaxRunning()),
                createField(GroupSetting.RATE_LIMIT, queue.groupRateLimit()));
    }

    private static FormField createField(GroupSetting setting, Optional<?> inheritedLimit) {
        return FormField.of(setting, inheritedLimit.map(Object::toString).orElse("none"));
    }

    private static FormResult applyAction(PageRequest page, String queue) {
        AuthorizedGroups groups = page.authorize(Role.ADMIN).groups();
        String group = page.url().get("name");
        String location = PageUrl.ofGroup(queue, group).toString();
        return switch (page.getAction(Action.class)) {
            case PAUSE -> {
                groups.pause(queue, group);
                yield FormResult.of(location, "Paused. Running jobs finish, and no more of this group start.");
            }
            case RESUME -> {
                groups.resume(queue, group);
                yield FormResult.of(location, "Resumed.");
            }
            case SET -> {
                ObjectNode edited = FormField.parseEdited(createFields(QueueSettings.NONE), page);
                groups.update(queue, group, GroupSettings.fromJson(edited));
                yield FormResult.ofSavedSettings(location, edited, null);
            }
        };
    }
}

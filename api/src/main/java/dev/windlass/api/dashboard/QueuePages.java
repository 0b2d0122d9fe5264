package dev.windlass.api.dashboard;

import static java.util.Objects.requireNonNullElse;

import dev.windlass.api.auth.AuthorizedClient;
import dev.windlass.api.auth.AuthorizedQueues;
import dev.windlass.api.auth.Role;
import dev.windlass.api.problem.Problem;
import dev.windlass.api.server.Pools;
import dev.windlass.api.server.Request;
import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.json.JsonField;
import dev.windlass.internal.text.Numbers;
import dev.windlass.queue.QueueInfo;
import dev.windlass.queue.QueueSetting;
import dev.windlass.queue.QueueSettings;
import dev.windlass.queue.QueueSources;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MutableHttpResponse;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Post;
import io.micronaut.scheduling.annotation.ExecuteOn;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

@Controller
@ExecuteOn(Pools.ADMIN)
final class QueuePages {
    private static final List<FormField> SETTINGS = Stream.of(QueueSetting.values())
            .map(setting ->
                    FormField.of(setting, FormField.formatValue(requireNonNullElse(setting.defaultValue(), "none"))))
            .toList();

    private static final int MAX_LISTED_GROUPS = 10;

    private enum Action {
        PAUSE,
        RESUME,
        SET,
        DELETE
    }

    private final Pages pages;

    QueuePages(Pages pages) {
        this.pages = pages;
    }

    @Get("/queues")
    HttpResponse<?> listQueues(Request request) {
        return pages.serve(request, page -> {
            PageUrl url = page.url();
            Stream<QueueInfo> queues = page.authorize(Role.READ).queues().list().stream();
            if (url.has("sort")) {
                queues = queues.sorted(JsonField.choice("sort", url.get("sort"), QueueColumn.class)
                        .largestFirst());
            }
            return page.render("queues", Map.of("queues", Slice.search(queues, url, QueueInfo::name)));
        });
    }

    @Get("/queues/{name}")
    HttpResponse<?> showQueue(Request request, String name) {
        return pages.serve(request, page -> renderQueue(page, name));
    }

    @Post("/queues/{name}")
    HttpResponse<?> applyAction(Request request, String name) {
        return pages.submit(request, Role.ADMIN, page -> applyAction(page, name), page -> renderQueue(page, name));
    }

    @Get("/new-queue")
    HttpResponse<?> showCreateForm(Request request) {
        return pages.serve(request, Role.ADMIN, QueuePages::renderCreateForm);
    }

    @Post("/new-queue")
    HttpResponse<?> createQueue(Request request) {
        return pages.submit(request, Role.ADMIN, QueuePages::createQueue, QueuePages::renderCreateForm);
    }

    private static MutableHttpResponse<?> renderQueue(PageRequest page, String name) {
        AuthorizedClient client = page.authorize(Role.READ);
        QueueInfo queue = client.queues().get(name);
        return page.render(
                "queue",
                Map.of(
                        "queue",
                        queue,
                        "sources",
                        client.queues().listSources(name),
                        "findings",
                        client.monitoring().findingsOf(queue),
                        "plots",
                        ChartModel.loadAll(page, name),
                        "fields",
                        SETTINGS,
                        "groups",
                        client.groups().listBusiest(name, MAX_LISTED_GROUPS)));
    }

    private static FormResult applyAction(PageRequest page, String name) {
        AuthorizedQueues queues = page.authorize(Role.ADMIN).queues();
        String queuePath = "/queues/" + name;
        return switch (page.getAction(Action.class)) {
            case PAUSE -> {
                queues.pause(name);
                yield FormResult.of(queuePath, "Paused. Running jobs finish, and no more start.");
            }
            case RESUME -> {
                queues.resume(name);
                yield FormResult.of(queuePath, "Resumed.");
            }
            case SET -> {
                ObjectNode edited = FormField.parseEdited(SETTINGS, page);
                QueueSettings settings = QueueSettings.fromJson(edited);
                if (!edited.isEmpty()) {
                    queues.update(name, settings);
                }
                yield FormResult.ofSavedSettings(
                        queuePath, edited, settings.findWarning().orElse(null));
            }
            case DELETE -> {
                deleteQueue(page, queues, name);
                yield FormResult.of("/queues", "Deleted the queue " + name + ".");
            }
        };
    }

    /** Deletes the queue only if the confirmation named every schedule, subscription and job that this affects. */
    private static void deleteQueue(PageRequest page, AuthorizedQueues queues, String name) {
        QueueSources sources = queues.listSources(name);
        if (!sources.isEmpty() && !sources.describe().equals(page.getValue("confirmedSources"))) {
            throw new Problem(
                    409,
                    "the schedules and subscriptions that feed the queue have changed, so nothing was deleted; confirm again");
        }
        queues.deleteConfirmed(
                name,
                Numbers.parseInteger("confirmedJobCount", page.getValue("confirmedJobCount", "0")),
                parseEnqueuedTotal(page));
    }

    private static long parseEnqueuedTotal(PageRequest page) {
        String total = page.getValue("confirmedEnqueuedTotal");
        return total.matches("\\d{1,18}") ? Long.parseLong(total) : 0;
    }

    private static MutableHttpResponse<?> renderCreateForm(PageRequest page) {
        String intro =
                "A queue is also created by its first job or worker. Create it here to set its limits before then.";
        return new Form("New queue", intro, "Create", "/queues", List.of(FormField.QUEUE), Map.of())
                .withOptionalFields(SETTINGS)
                .render(page);
    }

    private static FormResult createQueue(PageRequest page) {
        AuthorizedQueues queues = page.authorize(Role.ADMIN).queues();
        String name = page.getValue("queue").strip();
        if (queues.names().contains(name)) {
            throw new InvalidInputException("queue", "already exists; change its settings on its own page");
        }
        QueueSettings settings = QueueSettings.fromJson(FormField.parseAll(SETTINGS, page));
        queues.update(name, settings);
        return FormResult.of(
                "/queues/" + name, "Created.", settings.findWarning().orElse(null));
    }
}

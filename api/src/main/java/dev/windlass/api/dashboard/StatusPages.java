package dev.windlass.api.dashboard;

import dev.windlass.api.auth.AuthorizedAudit;
import dev.windlass.api.auth.AuthorizedClient;
import dev.windlass.api.auth.Role;
import dev.windlass.api.problem.Problem;
import dev.windlass.api.server.Pools;
import dev.windlass.api.server.Request;
import dev.windlass.audit.Change;
import dev.windlass.internal.text.Strings;
import dev.windlass.job.Page;
import dev.windlass.queue.QueueInfo;
import dev.windlass.queue.WorkerInfo;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.scheduling.annotation.ExecuteOn;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The read-only pages: the overview, the workers, the audit log and the page for an unknown address. */
@Controller
@ExecuteOn(Pools.ADMIN)
final class StatusPages {
    private static final int BUSIEST = 8;

    private final Pages pages;

    StatusPages(Pages pages) {
        this.pages = pages;
    }

    @Get
    HttpResponse<?> showOverview(Request request) {
        return pages.serve(request, page -> {
            AuthorizedClient client = page.authorize(Role.READ);
            List<QueueInfo> queues = client.queues().list();
            List<QueueInfo> busiest = queues.stream()
                    .sorted(QueueColumn.WAITING
                            .largestFirst()
                            .thenComparing(QueueColumn.RUNNING.largestFirst())
                            .thenComparing(queue -> -queue.totals().enqueued()))
                    .limit(BUSIEST)
                    .toList();
            Map<String, Object> model = new HashMap<>(Map.of(
                    "queues", queues,
                    "busiest", busiest,
                    "findings", client.monitoring().findings(queues)));
            // The series of all queues would disclose other queues' activity to a restricted token.
            if (!client.permission().isRestricted()) {
                model.put("plots", ChartModel.loadAll(page, null));
            } else if (!busiest.isEmpty()) {
                model.put("plots", ChartModel.loadAll(page, busiest.getFirst().name()));
            }
            return page.render("overview", model);
        });
    }

    @Get("/workers")
    HttpResponse<?> listWorkers(Request request) {
        return pages.serve(request, page -> {
            Slice<WorkerInfo> workers = Slice.search(
                    page.authorize(Role.READ).monitoring().workers().stream()
                            .filter(worker -> !page.url().has("queue")
                                    || servesQueue(worker, page.url().get("queue"))),
                    page.url(),
                    worker -> worker.queues().stream()
                            .map(WorkerInfo.Load::name)
                            .collect(Collectors.joining(" ", worker.id() + " " + worker.host() + " ", "")));
            return page.render("workers", Map.of("workers", workers));
        });
    }

    @Get("/audit")
    HttpResponse<?> listAuditEntries(Request request) {
        return pages.serve(request, page -> {
            Slice<Change> changes = Slice.search(
                    AuthorizedAudit.of(page.authorize(Role.READ)).list(Page.MAX_LIMIT, null).items().stream(),
                    page.url(),
                    change -> String.join(" ", change.actor(), change.action(), change.target(), change.detail()));
            return page.render("audit", Map.of("changes", changes));
        });
    }

    /** The server dispatches a browser's request for an unknown path to this route. */
    @Get("/not-found")
    HttpResponse<?> showNotFound(Request request) {
        return pages.serve(request, page -> {
            throw new Problem(
                    404,
                    "there is no page at " + Strings.quote(page.href(page.url().path())));
        });
    }

    private static boolean servesQueue(WorkerInfo worker, String queue) {
        return worker.queues().stream().anyMatch(load -> load.name().equals(queue));
    }
}

package dev.windlass.api.dashboard;

import dev.windlass.api.auth.AuthorizedClient;
import dev.windlass.api.auth.Role;
import dev.windlass.api.server.Pools;
import dev.windlass.api.server.Request;
import dev.windlass.flow.Flow;
import dev.windlass.job.JobFilter;
import dev.windlass.job.JobInfo;
import dev.windlass.job.Page;
import dev.windlass.job.Signal;
import dev.windlass.workflow.ChildState;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MutableHttpResponse;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Post;
import io.micronaut.scheduling.annotation.ExecuteOn;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The list of flows, a job's children, and the workflow operations on a job. */
@Controller
@ExecuteOn(Pools.ADMIN)
final class WorkflowPages {
    private static final FormField SIGNAL =
            FormField.ofText("signal", "Signal", "", "The name that the job waits for.");

    private final Pages pages;

    WorkflowPages(Pages pages) {
        this.pages = pages;
    }

    @Get("/flows")
    @ExecuteOn(Pools.SEARCH)
    HttpResponse<?> listFlows(Request request) {
        return pages.serve(request, page -> {
            AuthorizedClient client = page.authorize(Role.READ);
            client.permission().checkQueue(Flow.QUEUE);
            Page<JobInfo> flows = client.queues().names().contains(Flow.QUEUE)
                    ? client.jobs().list(JobFilter.ANY.queue(Flow.QUEUE), Page.DEFAULT_LIMIT, getCursor(page))
                    : new Page<>(List.of(), null);
            return page.render("flows", Map.of("flows", flows));
        });
    }

    @Get("/jobs/{id}/children")
    HttpResponse<?> listChildren(Request request, String id) {
        return pages.serve(request, page -> {
            var workflows = page.authorize(Role.READ).workflows();
            String name = page.url().query().get("name");
            ChildState state =
                    page.url().has("state") ? ChildState.parse(page.url().get("state")) : null;
            return page.render(
                    "children",
                    Map.of(
                            "id", id,
                            "counts", WorkflowView.sumChildCounts(workflows.get(id), name),
                            "children", workflows.listChildren(id, name, state, Slice.SIZE, getCursor(page))));
        });
    }

    @Get("/jobs/{id}/signal")
    HttpResponse<?> showSignalForm(Request request, String id) {
        return pages.serve(request, Role.ADMIN, page -> renderSignalForm(page, id));
    }

    @Post("/jobs/{id}/signal")
    HttpResponse<?> sendSignal(Request request, String id) {
        return pages.submit(request, Role.ADMIN, page -> sendSignal(page, id), page -> renderSignalForm(page, id));
    }

    @Post("/jobs/{id}/restart")
    HttpResponse<?> restartJob(Request request, String id) {
        return pages.submit(
                request,
                Role.ADMIN,
                page -> {
                    page.authorize(Role.ADMIN).workflows().restart(id);
                    return FormResult.of("/jobs/" + id, "Restarted.");
                },
                page -> page.render("failure", Map.of()));
    }

    private static @Nullable String getCursor(PageRequest page) {
        return page.url().query().get("cursor");
    }

    private static MutableHttpResponse<?> renderSignalForm(PageRequest page, String id) {
        String intro = "The job " + id + " keeps the signal until it waits for one of that name.";
        Map<String, String> initial = Map.of(SIGNAL.name(), page.url().get("name"), "payload", "{}");
        return new Form("Send a signal", intro, "Send", "/jobs/" + id, List.of(SIGNAL, FormField.PAYLOAD), initial)
                .render(page);
    }

    private static FormResult sendSignal(PageRequest page, String id) {
        Signal signal = Signal.of(page.getValue(SIGNAL.name()).strip(), FormField.parsePayload(page));
        page.authorize(Role.ADMIN).workflows().signal(id, signal);
        return FormResult.of("/jobs/" + id, "Sent the signal " + signal.name() + ".");
    }
}

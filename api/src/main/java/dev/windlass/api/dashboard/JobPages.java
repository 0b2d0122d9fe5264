package dev.windlass.api.dashboard;

import dev.windlass.api.auth.AuthorizedClient;
import dev.windlass.api.auth.AuthorizedJobs;
import dev.windlass.api.auth.Role;
import dev.windlass.api.server.Pools;
import dev.windlass.api.server.Reply;
import dev.windlass.api.server.Request;
import dev.windlass.job.JobAction;
import dev.windlass.job.JobInfo;
import dev.windlass.job.JobState;
import dev.windlass.json.JsonText;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MutableHttpResponse;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Post;
import io.micronaut.scheduling.annotation.ExecuteOn;
import java.util.List;
import java.util.Map;

/** The pages of one job. */
@Controller("/jobs/{id}")
@ExecuteOn(Pools.ADMIN)
final class JobPages {
    private final Pages pages;

    JobPages(Pages pages) {
        this.pages = pages;
    }

    @Get
    HttpResponse<?> showJob(Request request, String id) {
        return pages.serve(request, page -> renderJob(page, id));
    }

    @Post
    HttpResponse<?> applyAction(Request request, String id) {
        return pages.submit(request, Role.ADMIN, page -> applyAction(page, id), page -> renderJob(page, id));
    }

    /** The job's page truncates large values, and this route does not. */
    @Get("/json")
    HttpResponse<?> showJson(Request request, String id) {
        return pages.serve(
                request,
                page -> Reply.json(200, page.authorize(Role.READ).jobs().get(id))
                        .response());
    }

    @Get("/edit")
    HttpResponse<?> showReplayForm(Request request, String id) {
        return pages.serve(request, Role.ADMIN, page -> renderReplayForm(page, id));
    }

    @Post("/edit")
    HttpResponse<?> replayJob(Request request, String id) {
        return pages.submit(request, Role.ADMIN, page -> replayJob(page, id), page -> renderReplayForm(page, id));
    }

    private static MutableHttpResponse<?> renderJob(PageRequest page, String id) {
        AuthorizedClient client = page.authorize(Role.READ);
        JobInfo job = client.jobs().get(id);
        return page.render("job", Map.of("job", job, "workflow", WorkflowView.load(client, job)));
    }

    private static FormResult applyAction(PageRequest page, String id) {
        JobAction action = page.getAction(JobAction.class);
        AuthorizedJobs jobs = page.authorize(Role.ADMIN).jobs();
        JobInfo job = jobs.get(id);
        jobs.apply(action, id);
        String jobPath = "/jobs/" + id;
        return switch (action) {
            case DELETE -> FormResult.of("/jobs?queue=" + job.queue(), "Deleted " + id + ".");
            case DELETE_DEAD -> FormResult.of("/dlq?queue=" + job.queue(), "Deleted " + id + ".");
            case CANCEL ->
                FormResult.of(
                        jobPath,
                        job.state() == JobState.RUNNING
                                ? "Cancelling. The job ends when its handler returns."
                                : "Cancelled.");
            case REPLAY -> FormResult.of(jobPath, "Replayed.");
            case RUN_NOW -> FormResult.of(jobPath, "The job is due now.");
        };
    }

    private static MutableHttpResponse<?> renderReplayForm(PageRequest page, String id) {
        String intro = "A different payload makes " + id
                + " new work: its steps are cleared, and it gets a new idempotency key. An unchanged payload keeps both.";
        JsonText payload = page.authorize(Role.ADMIN).jobs().get(id).payload();
        return new Form(
                        "Edit and replay",
                        intro,
                        "Replay",
                        "/jobs/" + id,
                        List.of(FormField.PAYLOAD),
                        Map.of("payload", payload.text()))
                .render(page);
    }

    private static FormResult replayJob(PageRequest page, String id) {
        AuthorizedJobs jobs = page.authorize(Role.ADMIN).jobs();
        JsonText stored = jobs.get(id).payload();
        if (FormField.isPayloadUnchanged(page, stored)) {
            jobs.apply(JobAction.REPLAY, id);
        } else {
            jobs.replay(id, FormField.parsePayload(page));
        }
        return FormResult.of("/jobs/" + id, "Replayed.");
    }
}

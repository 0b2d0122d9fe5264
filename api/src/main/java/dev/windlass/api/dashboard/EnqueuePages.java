package dev.windlass.api.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windlass.api.auth.AuthorizedClient;
import dev.windlass.api.auth.Role;
import dev.windlass.api.problem.Problem;
import dev.windlass.api.server.Pools;
import dev.windlass.api.server.Request;
import dev.windlass.error.PartialBatchException;
import dev.windlass.internal.util.Ids;
import dev.windlass.job.Enqueued;
import dev.windlass.job.JobOption;
import dev.windlass.job.JobOptions;
import dev.windlass.job.NewJob;
import dev.windlass.json.JsonText;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MutableHttpResponse;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Post;
import io.micronaut.scheduling.annotation.ExecuteOn;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Manual enqueueing and publishing. Unlike a program's calls, these are written to the audit log. */
@Controller
@ExecuteOn(Pools.ADMIN)
final class EnqueuePages {
    private static final List<FormField> OPTIONS = Stream.of(JobOption.values())
            .map(option -> FormField.of(option, ""))
            .toList();
    private static final String EVENT_ID_FIELD = "eventId";

    private final Pages pages;

    EnqueuePages(Pages pages) {
        this.pages = pages;
    }

    @Get("/enqueue")
    HttpResponse<?> showJobForm(Request request) {
        return pages.serve(request, Role.ENQUEUE, EnqueuePages::renderJobForm);
    }

    @Post("/enqueue")
    HttpResponse<?> enqueueJob(Request request) {
        return pages.submit(request, Role.ENQUEUE, EnqueuePages::enqueueJob, EnqueuePages::renderJobForm);
    }

    @Get("/publish")
    HttpResponse<?> showEventForm(Request request) {
        return pages.serve(request, Role.ENQUEUE, EnqueuePages::renderEventForm);
    }

    @Post("/publish")
    HttpResponse<?> publishEvent(Request request) {
        return pages.submit(request, Role.ENQUEUE, EnqueuePages::publishEvent, EnqueuePages::renderEventForm);
    }

    private static MutableHttpResponse<?> renderJobForm(PageRequest page) {
        String intro = "It runs when a worker that serves its queue is free.";
        List<FormField> fields = List.of(FormField.QUEUE, FormField.PAYLOAD);
        Map<String, String> initial = Map.of("queue", page.url().get("queue"), "payload", "{}");
        return new Form("Enqueue a job", intro, "Enqueue", "/jobs", fields, initial)
                .withOptionalFields(OPTIONS)
                .render(page);
    }

    private static MutableHttpResponse<?> renderEventForm(PageRequest page) {
        String intro = "Each queue that subscribes to its type gets a job.";
        List<FormField> fields = List.of(SubscriptionPages.TYPE, FormField.PAYLOAD);
        Map<String, String> initial = Map.of("type", page.url().get("type"), "payload", "{}");
        return new Form("Publish an event", intro, "Publish", "/subscriptions", fields, initial)
                .withOptionalFields(OPTIONS)
                .withHiddenValues(Map.of(EVENT_ID_FIELD, page.getValue(EVENT_ID_FIELD, Ids.next())))
                .render(page);
    }

    private static FormResult enqueueJob(PageRequest page) {
        AuthorizedClient client = page.authorize(Role.ENQUEUE);
        String queue = page.getValue("queue").strip();
        Enqueued job = client.producer().enqueue(new NewJob(queue, FormField.parsePayload(page), parseOptions(page)));
        if (!job.duplicate()) {
            client.recordAudit("job.enqueue", job.id(), "");
        }
        String message = job.duplicate() ? "The key matched an existing job, " : "Enqueued ";
        boolean visible = job.state() != null && page.principal().hasRole(Role.READ, queue);
        return FormResult.of(visible ? "/jobs/" + job.id() : "/jobs", message + job.id() + ".", job.warning());
    }

    private static FormResult publishEvent(PageRequest page) {
        AuthorizedClient client = page.authorize(Role.ENQUEUE);
        String type = page.getValue("type").strip();
        List<Enqueued> jobs = publishIdempotently(client, page, type);
        List<String> newIds =
                jobs.stream().filter(job -> !job.duplicate()).map(Enqueued::id).toList();
        if (newIds.isEmpty()) {
            return FormResult.of("/subscriptions", "The key matched existing jobs, so none was enqueued.");
        }
        client.recordAudit("event.publish", type, String.join(", ", newIds));
        return FormResult.of(
                "/subscriptions",
                "Published as " + DisplayFormat.formatCount(newIds.size(), "job") + ": " + String.join(", ", newIds)
                        + ".",
                jobs.stream()
                        .map(Enqueued::warning)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null));
    }

    /**
     * Without an idempotency key, derives one from the form's event id, which survives a rejection. Submitting a partly
     * published event again then enqueues only the missing jobs.
     */
    private static List<Enqueued> publishIdempotently(AuthorizedClient client, PageRequest page, String type) {
        JsonText payload = FormField.parsePayload(page);
        JobOptions options = parseOptions(page);
        if (options.idempotencyKey() == null) {
            byte[] event = (page.getValue(EVENT_ID_FIELD, Ids.next()) + " " + type).getBytes(UTF_8);
            options = options.idempotencyKey("dashboard-" + Ids.digest(event, payload.bytes()));
        }
        try {
            return client.producer().publish(type, payload, options);
        } catch (PartialBatchException e) {
            client.recordAudit("event.publish", type, String.join(", ", e.acceptedIds()));
            throw new Problem(
                    Problem.of(e).status(),
                    e.getMessage() + ". Submitting this form again enqueues only the missing jobs");
        }
    }

    private static JobOptions parseOptions(PageRequest page) {
        JobOptions options = JobOptions.NONE;
        for (var option : FormField.parseAll(OPTIONS, page).properties()) {
            options = options.withJson(JobOption.fromJsonName(option.getKey()), option.getValue());
        }
        return options;
    }
}

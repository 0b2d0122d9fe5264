package dev.windlass.api.dashboard;

import dev.windlass.api.auth.AuthorizedClient;
import dev.windlass.api.auth.Role;
import dev.windlass.api.server.Pools;
import dev.windlass.api.server.Request;
import dev.windlass.cron.Cron;
import dev.windlass.error.ConflictException;
import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.json.Json;
import dev.windlass.internal.json.Validation;
import dev.windlass.schedule.Schedule;
import dev.windlass.schedule.ScheduleInfo;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MutableHttpResponse;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Post;
import io.micronaut.scheduling.annotation.ExecuteOn;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Creates and edits schedules. */
@Controller
@ExecuteOn(Pools.ADMIN)
final class ScheduleForms {
    private static final FormField ID = FormField.ofText("id", "Name", "", "Such as nightly-backup.");
    private static final List<FormField> FIELDS = List.of(
            FormField.QUEUE,
            FormField.ofText("zone", "Zone", "UTC", "Such as Europe/Istanbul."),
            FormField.ofText("cron", "Cron", "", "Such as 0 3 * * *."),
            FormField.ofText("every", "Or every", "", "A fixed rate, such as 15m."),
            FormField.ofText("after", "Or after", "", "This long after the last run ends."),
            FormField.ofChoice(
                    "overlap",
                    "If a run has not ended",
                    "What the next tick does.",
                    "skip",
                    "wait",
                    "replace",
                    "allow"),
            FormField.ofChoice("missed", "After downtime", "Which missed ticks run.", "once", "all", "skip"),
            FormField.ofText("startWithin", "Start within", "none", "No attempt starts later after its tick."),
            FormField.ofText("expectSuccessWithin", "Expect success within", "none", "Or else an alert is raised."),
            FormField.PAYLOAD);

    private final Pages pages;

    ScheduleForms(Pages pages) {
        this.pages = pages;
    }

    @Get("/new-schedule")
    HttpResponse<?> showCreateForm(Request request) {
        return pages.serve(request, Role.ADMIN, ScheduleForms::renderCreateForm);
    }

    @Post("/new-schedule")
    HttpResponse<?> createSchedule(Request request) {
        return pages.submit(request, Role.ADMIN, ScheduleForms::createSchedule, ScheduleForms::renderCreateForm);
    }

    @Get("/schedules/{id}/edit")
    HttpResponse<?> showEditForm(Request request, String id) {
        return pages.serve(request, Role.ADMIN, page -> renderEditForm(page, id));
    }

    @Post("/schedules/{id}/edit")
    HttpResponse<?> updateSchedule(Request request, String id) {
        return pages.submit(request, Role.ADMIN, page -> saveSchedule(page, id), page -> renderEditForm(page, id));
    }

    /** Describes the cron expression while it is typed. */
    @Get("/cron")
    HttpResponse<?> previewCron(Request request) {
        return pages.serve(request, page -> {
            PageUrl url = page.url();
            try {
                String zone = url.has("zone") ? url.get("zone").strip() : "UTC";
                return page.render(
                        "cron", url.has("cron") ? Map.of("cron", Cron.of(url.get("cron"), Cron.zone(zone))) : Map.of());
            } catch (InvalidInputException e) {
                return page.render("cron", Map.of("error", String.valueOf(e.getMessage())));
            }
        });
    }

    private static MutableHttpResponse<?> renderCreateForm(PageRequest page) {
        String intro = "The schedule enqueues a job at each tick, starting with the next.";
        List<FormField> fields = Stream.concat(Stream.of(ID), FIELDS.stream()).toList();
        return new Form("New schedule", intro, "Create", "/schedules", fields, Map.of("payload", "{}")).render(page);
    }

    private static MutableHttpResponse<?> renderEditForm(PageRequest page, String id) {
        Optional<ScheduleInfo> stored = Form.findEditedRecord(
                page, () -> page.authorize(Role.ADMIN).schedules().get(id));
        String intro = "Saving fires no tick that was not due.";
        return new Form(
                        "Edit " + id,
                        intro,
                        "Save",
                        "/schedules/" + id,
                        FIELDS,
                        stored.map(ScheduleForms::formatFields).orElse(Map.of()))
                .withVersion(page, stored.map(ScheduleInfo::version).orElse(""))
                .render(page);
    }

    private static Map<String, String> formatFields(ScheduleInfo schedule) {
        JsonNode json = Json.mapper().valueToTree(schedule);
        return FIELDS.stream()
                .collect(Collectors.toMap(
                        FormField::name,
                        field -> field.isPayload()
                                ? schedule.payload().text()
                                : json.path(field.name()).asString("")));
    }

    private static FormResult createSchedule(PageRequest page) {
        try {
            return saveSchedule(page, Validation.name("id", page.getValue("id").strip()));
        } catch (ConflictException _) {
            throw new InvalidInputException("id", "a schedule with this name exists; edit it, or choose another name");
        }
    }

    private static FormResult saveSchedule(PageRequest page, String id) {
        AuthorizedClient client = page.authorize(Role.ADMIN);
        Schedule schedule = Schedule.read(id, Json.bytes(FormField.parseAll(FIELDS, page)));
        Form.saveRecord(
                page,
                version -> client.schedules().set(schedule, version),
                () -> client.schedules().create(schedule));
        return FormResult.of(
                "/schedules/" + id, "Saved.", QueueWarnings.describeUnserved(client, List.of(schedule.queue())));
    }
}

package dev.windlass.api.dashboard;

import dev.windlass.api.auth.AuthorizedClient;
import dev.windlass.api.auth.Role;
import dev.windlass.api.server.Pools;
import dev.windlass.api.server.Request;
import dev.windlass.error.ConflictException;
import dev.windlass.error.InvalidInputException;
import dev.windlass.event.Subscription;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MutableHttpResponse;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Post;
import io.micronaut.scheduling.annotation.ExecuteOn;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A type of event may hold any visible character, so it travels as a parameter and never in a path. */
@Controller("/subscriptions")
@ExecuteOn(Pools.ADMIN)
final class SubscriptionPages {
    static final FormField TYPE = FormField.ofText("type", "Type of event", "", "Such as user.created.");
    private static final FormField QUEUES = FormField.ofText("queues", "Queues", "", "With commas between them.");
    private static final String LIST_PATH = "/subscriptions";

    private final Pages pages;

    SubscriptionPages(Pages pages) {
        this.pages = pages;
    }

    @Get
    HttpResponse<?> listSubscriptions(Request request) {
        return pages.serve(request, SubscriptionPages::renderList);
    }

    @Post
    HttpResponse<?> deleteSubscription(Request request) {
        return pages.submit(request, Role.ADMIN, SubscriptionPages::deleteSubscription, SubscriptionPages::renderList);
    }

    @Get("/edit")
    HttpResponse<?> showForm(Request request) {
        return pages.serve(request, Role.ADMIN, SubscriptionPages::renderForm);
    }

    @Post("/edit")
    HttpResponse<?> saveSubscription(Request request) {
        return pages.submit(request, Role.ADMIN, SubscriptionPages::saveSubscription, SubscriptionPages::renderForm);
    }

    private static MutableHttpResponse<?> renderList(PageRequest page) {
        Slice<Subscription> subscriptions = Slice.search(
                page.authorize(Role.READ).subscriptions().list().stream(),
                page.url(),
                subscription -> subscription.type() + " " + String.join(" ", subscription.queues()));
        return page.render("subscriptions", Map.of("subscriptions", subscriptions));
    }

    private static FormResult deleteSubscription(PageRequest page) {
        String type = page.getValue("type");
        page.authorize(Role.ADMIN).subscriptions().delete(type, page.getValue("version"));
        return FormResult.of(LIST_PATH, "Deleted the subscription to " + type + ".");
    }

    private static MutableHttpResponse<?> renderForm(PageRequest page) {
        String intro = "Each later event of the type enqueues one job in each of these queues.";
        String type = page.url().get("type");
        if (type.isEmpty()) {
            return new Form("New subscription", intro, "Create", LIST_PATH, List.of(TYPE, QUEUES), Map.of())
                    .render(page);
        }
        Optional<Subscription> stored = Form.findEditedRecord(
                page, () -> page.authorize(Role.ADMIN).subscriptions().get(type));
        Map<String, String> initialValues = stored.map(
                        subscription -> Map.of("queues", String.join(", ", subscription.queues())))
                .orElse(Map.of());
        return new Form("Edit " + type, intro, "Save", LIST_PATH, List.of(QUEUES), initialValues)
                .withVersion(page, stored.map(Subscription::version).orElse(""))
                .render(page);
    }

    private static FormResult saveSubscription(PageRequest page) {
        AuthorizedClient client = page.authorize(Role.ADMIN);
        String type = page.getValue("type", page.url().get("type")).strip();
        List<String> queues = Stream.of(page.getValue("queues").split("[,\\s]+"))
                .filter(name -> !name.isEmpty())
                .toList();
        try {
            Form.saveRecord(
                    page,
                    version -> client.subscriptions().set(type, queues, version),
                    () -> client.subscriptions().create(type, queues));
        } catch (ConflictException e) {
            throw page.url().has("type") ? e : new InvalidInputException("type", "already has a subscription; edit it");
        }
        return FormResult.of(
                LIST_PATH, "Saved the subscription to " + type + ".", QueueWarnings.describeUnserved(client, queues));
    }
}

package dev.windlass.api.rest;

import static dev.windlass.api.server.Reply.ok;

import dev.windlass.api.auth.AuthorizedSubscriptions;
import dev.windlass.api.auth.Role;
import dev.windlass.api.server.Call;
import dev.windlass.api.server.JsonBody;
import dev.windlass.api.server.Pools;
import dev.windlass.api.server.RequiresRole;
import dev.windlass.event.Subscription;
import dev.windlass.internal.json.JsonField;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Delete;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Put;
import io.micronaut.scheduling.annotation.ExecuteOn;
import java.util.List;

/** A type may contain a slash, which the router accepts only in a {@code {+variable}}, even when it is percent-encoded. */
@Controller("/v1/subscriptions")
@ExecuteOn(Pools.ADMIN)
final class SubscriptionController {
    @Get
    @RequiresRole(
            value = Role.READ,
            query = {"limit", "cursor"})
    HttpResponse<byte[]> list(Call call) {
        return ok(call.page(call.client().subscriptions().list().stream(), Subscription::type));
    }

    @Get("/{+type}")
    @RequiresRole(Role.READ)
    HttpResponse<byte[]> get(Call call, String type) {
        return respond(call.client().subscriptions().get(type));
    }

    @Put("/{+type}")
    @RequiresRole(Role.ADMIN)
    HttpResponse<byte[]> set(Call call, String type) {
        JsonField body = JsonBody.withoutPayload(call.request().body()).object("queues");
        List<String> queues =
                body.required("queues").items().stream().map(JsonField::text).toList();
        AuthorizedSubscriptions subscriptions = call.client().subscriptions();
        return respond(Preconditions.applyIfNoneMatch(
                call.request(),
                () -> subscriptions.create(type, queues),
                () -> Preconditions.applyIfMatch(
                        call.request(),
                        () -> subscriptions.get(type).version(),
                        version -> subscriptions.set(type, queues, version),
                        () -> subscriptions.set(type, queues))));
    }

    @Delete("/{+type}")
    @RequiresRole(Role.ADMIN)
    HttpResponse<byte[]> delete(Call call, String type) {
        AuthorizedSubscriptions subscriptions = call.withoutBody().client().subscriptions();
        return Preconditions.delete(
                call.request(),
                () -> subscriptions.get(type).version(),
                version -> subscriptions.delete(type, version),
                () -> subscriptions.delete(type));
    }

    private static HttpResponse<byte[]> respond(Subscription subscription) {
        return Preconditions.respond(subscription, subscription.version());
    }
}

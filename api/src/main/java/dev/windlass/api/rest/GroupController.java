package dev.windlass.api.rest;

import static dev.windlass.api.server.Reply.ok;

import dev.windlass.api.auth.Role;
import dev.windlass.api.server.Call;
import dev.windlass.api.server.JsonBody;
import dev.windlass.api.server.Pools;
import dev.windlass.api.server.RequiresRole;
import dev.windlass.job.Page;
import dev.windlass.queue.GroupSettings;
import dev.windlass.queue.Groups;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Patch;
import io.micronaut.http.annotation.Post;
import io.micronaut.scheduling.annotation.ExecuteOn;

/** A group may contain a slash, which the router accepts only in a {@code {+variable}}, even when it is percent-encoded. */
@Controller("/v1/queues/{queue}")
@ExecuteOn(Pools.ADMIN)
final class GroupController {
    record NamedSettings(String name, GroupSettings settings) {}

    @Get("/groups")
    @RequiresRole(value = Role.READ, query = "limit")
    HttpResponse<byte[]> listBusiest(Call call, String queue) {
        int limit = call.query().limit(Groups.MAX_LIMIT);
        return ok(new Page<>(call.client().groups().listBusiest(queue, limit), null));
    }

    @Get("/group-circuits")
    @RequiresRole(value = Role.READ, query = "limit")
    HttpResponse<byte[]> listOpenCircuits(Call call, String queue) {
        int limit = call.query().limit(Groups.MAX_LIMIT);
        return ok(new Page<>(call.client().groups().listOpenCircuits(queue, limit), null));
    }

    @Get("/group-settings")
    @RequiresRole(
            value = Role.READ,
            query = {"limit", "cursor"})
    HttpResponse<byte[]> listSettings(Call call, String queue) {
        return ok(call.page(
                call.client().groups().listSettings(queue).entrySet().stream()
                        .map(group -> new NamedSettings(group.getKey(), group.getValue())),
                NamedSettings::name));
    }

    @Get("/groups/{+group}")
    @RequiresRole(Role.READ)
    HttpResponse<byte[]> get(Call call, String queue, String group) {
        return ok(call.client().groups().get(queue, group));
    }

    @Patch("/groups/{+group}")
    @RequiresRole(Role.ADMIN)
    HttpResponse<byte[]> update(Call call, String queue, String group) {
        GroupSettings settings = GroupSettings.fromJson(
                JsonBody.withoutPayload(call.request().body()).node());
        return ok(call.client().groups().update(queue, group, settings));
    }

    @Post("/groups/{+group}/pause")
    @RequiresRole(Role.ADMIN)
    HttpResponse<byte[]> pause(Call call, String queue, String group) {
        return ok(call.withoutBody().client().groups().pause(queue, group));
    }

    @Post("/groups/{+group}/resume")
    @RequiresRole(Role.ADMIN)
    HttpResponse<byte[]> resume(Call call, String queue, String group) {
        return ok(call.withoutBody().client().groups().resume(queue, group));
    }
}

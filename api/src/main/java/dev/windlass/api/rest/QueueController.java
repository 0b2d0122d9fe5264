package dev.windlass.api.rest;

import static dev.windlass.api.server.Reply.ok;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.windlass.api.auth.Role;
import dev.windlass.api.server.Call;
import dev.windlass.api.server.JsonBody;
import dev.windlass.api.server.Pools;
import dev.windlass.api.server.RequiresRole;
import dev.windlass.queue.QueueInfo;
import dev.windlass.queue.QueueSettings;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Delete;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Patch;
import io.micronaut.http.annotation.Post;
import io.micronaut.scheduling.annotation.ExecuteOn;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@Controller("/v1/queues")
@ExecuteOn(Pools.ADMIN)
final class QueueController {
    record UpdatedQueue(
            @JsonUnwrapped QueueInfo queue,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String warning) {}

    @Get
    @RequiresRole(
            value = Role.READ,
            query = {"limit", "cursor"})
    HttpResponse<byte[]> list(Call call) {
        return ok(call.page(call.client().queues().list().stream(), QueueInfo::name));
    }

    @Get("/{queue}")
    @RequiresRole(Role.READ)
    HttpResponse<byte[]> get(Call call, String queue) {
        return ok(call.client().queues().get(queue));
    }

    @Patch("/{queue}")
    @RequiresRole(Role.ADMIN)
    HttpResponse<byte[]> update(Call call, String queue) {

        QueueSettings settings = QueueSettings.fromJson(
                JsonBody.withoutPayload(call.request().body()).node());
        return ok(new UpdatedQueue(
                call.client().queues().update(queue, settings),
                settings.findWarning().orElse(null)));
    }

    @Delete("/{queue}")
    @RequiresRole(value = Role.ADMIN, query = "force")
    HttpResponse<byte[]> delete(Call call, String queue) {
        call.withoutBody().client().queues().delete(queue, call.query().flag("force"));
        return HttpResponse.noContent();
    }

    @Post("/{queue}/purge")
    @ExecuteOn(Pools.BULK)
    @RequiresRole(Role.ADMIN)
    HttpResponse<byte[]> purge(Call call, String queue) {
        return ok(Map.of("deleted", call.withoutBody().client().queues().purge(queue)));
    }

    @Post("/{queue}/pause")
    @RequiresRole(Role.ADMIN)
    HttpResponse<byte[]> pause(Call call, String queue) {
        return ok(call.withoutBody().client().queues().pause(queue));
    }

    @Post("/{queue}/resume")
    @RequiresRole(Role.ADMIN)
    HttpResponse<byte[]> resume(Call call, String queue) {
        return ok(call.withoutBody().client().queues().resume(queue));
    }
}

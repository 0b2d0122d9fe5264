package dev.windlass.api.rest;

import static dev.windlass.api.server.Reply.ok;

import dev.windlass.api.auth.AuthorizedSchedules;
import dev.windlass.api.auth.Role;
import dev.windlass.api.server.Call;
import dev.windlass.api.server.JsonBody;
import dev.windlass.api.server.Pools;
import dev.windlass.api.server.Query;
import dev.windlass.api.server.Reply;
import dev.windlass.api.server.RequiresRole;
import dev.windlass.internal.json.JsonField;
import dev.windlass.job.Enqueued;
import dev.windlass.job.Page;
import dev.windlass.schedule.Schedule;
import dev.windlass.schedule.ScheduleInfo;
import dev.windlass.schedule.Schedules;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Delete;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Post;
import io.micronaut.http.annotation.Put;
import io.micronaut.scheduling.annotation.ExecuteOn;
import java.util.List;
import java.util.Map;

@Controller("/v1/schedules")
@ExecuteOn(Pools.ADMIN)
final class ScheduleController {
    @Get
    @ExecuteOn(Pools.SEARCH)
    @RequiresRole(
            value = Role.READ,
            query = {"limit", "cursor"})
    HttpResponse<byte[]> list(Call call) {
        return ok(call.client()
                .schedules()
                .list(call.query().limit(Page.DEFAULT_LIMIT), call.query().cursor()));
    }

    @Get("/{id}")
    @RequiresRole(Role.READ)
    HttpResponse<byte[]> get(Call call, String id) {
        return respond(call.client().schedules().get(id));
    }

    @Put("/{id}")
    @RequiresRole(Role.ADMIN)
    HttpResponse<byte[]> set(Call call, String id) {
        // Rejects oversized fields before they are parsed into a tree.
        JsonBody.read(call.request().body(), "payload");
        Schedule schedule = Schedule.read(id, call.request().body());
        AuthorizedSchedules schedules = call.client().schedules();
        return respond(Preconditions.applyIfNoneMatch(
                call.request(),
                () -> schedules.create(schedule),
                () -> Preconditions.applyIfMatch(
                        call.request(),
                        () -> schedules.get(id).version(),
                        version -> schedules.set(schedule, version),
                        () -> schedules.set(schedule))));
    }

    @Delete("/{id}")
    @RequiresRole(Role.ADMIN)
    HttpResponse<byte[]> delete(Call call, String id) {
        AuthorizedSchedules schedules = call.withoutBody().client().schedules();
        return Preconditions.delete(
                call.request(),
                () -> schedules.get(id).version(),
                version -> schedules.delete(id, version),
                () -> schedules.delete(id));
    }

    private static HttpResponse<byte[]> respond(ScheduleInfo schedule) {
        return Preconditions.respond(schedule, schedule.version());
    }

    @Post("/{id}/pause")
    @RequiresRole(Role.ADMIN)
    HttpResponse<byte[]> pause(Call call, String id) {
        return respond(call.withoutBody().client().schedules().pause(id));
    }

    @Post("/{id}/resume")
    @RequiresRole(Role.ADMIN)
    HttpResponse<byte[]> resume(Call call, String id) {
        return respond(call.withoutBody().client().schedules().resume(id));
    }

    @Post("/{id}/trigger")
    @RequiresRole(Role.ADMIN)
    HttpResponse<byte[]> trigger(Call call, String id) {
        return EnqueueHandler.createReply(
                        call.request(),
                        call.withoutBody().client().schedules().trigger(id, JobHeaders.idempotencyKey(call.request())))
                .response();
    }

    @Post("/{id}/backfill")
    @ExecuteOn(Pools.BULK)
    @RequiresRole(Role.ADMIN)
    HttpResponse<byte[]> backfill(Call call, String id) {
        JsonField range = JsonBody.withoutPayload(call.request().body()).object("from", "to");
        List<Enqueued> runs = call.client()
                .schedules()
                .backfill(
                        id,
                        range.required("from").time(),
                        range.required("to").time(),
                        JobHeaders.idempotencyKey(call.request()));
        return Reply.json(202, Map.of("items", runs)).response();
    }

    @Get("/{id}/runs")
    @RequiresRole(
            value = Role.READ,
            query = {"limit", "cursor"})
    HttpResponse<byte[]> runs(Call call, String id) {
        Query query = call.query();
        return ok(call.client().schedules().runs(id, query.limit(Schedules.TICKS_KEPT), query.cursor()));
    }
}

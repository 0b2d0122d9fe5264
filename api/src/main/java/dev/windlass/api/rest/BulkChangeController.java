package dev.windlass.api.rest;

import static dev.windlass.api.server.Reply.ok;
import static java.util.Objects.requireNonNull;

import dev.windlass.api.auth.AuthorizedBulk;
import dev.windlass.api.auth.Role;
import dev.windlass.api.server.Call;
import dev.windlass.api.server.JsonBody;
import dev.windlass.api.server.Pools;
import dev.windlass.api.server.Reply;
import dev.windlass.api.server.RequiresRole;
import dev.windlass.internal.json.JsonField;
import dev.windlass.job.BulkChange;
import dev.windlass.job.JobAction;
import dev.windlass.job.JobFilter;
import dev.windlass.queue.Rate;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Post;
import io.micronaut.scheduling.annotation.ExecuteOn;
import java.util.stream.Stream;

/** Bulk changes that are confirmed in a second call, and outlive the connection and the server. */
@Controller("/v1/bulk-changes")
@ExecuteOn(Pools.ADMIN)
final class BulkChangeController {
    @Get
    @RequiresRole(
            value = Role.READ,
            query = {"limit", "cursor"})
    HttpResponse<byte[]> list(Call call) {
        Stream<BulkChange> changes = AuthorizedBulk.of(call.client()).list().stream();
        return ok(call.page(
                changes,
                change -> (Long.MAX_VALUE - requireNonNull(change.startedAt()).toEpochMilli()) + change.id()));
    }

    @Post
    @ExecuteOn(Pools.BULK)
    @RequiresRole(Role.ADMIN)
    HttpResponse<byte[]> select(Call call) {
        JsonField body = JsonBody.withoutPayload(call.request().body())
                .object(Stream.concat(Stream.of("action", "ids"), JobFilter.NAMES.stream())
                        .toList());
        JobAction action = body.required("action").choice(JobAction.class);
        body.node().asObject().remove("action");
        BulkChange change = new BulkRequest(call, body).select(action);
        return Reply.json(201, change).response();
    }

    @Get("/{id}")
    @RequiresRole(Role.READ)
    HttpResponse<byte[]> get(Call call, String id) {
        return ok(AuthorizedBulk.of(call.client()).get(id));
    }

    @Post("/{id}/start")
    @RequiresRole(Role.ADMIN)
    HttpResponse<byte[]> start(Call call, String id) {
        Rate rate = BulkRequest.readRate(
                JsonBody.withoutPayload(call.request().body()).object("rate"));
        return ok(AuthorizedBulk.of(call.client()).start(id, rate));
    }

    @Post("/{id}/stop")
    @RequiresRole(Role.ADMIN)
    HttpResponse<byte[]> stop(Call call, String id) {
        return ok(AuthorizedBulk.of(call.withoutBody().client()).stop(id));
    }
}

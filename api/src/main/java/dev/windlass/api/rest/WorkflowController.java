package dev.windlass.api.rest;

import static dev.windlass.api.server.Reply.ok;

import dev.windlass.api.auth.Role;
import dev.windlass.api.server.Call;
import dev.windlass.api.server.Pools;
import dev.windlass.api.server.Query;
import dev.windlass.api.server.Reply;
import dev.windlass.api.server.RequiresRole;
import dev.windlass.job.Page;
import dev.windlass.job.Signal;
import dev.windlass.job.Signalled;
import dev.windlass.json.JsonText;
import dev.windlass.workflow.ChildState;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Post;
import io.micronaut.scheduling.annotation.ExecuteOn;

@Controller("/v1/jobs/{id}")
@ExecuteOn(Pools.ADMIN)
final class WorkflowController {
    /** An empty body is the value null, for a signal whose arrival is all that matters. */
    @Post("/signals/{signal}")
    @RequiresRole(Role.ENQUEUE)
    HttpResponse<byte[]> signal(Call call, String id, String signal) {
        byte[] body = call.request().body();
        JsonText value = body.length == 0 ? JsonText.NULL : JsonText.parse(body);
        Signalled signalled = call.client()
                .workflows()
                .signal(id, new Signal(signal, value, JobHeaders.idempotencyKey(call.request())));
        return Reply.json(signalled.duplicate() ? 200 : 202, signalled).response();
    }

    @Get("/children")
    @RequiresRole(
            value = Role.READ,
            query = {"name", "state", "limit", "cursor"})
    HttpResponse<byte[]> listChildren(Call call, String id) {
        Query query = call.query();
        String state = query.text("state");
        return ok(call.client()
                .workflows()
                .listChildren(
                        id,
                        query.text("name"),
                        state == null ? null : ChildState.parse(state),
                        query.limit(Page.DEFAULT_LIMIT),
                        query.cursor()));
    }

    @Get("/workflow")
    @RequiresRole(Role.READ)
    HttpResponse<byte[]> getWorkflow(Call call, String id) {
        return ok(call.client().workflows().get(id));
    }

    @Post("/restart")
    @RequiresRole(Role.ADMIN)
    HttpResponse<byte[]> restart(Call call, String id) {
        call.withoutBody().client().workflows().restart(id);
        return JobController.respondWithJob(call, id);
    }
}

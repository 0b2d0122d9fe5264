package dev.windlass.api.rest;

import static dev.windlass.api.server.QueryParameters.BULK_CHANGE;
import static dev.windlass.api.server.QueryParameters.JOB_FILTER;
import static dev.windlass.api.server.QueryParameters.PAGING;
import static dev.windlass.api.server.QueryParameters.QUEUE_JOB_FILTER;
import static dev.windlass.api.server.Reply.ok;

import dev.windlass.api.auth.Role;
import dev.windlass.api.server.Call;
import dev.windlass.api.server.JsonBody;
import dev.windlass.api.server.Pools;
import dev.windlass.api.server.Query;
import dev.windlass.api.server.RequiresRole;
import dev.windlass.error.MissingKeyException;
import dev.windlass.error.NotFoundException;
import dev.windlass.internal.json.JsonField;
import dev.windlass.job.JobAction;
import dev.windlass.job.JobFilter;
import dev.windlass.job.Page;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Delete;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Post;
import io.micronaut.scheduling.annotation.ExecuteOn;

@Controller("/v1")
@ExecuteOn(Pools.ADMIN)
final class JobController {
    @Get("/jobs")
    @ExecuteOn(Pools.SEARCH)
    @RequiresRole(
            value = Role.READ,
            querySets = {JOB_FILTER, PAGING})
    HttpResponse<byte[]> list(Call call) {
        return page(call, filter(call));
    }

    @Get("/queues/{queue}/jobs")
    @ExecuteOn(Pools.SEARCH)
    @RequiresRole(
            value = Role.READ,
            querySets = {QUEUE_JOB_FILTER, PAGING})
    HttpResponse<byte[]> listQueue(Call call, String queue) {
        return page(call, filter(call).queue(queue));
    }

    @Get("/jobs/{id}")
    @RequiresRole(Role.READ)
    HttpResponse<byte[]> get(Call call, String id) {
        return ok(call.client().jobs().get(id));
    }

    @Delete("/jobs/{id}")
    @RequiresRole(Role.ADMIN)
    HttpResponse<byte[]> delete(Call call, String id) {
        call.withoutBody().client().jobs().delete(id);
        return HttpResponse.noContent();
    }

    @Post("/jobs/{id}/cancel")
    @RequiresRole(Role.ADMIN)
    HttpResponse<byte[]> cancel(Call call, String id) {
        call.withoutBody().client().jobs().cancel(id);
        return respondWithJob(call, id);
    }

    @Post("/jobs/{id}/run-now")
    @RequiresRole(Role.ADMIN)
    HttpResponse<byte[]> runNow(Call call, String id) {
        call.withoutBody().client().jobs().runNow(id);
        return respondWithJob(call, id);
    }

    @Post("/jobs/{id}/replay")
    @RequiresRole(Role.ADMIN)
    HttpResponse<byte[]> replay(Call call, String id) {
        JsonBody body = JsonBody.read(call.request().body(), "payload");
        body.fields().object("payload");
        if (body.payload() == null) {
            call.client().jobs().replay(id);
        } else {
            call.client().jobs().replay(id, body.payload());
        }
        return respondWithJob(call, id);
    }

    @Post("/jobs/cancel")
    @ExecuteOn(Pools.BULK)
    @RequiresRole(
            value = Role.ADMIN,
            querySets = {JOB_FILTER, BULK_CHANGE})
    HttpResponse<byte[]> cancelMany(Call call) {
        return ok(new BulkRequest(call).run(JobAction.CANCEL));
    }

    @Post("/jobs/run-now")
    @ExecuteOn(Pools.BULK)
    @RequiresRole(
            value = Role.ADMIN,
            querySets = {JOB_FILTER, BULK_CHANGE})
    HttpResponse<byte[]> runManyNow(Call call) {
        return ok(new BulkRequest(call).run(JobAction.RUN_NOW));
    }

    @Post("/jobs/delete")
    @ExecuteOn(Pools.BULK)
    @RequiresRole(
            value = Role.ADMIN,
            querySets = {JOB_FILTER, BULK_CHANGE})
    HttpResponse<byte[]> deleteMany(Call call) {
        return ok(new BulkRequest(call).run(JobAction.DELETE));
    }

    @Post("/jobs/erase")
    @ExecuteOn(Pools.BULK)
    @RequiresRole(
            value = Role.ADMIN,
            query = {"tag", "queue", "dryRun"})
    HttpResponse<byte[]> erase(Call call) {
        JsonField fields = BulkRequest.mergeQuery(
                        JsonBody.withoutPayload(call.request().body()), call.query())
                .object("tag", "queue", "dryRun");
        return ok(call.client()
                .jobs()
                .erase(
                        fields.required("tag").text(),
                        fields.optional("queue").map(JsonField::text).orElse(null),
                        fields.optional("dryRun").map(JsonField::bool).orElse(false)));
    }

    static JobFilter filter(Call call) {
        return JobFilter.fromJson(call.query().asObject().node(), call.client().now());
    }

    static HttpResponse<byte[]> page(Call call, JobFilter filter) {
        Query query = call.query();
        return ok(call.client().jobs().list(filter, query.limit(Page.DEFAULT_LIMIT), query.cursor()));
    }

    /** The update succeeded even if the job has since been trimmed from the history. */
    static HttpResponse<byte[]> respondWithJob(Call call, String id) {
        try {
            return ok(call.client().jobs().get(id));
        } catch (NotFoundException | MissingKeyException e) {
            return HttpResponse.noContent();
        }
    }
}

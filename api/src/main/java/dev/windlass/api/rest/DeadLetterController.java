package dev.windlass.api.rest;

import static dev.windlass.api.server.QueryParameters.BULK_CHANGE;
import static dev.windlass.api.server.QueryParameters.DEAD_JOB_FILTER;
import static dev.windlass.api.server.QueryParameters.PAGING;
import static dev.windlass.api.server.Reply.ok;

import dev.windlass.api.auth.Role;
import dev.windlass.api.server.Call;
import dev.windlass.api.server.JsonBody;
import dev.windlass.api.server.Pools;
import dev.windlass.api.server.RequiresRole;
import dev.windlass.dlq.Cause;
import dev.windlass.error.ConflictException;
import dev.windlass.error.InvalidInputException;
import dev.windlass.error.NotFoundException;
import dev.windlass.job.Bulk;
import dev.windlass.job.JobAction;
import dev.windlass.job.JobState;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Post;
import io.micronaut.scheduling.annotation.ExecuteOn;
import java.util.stream.Stream;

@Controller("/v1/dlq")
final class DeadLetterController {
    @Get
    @ExecuteOn(Pools.SEARCH)
    @RequiresRole(
            value = Role.READ,
            querySets = {DEAD_JOB_FILTER, PAGING})
    HttpResponse<byte[]> list(Call call) {
        return JobController.page(call, JobController.filter(call).state(JobState.DEAD));
    }

    @Get("/summary")
    @ExecuteOn(Pools.ADMIN)
    @RequiresRole(
            value = Role.READ,
            querySets = {DEAD_JOB_FILTER, PAGING})
    HttpResponse<byte[]> summary(Call call) {
        Stream<Cause> causes = call.client().jobs().summarizeDead(JobController.filter(call)).stream();
        return ok(call.page(causes, cause -> (Long.MAX_VALUE - cause.count()) + cause.queue() + " " + cause.cause()));
    }

    @Post("/replay")
    @ExecuteOn(Pools.BULK)
    @RequiresRole(
            value = Role.ADMIN,
            querySets = {DEAD_JOB_FILTER, BULK_CHANGE})
    HttpResponse<byte[]> replayMany(Call call) {
        JsonBody body = JsonBody.read(call.request().body(), "payload");
        BulkRequest request = new BulkRequest(call, body.fields());
        if (body.payload() != null && request.ids().size() != 1) {
            throw new InvalidInputException("payload", "replaces the payload of one job, so it needs ids with one id");
        }
        if (body.payload() == null || request.dryRun()) {
            return ok(request.run(JobAction.REPLAY));
        }
        try {
            call.client().jobs().replay(request.ids().getFirst(), body.payload());
            return ok(new Bulk.Result(1, 1, 0, false));
        } catch (NotFoundException | ConflictException _) {
            return ok(new Bulk.Result(1, 0, 1, false));
        }
    }

    @Post("/delete")
    @ExecuteOn(Pools.BULK)
    @RequiresRole(
            value = Role.ADMIN,
            querySets = {DEAD_JOB_FILTER, BULK_CHANGE})
    HttpResponse<byte[]> deleteMany(Call call) {
        return ok(new BulkRequest(call).run(JobAction.DELETE_DEAD));
    }
}

package dev.windlass.api.rest;

import static dev.windlass.api.server.Reply.ok;

import dev.windlass.api.auth.Role;
import dev.windlass.api.server.Call;
import dev.windlass.api.server.Pools;
import dev.windlass.api.server.Reply;
import dev.windlass.api.server.Request;
import dev.windlass.api.server.RequiresRole;
import dev.windlass.flow.Flow;
import dev.windlass.job.NewJob;
import dev.windlass.job.Origin;
import dev.windlass.spi.JobReader;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Post;
import io.micronaut.scheduling.annotation.ExecuteOn;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

@Controller("/v1/flows")
@ExecuteOn(Pools.ADMIN)
final class FlowController {
    private final LongPollRegistry longPolls;

    FlowController(LongPollRegistry longPolls) {
        this.longPolls = longPolls;
    }

    @Post
    @ExecuteOn(Pools.PARSE)
    @RequiresRole(value = Role.ENQUEUE, query = "wait")
    CompletableFuture<HttpResponse<byte[]>> start(Call call) {
        Request request = call.request();
        NewJob job = JobHeaders.apply(
                Flow.readJob(request.body()), JobHeaders.idempotencyKey(request), JobHeaders.origin(request));
        return longPolls.enqueueAndRespond(call, () -> call.client().flows().startAsync(job));
    }

    @Get("/{id}")
    @RequiresRole(Role.READ)
    HttpResponse<byte[]> get(Call call, String id) {
        return ok(call.client().flows().get(id));
    }

    @Post("/{id}/nodes/{node}/jobs")
    @RequiresRole(Role.ENQUEUE)
    HttpResponse<byte[]> addJobs(Call call, String id, String node) {
        Request request = call.request();
        List<String> jobIds = call.client()
                .flows()
                .addJobs(id, node, queue -> readJobs(queue, request), JobHeaders.idempotencyKey(request));
        return Reply.json(202, Map.of("ids", jobIds)).response();
    }

    @Post("/{id}/nodes/{node}/close")
    @RequiresRole(Role.ENQUEUE)
    HttpResponse<byte[]> closeBatch(Call call, String id, String node) {
        call.withoutBody().client().flows().closeBatch(id, node);
        return HttpResponse.noContent();
    }

    private static List<NewJob> readJobs(String queue, Request request) {
        Origin origin = JobHeaders.origin(request);
        return JobReader.batch(queue, request.body()).stream()
                .map(job -> JobHeaders.apply(job, null, origin))
                .toList();
    }
}

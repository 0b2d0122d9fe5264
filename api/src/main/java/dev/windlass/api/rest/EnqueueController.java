package dev.windlass.api.rest;

import dev.windlass.api.auth.Role;
import dev.windlass.api.server.Call;
import dev.windlass.api.server.Pools;
import dev.windlass.api.server.Reply;
import dev.windlass.api.server.RequiresRole;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Post;
import io.micronaut.scheduling.annotation.ExecuteOn;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

@Controller("/v1/queues/{queue}/jobs")
@ExecuteOn(Pools.PARSE)
final class EnqueueController {
    private final LongPollRegistry longPolls;

    EnqueueController(LongPollRegistry longPolls) {
        this.longPolls = longPolls;
    }

    @Post
    @RequiresRole(value = Role.ENQUEUE, query = "wait")
    CompletableFuture<HttpResponse<byte[]>> enqueueJob(Call call, String queue) {
        return longPolls.enqueueAndRespond(call, () -> EnqueueHandler.enqueueJob(call.client(), queue, call.request()));
    }

    @Post("/batch")
    @RequiresRole(Role.ENQUEUE)
    CompletableFuture<HttpResponse<byte[]>> enqueueBatch(Call call, String queue) {
        // Serializing 10,000 results would stall the Redis I/O thread.
        return EnqueueHandler.enqueueBatch(call.client(), queue, call.request())
                .thenApplyAsync(jobs -> Reply.json(202, Map.of("items", jobs)).response(), Thread::startVirtualThread);
    }
}

package dev.windlass.api.pull;

import dev.windlass.api.auth.Role;
import dev.windlass.api.server.Call;
import dev.windlass.api.server.Pools;
import dev.windlass.api.server.Reply;
import dev.windlass.api.server.RequiresRole;
import dev.windlass.spi.pull.ClaimRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Post;
import io.micronaut.scheduling.annotation.ExecuteOn;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

@Controller("/v1")
@ExecuteOn(Pools.PARSE)
final class PullController {
    /** Serializing a large response would stall the Redis I/O thread. */
    private static final Executor SERIALIZER = Thread::startVirtualThread;

    private final ClaimAdmission admission;

    PullController(ClaimAdmission admission) {
        this.admission = admission;
    }

    /** The reports are applied first, since they may free what a limit needs for the claim. */
    @Post("/queues/{queue}/claims")
    @RequiresRole(Role.WORK)
    CompletableFuture<HttpResponse<byte[]>> claimJobs(Call call, String queue) {
        var body = PullRequestReader.readClaim(
                call.client().permission().checkQueue(queue), call.request().body());
        ClaimRequest claim = body.request();
        return call.client()
                .pull()
                .report(body.reports())
                .thenCompose(results -> admission
                        .claim(call.client(), call.request(), claim)
                        .thenApplyAsync(jobs -> Reply.ok(PullResponses.Claims.of(jobs, results)), SERIALIZER));
    }

    @Post("/reports")
    @RequiresRole(Role.WORK)
    CompletableFuture<HttpResponse<byte[]>> applyReports(Call call) {
        return call.client()
                .pull()
                .report(PullRequestReader.readReports(call.request().body()))
                .thenApplyAsync(results -> Reply.ok(PullResponses.Reports.of(results)), SERIALIZER);
    }
}

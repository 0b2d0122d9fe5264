package dev.windlass.api.webhook;

import dev.windlass.api.auth.AuthorizedClient;
import dev.windlass.api.auth.ClientAuthorizer;
import dev.windlass.api.problem.Problem;
import dev.windlass.api.rest.EnqueueHandler;
import dev.windlass.api.rest.JobHeaders;
import dev.windlass.api.server.Pools;
import dev.windlass.api.server.Reply;
import dev.windlass.api.server.Request;
import dev.windlass.event.Subscription;
import dev.windlass.job.JobOptions;
import dev.windlass.job.NewJob;
import dev.windlass.job.Origin;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Post;
import io.micronaut.scheduling.annotation.ExecuteOn;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import javax.crypto.Mac;

@Controller("/v1/hooks")
@ExecuteOn(Pools.PARSE)
final class WebhookController {
    private static final Duration DEDUPLICATION_WINDOW = Duration.ofDays(7);

    private final WebhookRegistry webhooks;
    private final ClientAuthorizer authorizer;
    private final RejectionRecorder rejections;

    WebhookController(WebhookRegistry webhooks, ClientAuthorizer authorizer, RejectionRecorder rejections) {
        this.webhooks = webhooks;
        this.authorizer = authorizer;
        this.rejections = rejections;
    }

    @Post("/{name}")
    CompletableFuture<HttpResponse<byte[]>> receiveDelivery(Request request, String name) {
        Webhook webhook = webhooks.get(name);
        webhook.verifier()
                .verify(
                        request.headers(),
                        request.bodyMacs().stream().map(Mac::doFinal).toList(),
                        Instant.now());
        AuthorizedClient client = authorizer.authorizeWebhook(name, webhook.queue());
        return CompletableFuture.completedFuture(request)
                .thenCompose(
                        _ -> client.producer().enqueueDeliveryAsync(parseJob(webhook, request), DEDUPLICATION_WINDOW))
                .thenApply(job -> EnqueueHandler.createReply(request, job))
                .exceptionallyAsync(
                        failure -> {
                            Problem problem = Problem.of(failure);
                            rejections.record(webhook, client, request, problem);
                            return Reply.of(problem);
                        },
                        Thread::startVirtualThread)
                .thenApply(Reply::response);
    }

    private static NewJob parseJob(Webhook webhook, Request request) {
        WebhookVerifier.Delivery delivery = webhook.verifier().parse(request.headers(), request.body());
        Origin origin = JobHeaders.origin(request);
        String type = delivery.type();
        JobOptions options = JobOptions.NONE
                .idempotencyKey(webhook.name() + ":" + delivery.id())
                .origin(type == null ? origin : origin.event(Subscription.checkType(type)));
        return new NewJob(webhook.queue(), delivery.payload(), options);
    }
}

package dev.windlass.api.rest;

import dev.windlass.api.auth.AuthorizedClient;
import dev.windlass.api.auth.ClientAuthorizer;
import dev.windlass.api.auth.Role;
import dev.windlass.api.server.FastPath;
import dev.windlass.api.server.Reply;
import dev.windlass.api.server.Request;
import dev.windlass.api.server.ServerLimits;
import dev.windlass.job.Enqueued;
import dev.windlass.job.NewJob;
import dev.windlass.job.Origin;
import dev.windlass.spi.JobReader;
import io.netty.handler.codec.http.HttpMethod;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Converts requests to stored jobs. No method blocks, and each future completes on the Redis I/O thread. */
public final class EnqueueHandler implements FastPath {
    private static final String PREFIX = "/v1/queues/";
    private static final String SUFFIX = "/jobs";

    private final ClientAuthorizer authorizer;

    public EnqueueHandler(ClientAuthorizer authorizer) {
        this.authorizer = authorizer;
    }

    /** Handles the enqueue of one small job with no query exactly as {@link EnqueueController} does. */
    @Override
    public @Nullable CompletableFuture<Reply> tryHandle(Request request) {
        String path = request.path();
        int queueEnd = path.length() - SUFFIX.length();
        if (!request.method().equals(HttpMethod.POST)
                || request.hasQuery()
                || request.bodyLength() > ServerLimits.SMALL_BODY_BYTES
                || !path.startsWith(PREFIX)
                || !path.endsWith(SUFFIX)
                || path.indexOf('/', PREFIX.length()) != queueEnd
                || path.indexOf('%') >= 0) {
            return null;
        }
        AuthorizedClient client = authorizer.authorize(request.principal(), Role.ENQUEUE, "http");
        return enqueueJob(client, path.substring(PREFIX.length(), queueEnd), request)
                .thenApply(job -> createReply(request, job));
    }

    static CompletableFuture<Enqueued> enqueueJob(AuthorizedClient client, String queue, Request request) {
        NewJob job = JobReader.one(client.permission().checkQueue(queue), request.body());
        return client.producer()
                .enqueueAsync(JobHeaders.apply(job, JobHeaders.idempotencyKey(request), JobHeaders.origin(request)));
    }

    /** Derives a key from the {@code Idempotency-Key} header and the index for each job without one, so a resend is safe. */
    static CompletableFuture<List<Enqueued>> enqueueBatch(AuthorizedClient client, String queue, Request request) {
        String key = JobHeaders.idempotencyKey(request);
        Origin origin = JobHeaders.origin(request);
        List<NewJob> jobs = new ArrayList<>();
        for (NewJob job : JobReader.batch(client.permission().checkQueue(queue), request.body())) {
            boolean needsKey = key != null && job.options().idempotencyKey() == null;
            jobs.add(JobHeaders.apply(job, needsKey ? key + "#" + jobs.size() : null, origin));
        }
        return client.producer().enqueueAllAsync(jobs);
    }

    /** Returns 202 for a new job, and 200 for a duplicate. */
    public static Reply createReply(Request request, Enqueued job) {
        return Reply.json(job.duplicate() ? 200 : 202, job, createLocationHeader(request, job));
    }

    static Map<String, String> createLocationHeader(Request request, Enqueued job) {
        return Map.of("location", request.basePath() + "/v1/jobs/" + job.id());
    }
}

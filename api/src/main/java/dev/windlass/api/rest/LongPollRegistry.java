package dev.windlass.api.rest;

import static java.time.Duration.ofMinutes;

import dev.windlass.api.problem.Problem;
import dev.windlass.api.server.Call;
import dev.windlass.api.server.Reply;
import dev.windlass.error.InvalidInputException;
import dev.windlass.error.NotFoundException;
import dev.windlass.internal.json.Durations;
import dev.windlass.internal.util.Futures;
import dev.windlass.job.Enqueued;
import dev.windlass.job.JobInfo;
import io.micronaut.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/** Limits the number of requests with {@code ?wait=}, and ends a wait when its request is abandoned. */
public final class LongPollRegistry {
    private static final Duration MAX_TIMEOUT = ofMinutes(5);

    private final Semaphore permits;

    public LongPollRegistry(int maxLongPolls) {
        this.permits = new Semaphore(maxLongPolls);
    }

    /** Enqueues a job, and responds at once or, with {@code ?wait=}, when the job has finished. */
    CompletableFuture<HttpResponse<byte[]>> enqueueAndRespond(
            Call call, Supplier<CompletableFuture<Enqueued>> enqueue) {
        String wait = call.query().text("wait");
        CompletableFuture<Reply> reply = wait == null
                ? enqueue.get().thenApply(job -> EnqueueHandler.createReply(call.request(), job))
                : enqueueAndAwait(call, Durations.parse("wait", wait), enqueue);
        return reply.thenApply(Reply::response);
    }

    /** Enqueues a job and waits for it to finish. If the wait is rejected, no job is enqueued. */
    private CompletableFuture<Reply> enqueueAndAwait(
            Call call, Duration timeout, Supplier<CompletableFuture<Enqueued>> enqueue) {
        if (timeout.compareTo(MAX_TIMEOUT) > 0) {
            throw new InvalidInputException(
                    "wait",
                    "expected at most " + Durations.format(MAX_TIMEOUT) + "; for longer, poll the job's Location");
        }
        if (!permits.tryAcquire()) {
            throw Problem.busy("too many requests are waiting for their jobs, so this one was not enqueued");
        }
        return CompletableFuture.completedFuture(enqueue)
                .thenCompose(Supplier::get)
                .thenCompose(job -> awaitJob(call, job, timeout))
                .whenComplete((_, _) -> permits.release());
    }

    /** The job is already stored, so a failed or cancelled wait must not be reported as a failed enqueue. */
    private static CompletableFuture<Reply> awaitJob(Call call, Enqueued job, Duration timeout) {
        CompletableFuture<Optional<JobInfo>> finished = call.client().jobs().awaitAsync(job.id(), timeout);
        call.request().onAbandoned(() -> finished.cancel(false));
        Map<String, String> location = EnqueueHandler.createLocationHeader(call.request(), job);
        return finished.handle((info, failure) -> {
            if (failure != null && Futures.cause(failure) instanceof NotFoundException) {
                String warning = "the job was deleted or has already left the history, so its outcome is unknown";
                return Reply.json(200, new Enqueued(job.id(), job.queue(), null, job.duplicate(), warning), location);
            }
            return (failure == null && info.isPresent())
                    ? Reply.json(200, info.get(), location)
                    : Reply.json(202, job, location);
        });
    }
}

package dev.windlass.api.rest;

import dev.windlass.api.auth.Role;
import dev.windlass.api.problem.Problem;
import dev.windlass.api.server.Call;
import dev.windlass.api.server.Pools;
import dev.windlass.api.server.Reply;
import dev.windlass.api.server.Request;
import dev.windlass.api.server.RequiresRole;
import dev.windlass.internal.json.Validation;
import dev.windlass.job.Enqueued;
import dev.windlass.job.JobOption;
import dev.windlass.job.JobOptions;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MutableHttpResponse;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Options;
import io.micronaut.http.annotation.Post;
import io.micronaut.scheduling.annotation.ExecuteOn;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A type may contain a slash, which the router accepts only in a {@code {+variable}}, even when it is percent-encoded. */
@Controller("/v1/events")
@ExecuteOn(Pools.PARSE)
final class EventController {
    @Post
    @RequiresRole(
            value = Role.ENQUEUE,
            query = {"queues", "group", "tags", "access_token"})
    CompletableFuture<HttpResponse<byte[]>> publishCloudEvent(Call call) {
        return publish(call, Event.readAll(call.request(), null));
    }

    @Post("/{+type}")
    @RequiresRole(
            value = Role.ENQUEUE,
            query = {"queues", "group", "tags", "access_token"})
    CompletableFuture<HttpResponse<byte[]>> publishEvent(Call call, String type) {
        return publish(call, Event.readAll(call.request(), type));
    }

    /** The validation handshake of CloudEvents webhooks. It consents to every sender, since a delivery needs a token. */
    @Options(uris = {"/", "/{+type}"})
    HttpResponse<byte[]> validateSender(Request request) {
        MutableHttpResponse<byte[]> response = HttpResponse.<byte[]>ok().header("allow", "OPTIONS, POST");
        String origin = request.header("webhook-request-origin");
        return origin == null
                ? response
                : response.header("webhook-allowed-origin", origin).header("webhook-allowed-rate", "*");
    }

    /** {@code ?queues=a,b} completes an event that was stored in only some of its queues. */
    private static Predicate<String> parseQueueFilter(Call call) {
        String names = call.query().text("queues");
        if (names == null) {
            return _ -> true;
        }
        return Stream.of(names.split(",", -1))
                .map(name -> Validation.name("queues", name.strip()))
                .toList()::contains;
    }

    /** The body is the event's payload, so the query has the options that say whose event it is. */
    private static JobOptions addQueryOptions(Call call, JobOptions options) {
        JobOptions result = options;
        for (JobOption option : List.of(JobOption.GROUP, JobOption.TAGS)) {
            String text = call.query().text(option.jsonName());
            result = text == null ? result : result.withText(option, text);
        }
        return result;
    }

    private static CompletableFuture<HttpResponse<byte[]>> publish(Call call, List<Event> received) {
        List<Event> events = received.stream()
                .map(event -> new Event(event.type(), event.payload(), addQueryOptions(call, event.options())))
                .toList();
        Predicate<String> queueFilter = parseQueueFilter(call);
        CompletableFuture<List<Enqueued>> jobs;
        if (events.size() == 1) {
            Event event = events.getFirst();
            jobs = call.client().producer().publishAsync(event.type(), event.payload(), event.options(), queueFilter);
        } else {
            jobs = CompletableFuture.supplyAsync(
                    () -> publishBatch(call, events, queueFilter), Thread::startVirtualThread);
        }
        return jobs.thenApply(
                enqueued -> createResponse(call.request(), enqueued).header("cache-control", "private"));
    }

    /**
     * Publishes in order. An event that is rejected does not stop the later ones, and its error is thrown at the end. The
     * sender may repeat the whole batch, because each event has an idempotency key.
     */
    private static List<Enqueued> publishBatch(Call call, List<Event> events, Predicate<String> queueFilter) {
        List<Enqueued> jobs = new ArrayList<>();
        Problem firstRejection = null;
        for (Event event : events) {
            try {
                jobs.addAll(
                        call.client().producer().publish(event.type(), event.payload(), event.options(), queueFilter));
            } catch (RuntimeException e) {
                Problem problem = Problem.of(e);
                if (problem.isRetryable()) {
                    throw problem;
                }
                firstRejection = firstRejection == null ? problem : firstRejection;
            }
        }
        if (firstRejection != null) {
            throw firstRejection
                    .with("accepted", jobs.size())
                    .with("acceptedIds", jobs.stream().map(Enqueued::id).toList());
        }
        return jobs;
    }

    /** Knative sends {@code Prefer: reply}, and treats a response body that is not a CloudEvent as a failed delivery. */
    private static MutableHttpResponse<byte[]> createResponse(Request request, List<Enqueued> jobs) {
        boolean prefersReply = request.headers().containsValue("prefer", "reply", true);
        return prefersReply
                ? HttpResponse.accepted()
                : Reply.json(jobs.stream().allMatch(Enqueued::duplicate) ? 200 : 202, Map.of("items", jobs))
                        .response();
    }
}

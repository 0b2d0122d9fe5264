package dev.windlass.bench.faults;

import static java.util.stream.Collectors.joining;

import dev.windlass.bench.faults.check.Batch.Answer;
import dev.windlass.bench.faults.check.Job;
import dev.windlass.bench.faults.handlers.FlowHandlers;
import dev.windlass.bench.faults.handlers.FlowPlan;
import dev.windlass.bench.faults.handlers.Kind;
import dev.windlass.flow.Flow;
import dev.windlass.internal.json.Json;
import dev.windlass.job.JobState;
import dev.windlass.json.JsonText;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The fleet's HTTP API, as a producer sees it. */
final class Api {
    /** How many jobs of a batch were accepted, counted from its first, and what was said of the rest. */
    record Reply(int accepted, Answer rest) {}

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final Fleet fleet;

    Api(Fleet fleet) {
        this.fleet = fleet;
    }

    /** A request carries one declared flow, or any number of other jobs. */
    Reply enqueue(Kind kind, long first, int size) throws InterruptedException {
        if (kind == Kind.DECLARED_FLOW) {
            Flow flow = FlowHandlers.declareFlow(new FlowPlan(kind, first));
            return postJobs(
                    "/v1/flows",
                    flow.toJson(payload -> JsonText.parse(Json.text(payload))).toString(),
                    1);
        }
        String jobs = LongStream.range(first, first + size)
                .mapToObj(n -> "{\"payload\":{\"n\":" + n + "}" + options(kind, n) + "}")
                .collect(joining(",", "[", "]"));
        return postJobs("/v1/queues/" + kind.queue() + "/jobs/batch", jobs, size);
    }

    private Reply postJobs(String path, String jobs, int size) throws InterruptedException {
        Optional<URI> address = fleet.api(path);
        if (address.isEmpty()) {
            return new Reply(0, Answer.REFUSED);
        }
        try {
            HttpResponse<String> reply =
                    send(HttpRequest.newBuilder(address.get()).POST(BodyPublishers.ofString(jobs)));
            if (reply.statusCode() / 100 == 2) {
                return new Reply(size, Answer.ACCEPTED);
            }
            if (reply.statusCode() != 503) {
                throw new IllegalStateException("the API answered " + reply.statusCode() + ": " + reply.body());
            }
            JsonNode problem = Json.tree(reply.body());
            return new Reply(
                    problem.path("accepted").asInt(),
                    problem.path("outcomeUnknown").asBoolean() ? Answer.UNKNOWN : Answer.REFUSED);
        } catch (IOException noAnswer) {
            return new Reply(0, Answer.UNKNOWN);
        }
    }

    /** The single-attempt jobs in the dead-letter queue. */
    Set<Job> dead() throws IOException, InterruptedException {
        Set<Job> dead = new HashSet<>();
        for (String cursor = ""; cursor != null; ) {
            URI address = fleet.api("/v1/dlq?limit=1000&queue=" + Kind.ONCE.queue() + cursor)
                    .orElseThrow();
            JsonNode page = Json.tree(send(HttpRequest.newBuilder(address)).body());
            for (JsonNode job : page.path("items")) {
                dead.add(new Job(Kind.ONCE, job.at("/payload/n").asLong()));
            }
            cursor = page.hasNonNull("next") ? "&cursor=" + page.get("next").asString() : null;
        }
        return dead;
    }

    long countUnfinishedJobs(Kind kind) throws IOException, InterruptedException {
        URI address = fleet.api("/v1/queues/" + kind.queue()).orElseThrow();
        JsonNode counts =
                Json.tree(send(HttpRequest.newBuilder(address)).body()).required("counts");
        return Stream.of(JobState.values())
                .filter(state -> !state.finished())
                .mapToLong(state -> counts.required(state.toString()).asLong())
                .sum();
    }

    private HttpResponse<String> send(HttpRequest.Builder request) throws IOException, InterruptedException {
        return http.send(request.timeout(Duration.ofSeconds(7)).build(), BodyHandlers.ofString());
    }

    private static String options(Kind kind, long n) {
        String key = ",\"idempotencyKey\":\"" + n + "\"";
        return switch (kind) {
            case DELAYED -> ",\"delay\":\"" + Kind.DELAY.toMillis() + "ms\"";
            case KEYED -> key;
            case ORDERED -> key + ",\"group\":\"" + n % Kind.GROUPS + "\"";
            default -> "";
        };
    }
}

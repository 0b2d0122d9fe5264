package dev.windlass.bench;

import static java.time.Duration.ofDays;

import dev.windlass.api.ApiOptions;
import dev.windlass.api.ApiServer;
import dev.windlass.bench.contestant.Welcome;
import dev.windlass.health.Health;
import dev.windlass.internal.json.Json;
import dev.windlass.job.JobFilter;
import dev.windlass.job.JobOptions;
import dev.windlass.job.NewJob;
import dev.windlass.json.JsonText;
import dev.windlass.metrics.QueueMetrics;
import dev.windlass.queue.History;
import dev.windlass.queue.QueueSettings;
import dev.windlass.retry.Failure;
import dev.windlass.retry.Outcome;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What an operator does, on a store with a million jobs in each state and 500 queues. */
final class OperationsSuite {
    private static final int MILLION = 1_000_000;
    private static final Outcome DIES = Outcome.GaveUp.permanently(Failure.of("HTTP 410: account 17 is closed"));

    private final Lab lab;

    private OperationsSuite(Lab lab) {
        this.lab = lab;
    }

    static void run() throws IOException {
        Table.start("Operating a large store", List.of("Work", "Takes", "A script holds Redis, p99"));
        try (Lab lab = new Lab()) {
            OperationsSuite suite = new OperationsSuite(lab);
            suite.enqueueFile();
            suite.fill();
            suite.pages();
            suite.commands();
        }
    }

    private void enqueueFile() throws IOException {
        Path file = Files.createTempFile("windlass-bench", ".jsonl");
        try {
            Files.write(
                    file,
                    IntStream.range(0, MILLION)
                            .mapToObj(n -> Json.text(Welcome.of(n)))
                            .toList());
            windlass("queues", "list");
            once("`enqueue --file` of 1,000,000 lines", "enqueue", "dead", "--file", file.toString());
        } finally {
            Files.delete(file);
        }
    }

    private void fill() {
        lab.settle("dead", MILLION, DIES);
        lab.windlass.queues().update("main", QueueSettings.NONE.history(new History(ofDays(7), MILLION, 1L << 30)));
        lab.enqueue("main", 4 * MILLION, n -> JobOptions.NONE);
        lab.settle("main", MILLION, new Outcome.Succeeded(null));
        lab.settle("main", MILLION, new Outcome.Failed(Failure.of("HTTP 503"), null));
        lab.settle("main", MILLION, null);
        lab.enqueue("main", MILLION, n -> JobOptions.NONE.delay(ofDays(1)));
        JsonText large = JsonText.parse('"' + "x".repeat(NewJob.MAX_PAYLOAD_BYTES - 2) + '"');
        lab.windlass.enqueueAll(Collections.nCopies(200, NewJob.of("large", large)));
        lab.settle("large", 200, DIES);
        IntStream.range(3, 500).forEach(i -> lab.enqueue("queue-" + i, 20, n -> JobOptions.NONE));
    }

    private void pages() {
        PrometheusMeterRegistry metrics = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        new QueueMetrics(lab.windlass.queues()).bindTo(metrics);
        try (ApiServer api = ApiServer.start(
                lab.windlass, new ApiOptions("127.0.0.1", 0, "", List.of(), () -> Health.GOOD, metrics))) {
            HttpClient client =
                    HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
            String dead = lab.windlass
                    .dlq()
                    .list(JobFilter.ANY.queue("dead"), 1, null)
                    .items()
                    .get(0)
                    .id();
            List<String> paths = new ArrayList<>(List.of(
                    "/", "/queues", "/queues/main", "/jobs", "/dlq", "/jobs/" + dead, "/schedules", "/workers"));
            Stream.of("waiting", "running", "retrying", "scheduled", "succeeded")
                    .forEach(state -> paths.add("/jobs?queue=main&state=" + state));
            paths.addAll(List.of(
                    "/jobs?queue=main&contains=user777", "/jobs?contains=nowhere", "/dlq?queue=large", "/prometheus"));
            for (String path : paths) {
                HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + api.port() + path))
                        .build();
                repeated("`GET " + path.replace(dead, "{id}") + "`", 11, () -> {
                    int status = client.sendAsync(request, HttpResponse.BodyHandlers.discarding())
                            .join()
                            .statusCode();
                    if (status != 200) {
                        throw new IllegalStateException(path + " answered " + status);
                    }
                });
            }
        }
    }

    private void commands() {
        repeated("`queues show`, from launch", 5, () -> windlass("queues", "show", "main"));
        repeated("`dlq list`, from launch", 5, () -> windlass("dlq", "list", "--queue", "dead"));
        once(
                "`dlq replay` of 200 jobs of 1 MiB, chosen by their text",
                "dlq",
                "replay",
                "--queue",
                "large",
                "--contains",
                "x",
                "--yes");
        once("`dlq replay` of 1,000,000 jobs", "dlq", "replay", "--queue", "dead", "--yes");
        lab.settle("dead", MILLION, DIES);
        once("`dlq delete` of 1,000,000 jobs", "dlq", "delete", "--queue", "dead", "--yes");
    }

    private void once(String row, String... arguments) {
        repeated(row, 1, () -> windlass(arguments));
    }

    private void repeated(String row, int times, Runnable work) {
        List<Double> millis = new ArrayList<>();
        double hold = lab.holdMillis(() -> IntStream.range(0, times).forEach(run -> millis.add(Lab.millis(work))));
        Table.row(row, Table.number(Trial.median(millis)) + " ms", Table.number(hold) + " ms");
    }

    private void windlass(String... arguments) {
        List<String> command =
                Stream.concat(Stream.of("bin/windlass"), Stream.of(arguments)).toList();
        Commands.output(
                command,
                Map.of("WINDLASS_REDIS", lab.redis.url(), "JAVA_OPTS", "-Xmx256m", "JAVA_HOME", Jdk.HOME.toString()));
    }
}

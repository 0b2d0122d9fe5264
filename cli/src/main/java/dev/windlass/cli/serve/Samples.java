package dev.windlass.cli.serve;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.windlass.internal.json.Json;
import dev.windlass.json.JsonText;
import dev.windlass.retry.Backoff;
import dev.windlass.worker.WorkerBuilder;
import dev.windlass.worker.handler.Attempt;
import java.util.Map;

/** The queues that {@code dev} serves when it has no file, and what to try with them. */
final class Samples {
    private static final String TOUR = """
              Run a job:
                curl '%1$s/v1/queues/hello/jobs?wait=5s' -d '{"payload": {"name": "Ada"}}'

              Watch one fail three times, then find it and replay it:
                curl %1$s/v1/queues/flaky/jobs -d '{"payload": {}}'
                %2$s dlq list
                %2$s dlq replay ID --payload '{"fail": false}'

              Or open %1$s in a browser, and do it all in the dashboard.

              Then run your own jobs, with --config windlass.yaml: see docs/configuration.md.
            """;

    private static final String TOUR_OF_A_FILE = """
              Run a job, and look at the queues:
                curl '%1$s/v1/queues/%3$s/jobs?wait=5s' -d '{"payload": {}}'
                %2$s queues list
            """;

    private Samples() {}

    static void addTo(WorkerBuilder worker) {
        Backoff quick = Backoff.of(ofMillis(500), ofSeconds(1));
        worker.handle("hello", JsonText.class, (payload, attempt) -> attempt.result(Map.of("hello", payload)))
                .handle(
                        "flaky",
                        JsonText.class,
                        Samples::flaky,
                        options -> options.settings(
                                settings -> settings.maxAttempts(3).backoff(quick)));
    }

    static String tour(String url, String command) {
        return TOUR.formatted(url, command);
    }

    static String tour(String url, String command, String queue) {
        return TOUR_OF_A_FILE.formatted(url, command, queue);
    }

    private static void flaky(JsonText payload, Attempt attempt) {
        if (Json.tree(payload.bytes()).path("fail").asBoolean(true)) {
            throw attempt.fail("the flaky sample fails on purpose", null);
        }
    }
}

package dev.windlass.bench;

import static dev.windlass.bench.contestant.Request.Operation.ENQUEUE_BULK;
import static dev.windlass.bench.contestant.Request.Operation.RUN;

import dev.windlass.bench.contestant.Request;
import dev.windlass.bench.contestant.WindlassContestant;
import dev.windlass.localredis.FaultyProxy;
import dev.windlass.localredis.LocalCluster;
import dev.windlass.localredis.LocalRedis;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** How Windlass's cost per job changes with what the standard work holds fixed. */
final class GrowthSuite {
    private final Settings settings;

    GrowthSuite(Settings settings) {
        this.settings = settings;
    }

    void run() throws IOException {
        Table.start("As the work grows", List.of("Work", "Enqueue, jobs/s", "Redis µs", "Run, jobs/s", "Redis µs"));
        LocalRedis redis = LocalRedis.builder().start();
        try (Contestant windlass = windlass(redis.url(), List.of(redis))) {
            warmUp(windlass);
            row("A backlog of 10,000", windlass, Request.STANDARD, 10_000);
            row("A backlog of 200,000: the standard work", windlass, Request.STANDARD, 200_000);
            row("A backlog of 10,000,000", windlass, Request.STANDARD, 10_000_000);
            row("Payloads of 11 bytes", windlass, Request.STANDARD.withPayloadBytes(11), 200_000);
            row("Payloads of 1 KiB", windlass, Request.STANDARD.withPayloadBytes(1 << 10), 100_000);
            row("Payloads of 32 KiB", windlass, Request.STANDARD.withPayloadBytes(32 << 10), 5_000);
            row("Payloads of 1 MiB", windlass, Request.STANDARD.withPayloadBytes(1 << 20), 200);
            row("50 busy queues", windlass, Request.STANDARD.withQueuesAndWorkers(50, 1), 200_000);
            row("500 busy queues", windlass, Request.STANDARD.withQueuesAndWorkers(500, 1), 200_000);
            row("50 workers", windlass, Request.STANDARD.withQueuesAndWorkers(1, 50), 400_000);
            row(
                    "Handlers that take 10 ms, concurrency 100",
                    windlass,
                    Request.STANDARD.withVariation(new Request.Variation(false, 1, 1, 0, 10)),
                    15_000);
        }
        LocalRedis far = LocalRedis.builder().start();
        try (FaultyProxy network = new FaultyProxy(far);
                Contestant windlass = windlass(network.url(), List.of(far))) {
            network.delay(Duration.ofNanos(500_000));
            alone("A round trip of 1 ms to Redis", windlass, Request.STANDARD);
        }
        try (LocalCluster cluster = LocalCluster.start();
                Contestant windlass = windlass(cluster.url(), cluster.nodes())) {
            alone("50 busy queues on a three-node cluster", windlass, Request.STANDARD.withQueuesAndWorkers(50, 1));
        }
    }

    private Contestant windlass(String url, List<LocalRedis> servers) {
        return Contestant.startJava(Library.WINDLASS, new Backend.Redis(url, servers), WindlassContestant.class);
    }

    private static void warmUp(Contestant windlass) {
        IntStream.range(0, 3).forEach(round -> Trial.ofBacklog(Request.STANDARD).run(windlass, 150_000));
    }

    private void alone(String row, Contestant windlass, Request request) {
        if (settings.includesRow(row)) {
            warmUp(windlass);
            row(row, windlass, request, 200_000);
        }
    }

    private void row(String row, Contestant windlass, Request request, int jobs) {
        if (!settings.includesRow(row)) {
            return;
        }
        List<List<Double>> runs = new ArrayList<>();
        for (int run = 0; run < (jobs > 1_000_000 ? 1 : settings.runs()); run++) {
            windlass.clearBackend();
            Trial.Result enqueued = Trial.of(request, ENQUEUE_BULK).run(windlass, jobs);
            Trial.Result ran = Trial.of(request, RUN).run(windlass, jobs);
            runs.add(List.of(enqueued.value(), enqueued.redisMicros(), ran.value(), ran.redisMicros()));
        }
        Stream<String> medians = IntStream.range(0, 4)
                .mapToObj(i -> Table.number(
                        Trial.median(runs.stream().map(run -> run.get(i)).toList())));
        Table.row(Stream.concat(Stream.of(row), medians).toList());
    }
}

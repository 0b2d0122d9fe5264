package dev.windlass.bench;

import static dev.windlass.bench.ComparisonTable.Goal.MAX;
import static dev.windlass.bench.ComparisonTable.Goal.MIN;
import static dev.windlass.bench.Library.BEE_QUEUE;
import static dev.windlass.bench.Library.BULLMQ;
import static dev.windlass.bench.Library.GRAPHILE_WORKER;
import static dev.windlass.bench.Library.JOBRUNR;
import static dev.windlass.bench.Library.REDISSON;
import static dev.windlass.bench.Library.STREAMS;
import static dev.windlass.bench.Library.WINDLASS;
import static dev.windlass.bench.contestant.Request.Operation.ENQUEUE_AND_RUN;
import static dev.windlass.bench.contestant.Request.Operation.ENQUEUE_BULK;
import static dev.windlass.bench.contestant.Request.Operation.ENQUEUE_SINGLY;
import static dev.windlass.bench.contestant.Request.Operation.MEASURE_LATENESS;
import static dev.windlass.bench.contestant.Request.Operation.RUN;
import static dev.windlass.bench.contestant.Request.Operation.RUN_COLD;
import static dev.windlass.bench.contestant.Request.STANDARD;

import dev.windlass.bench.Backend.Durability;
import dev.windlass.bench.Trial.JobCountRange;
import dev.windlass.bench.Trial.Result;
import dev.windlass.bench.contestant.JobRunrContestant;
import dev.windlass.bench.contestant.RedissonContestant;
import dev.windlass.bench.contestant.Request;
import dev.windlass.bench.contestant.Request.Shape;
import dev.windlass.bench.contestant.StreamsContestant;
import dev.windlass.bench.contestant.WindlassContestant;
import java.io.IOException;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Windlass beside other queues, one path at a time. */
final class PeerSuite {
    private static final Set<Library> ALL =
            Set.of(BULLMQ, BEE_QUEUE, GRAPHILE_WORKER, REDISSON, JOBRUNR, WINDLASS, STREAMS);
    private static final Set<Library> WITH_NODE_PEERS = Set.of(BULLMQ, BEE_QUEUE, GRAPHILE_WORKER, WINDLASS);
    private static final Set<Library> WITH_NODE_REDIS_PEERS = Set.of(BULLMQ, BEE_QUEUE, WINDLASS);
    private static final Set<Library> WITH_BULLMQ = Set.of(BULLMQ, WINDLASS);
    private static final int MAX_BACKLOG_BYTES = 512 << 20;
    private static final int DEFAULT_COLD_BACKLOG_SIZE = 500_000;

    private final Settings settings;
    private final ComparisonTable table;
    private final Contestants contestants;

    private PeerSuite(Settings settings, ComparisonTable table, Contestants contestants) {
        this.settings = settings;
        this.table = table;
        this.contestants = contestants;
    }

    static void run(Settings settings) throws IOException {
        ComparisonTable table = new ComparisonTable("Backlogs and single paths", settings, ALL);
        for (Durability durability : Durability.values()) {
            try (var contestants = new Contestants(settings, library -> startContestant(library, durability))) {
                new PeerSuite(settings, table, contestants).printRows(durability);
            }
        }
        table.chart().writeSvg(Path.of("bench/target/performance.svg"));
    }

    private static Contestant startContestant(Library library, Durability durability) {
        Backend backend = Backend.start(library, durability);
        return switch (library) {
            case WINDLASS -> Contestant.startJava(library, backend, WindlassContestant.class);
            case REDISSON -> Contestant.startJava(library, backend, RedissonContestant.class);
            case JOBRUNR -> Contestant.startJava(library, backend, JobRunrContestant.class);
            case STREAMS -> Contestant.startJava(library, backend, StreamsContestant.class);
            default -> Contestant.startNode(library, backend, "contestant.mjs");
        };
    }

    private void printRows(Durability durability) {
        Trial enqueueAndRun = Trial.of(STANDARD, ENQUEUE_AND_RUN);
        switch (durability) {
            case NONE -> {
                printBacklogRows();
                printOptionRows();
                printHttpRows();
                printLatenessRow("Enqueue to start when idle, p99 ms", STANDARD);
                printLatenessRow("Lateness of a delayed job, p99 ms", STANDARD.withDelayMillis(200));
            }
            case FSYNC -> printRateRow("Enqueue and run, appendfsync always", enqueueAndRun, WITH_NODE_PEERS);
            case REPLICA -> printRateRow("Enqueue and run, with a replica", enqueueAndRun, WITH_NODE_REDIS_PEERS);
        }
    }

    private void printBacklogRows() {
        var run = printRateRow("Run a backlog, concurrency 100", Trial.ofBacklog(STANDARD), ALL);
        printColdRow(run);
        Request onLoop = STANDARD.withVariation(new Request.Variation(true, 1, 1, 0, 0));
        printBaselineRow("Run with loop handlers", onLoop, run, ALL);
        for (int concurrency : List.of(10, 1)) {
            Trial trial = Trial.ofBacklog(STANDARD.withConcurrency(concurrency));
            printRateRow("Run, concurrency " + concurrency, trial, WITH_NODE_PEERS);
        }
        printBaselineRow(
                "Run jobs of 10,000 groups (BullMQ: plain)", STANDARD.withShape(Shape.GROUPS), run, WITH_BULLMQ);
        printBaselineRow(
                "Run jobs with idempotency keys (BullMQ: plain)", STANDARD.withShape(Shape.KEYS), run, WITH_BULLMQ);

        printBaselineRow(
                "Run encrypted jobs (peers: plain)", STANDARD.withShape(Shape.ENCRYPTED), run, WITH_NODE_PEERS);

        var enqueue = printRateRow("Enqueue in bulk", Trial.of(STANDARD, ENQUEUE_BULK), ALL);
        printRateRow(
                "Enqueue batches spread over 500 queues",
                Trial.of(STANDARD.withQueuesAndWorkers(500, 1), ENQUEUE_BULK),
                WITH_NODE_PEERS);
        printRateRow("Enqueue singly, 64 in flight", Trial.of(STANDARD, ENQUEUE_SINGLY), WITH_NODE_PEERS);
        if (!enqueue.isEmpty() && !run.isEmpty()) {
            Map<Library, Double> micros = new EnumMap<>(Library.class);
            List.of(enqueue, run)
                    .forEach(results -> results.forEach(
                            (library, result) -> micros.merge(library, result.redisMicros(), Double::sum)));
            table.printRow("Redis CPU to enqueue and run a job, µs", MIN, micros);
        }
        Trial memory = (contestant, jobCount) -> new Result(
                contestant.send(STANDARD.withOperation(ENQUEUE_BULK, jobCount)).redisBytes() / jobCount, 0);
        printMinimumRow(
                "Redis memory per waiting job, bytes",
                memory,
                20_000,
                Set.of(BULLMQ, BEE_QUEUE, REDISSON, WINDLASS, STREAMS));
    }

    private void printOptionRows() {
        printRateRow(
                "Run jobs with priorities",
                Trial.ofBacklog(STANDARD.withShape(Shape.PRIORITIES)),
                Set.of(BULLMQ, GRAPHILE_WORKER, WINDLASS));
        printRateRow(
                "Enqueue and run delayed jobs",
                Trial.of(STANDARD.withShape(Shape.DELAYED), ENQUEUE_BULK, RUN),
                WITH_NODE_PEERS);
        // Graphile Worker's backoff is fixed, and starts at 2.7 seconds.
        printRateRow(
                "Run jobs that fail once", Trial.ofBacklog(STANDARD.withShape(Shape.RETRIED)), WITH_NODE_REDIS_PEERS);
        printPayloadRow("32 KiB", 32 << 10);
        printPayloadRow("1 MiB", 1 << 20);
    }

    private void printPayloadRow(String size, int payloadBytes) {
        int maxJobCount = MAX_BACKLOG_BYTES / payloadBytes;
        printRateRow(
                "Enqueue and run payloads of " + size,
                Trial.of(STANDARD.withPayloadBytes(payloadBytes), ENQUEUE_BULK, RUN),
                WITH_NODE_PEERS,
                new JobCountRange(maxJobCount / 32, maxJobCount));
    }

    /** The backlog is what the warm process runs in the same time, so the new process rarely exhausts it. */
    private void printColdRow(Map<Library, Result> warmRates) {
        String name = "Run a backlog in a process's first 3 seconds, jobs/s";
        if (settings.includesRow(name)) {
            Trial trial = (contestant, jobCount) -> {
                contestant.send(STANDARD.withOperation(ENQUEUE_BULK, jobCount));
                return new Result(
                        contestant
                                .sendToNewProcess(STANDARD.withOperation(RUN_COLD, jobCount))
                                .value(),
                        0);
            };
            var results = trial.measureMedians(
                    contestants.select(WITH_NODE_PEERS),
                    1,
                    contestant -> settings.scaleCount(
                            warmRates.containsKey(contestant.library())
                                    ? (int) (warmRates.get(contestant.library()).value()
                                            * Request.COLD_RUN_MILLIS
                                            / 1000)
                                    : DEFAULT_COLD_BACKLOG_SIZE));
            table.printRow(name, MAX, Result.toValues(results));
        }
    }

    private void printHttpRows() {
        String name = "Enqueue over HTTP, 64 connections, jobs/s";
        if (settings.includesRow(name)) {
            var results = new HttpLoad(settings).measureMedians(contestants.select(WITH_BULLMQ), settings.runs(), _ ->
                    (int) Math.ceil(settings.seconds()));
            table.printRow(name, MAX, Result.toValues(results));
        }
        try (Receiver receiver = new Receiver()) {
            printRateRow(
                    "Deliver with the http handler", Trial.ofBacklog(STANDARD.withUrl(receiver.url())), WITH_BULLMQ);
        }
    }

    /** Timed jobs are 5 ms apart, which is too slow for JIT compilation, so the warm-up's jobs have no pause. */
    private void printLatenessRow(String name, Request request) {
        if (settings.includesRow(name)) {
            int warmUpJobCount = 1 + (int) (1000 * settings.jvmWarmUpSeconds());
            for (Contestant contestant : contestants.select(WITH_NODE_REDIS_PEERS)) {
                contestant.send(request.withShape(Shape.UNPACED).withOperation(MEASURE_LATENESS, warmUpJobCount));
            }
        }
        Trial trial = (contestant, jobCount) -> new Result(
                contestant
                        .send(request.withOperation(MEASURE_LATENESS, jobCount))
                        .value(),
                0);
        printMinimumRow(name, trial, 400, WITH_NODE_REDIS_PEERS);
    }

    private Map<Library, Result> printRateRow(String work, Trial trial, Set<Library> libraries) {
        return printRateRow(work, trial, libraries, JobCountRange.STANDARD);
    }

    private Map<Library, Result> printRateRow(String work, Trial trial, Set<Library> libraries, JobCountRange range) {
        String name = work + ", jobs/s";
        if (!settings.includesRow(name)) {
            return Map.of();
        }
        var results = trial.measureRates(contestants.select(libraries), settings, range);
        table.printRow(name, MAX, Result.toValues(results));
        return results;
    }

    /** Runs a backlog that only Windlass supports, and prints it beside the {@code baseline} of {@code libraries}. */
    private void printBaselineRow(String work, Request request, Map<Library, Result> baseline, Set<Library> libraries) {
        String name = work + ", jobs/s";
        if (settings.includesRow(name)) {
            Map<Library, Double> values = Result.toValues(baseline);
            values.keySet().retainAll(libraries);
            values.putAll(Result.toValues(Trial.ofBacklog(request)
                    .measureRates(contestants.select(Set.of(WINDLASS)), settings, JobCountRange.STANDARD)));
            table.printRow(name, MAX, values);
        }
    }

    private void printMinimumRow(String name, Trial trial, int jobCount, Set<Library> libraries) {
        if (settings.includesRow(name)) {
            var results = trial.measureMedians(
                    contestants.select(libraries), settings.runs(), _ -> settings.scaleCount(jobCount));
            table.printRow(name, MIN, Result.toValues(results));
        }
    }
}

package dev.windlass.bench;

import static dev.windlass.bench.Library.BEE_QUEUE;
import static dev.windlass.bench.Library.BULLMQ;
import static dev.windlass.bench.Library.GRAPHILE_WORKER;
import static dev.windlass.bench.Library.WINDLASS;
import static dev.windlass.bench.contestant.Workload.Kind.GROUPS;
import static dev.windlass.bench.contestant.Workload.Kind.PLAIN;
import static dev.windlass.bench.contestant.Workload.Kind.STEPS;
import static dev.windlass.bench.contestant.Workload.Operation.RUN;
import static dev.windlass.bench.contestant.Workload.Operation.START;
import static dev.windlass.bench.contestant.Workload.Operation.STOP;

import dev.windlass.bench.contestant.OrdinaryWorkContestant;
import dev.windlass.bench.contestant.Workload;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What applications typically do: single enqueues from many threads over many queues, while one worker runs the jobs. */
final class OrdinaryWorkSuite {
    private static final List<Library> LIBRARIES = List.of(BULLMQ, BEE_QUEUE, GRAPHILE_WORKER, WINDLASS);
    private static final int MIN_JOB_COUNT = 500;
    private static final int STEADY_RATE = 200;

    private record Row(String name, Workload workload) {}

    private final Settings settings;

    OrdinaryWorkSuite(Settings settings) {
        this.settings = settings;
    }

    private static List<Row> createRows() {
        List<Row> rows = new ArrayList<>(List.of(new Row("1 queue", Workload.of(1, false, PLAIN, 0))));
        for (int queueCount : List.of(8, 40, 500)) {
            rows.add(new Row(queueCount + " queues, even", Workload.of(queueCount, false, PLAIN, 0)));
            rows.add(new Row(queueCount + " queues, skewed", Workload.of(queueCount, true, PLAIN, 0)));
        }
        for (int queueCount : List.of(8, 40)) {
            rows.add(new Row(
                    "997 groups on " + queueCount + " queues (peers: no groups)",
                    Workload.of(queueCount, false, GROUPS, 0)));
        }
        rows.add(new Row("Three steps (BullMQ: a flow of four jobs)", Workload.of(1, false, STEPS, 0)));
        rows.add(new Row("Steady 200 jobs/s on 40 queues", Workload.of(40, false, PLAIN, STEADY_RATE)));
        return rows;
    }

    void run() {
        Table.start(
                "Ordinary work: jobs/s (Redis CPU per job)",
                Stream.of(
                                Stream.of("Work"),
                                LIBRARIES.stream()
                                        .filter(settings::includesLibrary)
                                        .map(Library::toString),
                                Stream.of("Jobs/s ÷ best peer", "Redis CPU ÷ BullMQ"))
                        .flatMap(cells -> cells)
                        .toList());
        try (var contestants = new Contestants(settings, OrdinaryWorkSuite::startContestant)) {
            createRows().stream()
                    .filter(row -> settings.includesRow(row.name()))
                    .forEach(row -> runRow(row, contestants));
        }
    }

    private static Contestant startContestant(Library library) {
        Backend backend = Backend.start(library, Backend.Durability.NONE);
        return library == WINDLASS
                ? Contestant.startJava(library, backend, OrdinaryWorkContestant.class)
                : Contestant.startNode(library, backend, "ordinary.mjs");
    }

    private void runRow(Row row, Contestants contestants) {
        Workload workload = row.workload();
        Map<Library, Trial.Result> results = new EnumMap<>(Library.class);
        // The other peers have neither steps nor flows.
        for (Contestant contestant :
                contestants.select(workload.kind() == STEPS ? List.of(BULLMQ, WINDLASS) : LIBRARIES)) {
            contestant.send(workload.toRequest(START, 0));
            results.put(contestant.library(), measureCell(contestant, workload));
            contestant.send(workload.toRequest(STOP, 0));
            contestant.clearBackend();
        }
        List<String> cells = new ArrayList<>(List.of(row.name()));
        LIBRARIES.stream()
                .filter(settings::includesLibrary)
                .forEach(library -> cells.add(results.containsKey(library) ? formatCell(results.get(library)) : ""));
        cells.add(
                workload.jobsPerSecond() > 0
                        ? ""
                        : ComparisonTable.computeRatio(ComparisonTable.Goal.MAX, Trial.Result.toValues(results))
                                .map(Table::formatRatio)
                                .orElse(""));
        Trial.Result windlass = results.get(WINDLASS);
        Trial.Result bullMq = results.get(BULLMQ);
        cells.add(
                windlass == null || bullMq == null
                        ? ""
                        : Table.formatRatio(windlass.redisMicros() / bullMq.redisMicros()));
        Table.row(cells);
    }

    private static String formatCell(Trial.Result result) {
        return Table.number(result.value())
                + (Double.isNaN(result.redisMicros()) ? "" : " (" + Table.number(result.redisMicros()) + " µs)");
    }

    private Trial.Result measureCell(Contestant contestant, Workload workload) {
        int jobCount = warmUp(contestant, workload);
        if (workload.jobsPerSecond() > 0) {
            // One long run, because a short run at this rate uses only a few ticks of the CPU clock.
            return runJobs(contestant, workload, (int) (STEADY_RATE * settings.seconds() * settings.runs()));
        }
        return Trial.Result.median(Stream.generate(() -> runJobs(contestant, workload, jobCount))
                .limit(settings.runs())
                .toList());
    }

    /** Runs the workload at its maximum rate, and returns the job count that takes {@link Settings#seconds}. */
    private int warmUp(Contestant contestant, Workload workload) {
        Workload unthrottled = Workload.of(workload.queueCount(), workload.skewed(), workload.kind(), 0);
        long deadlineNanos = contestant.startWarmUp(settings);
        double jobsPerSecond = 0;
        do {
            jobsPerSecond = runJobs(contestant, unthrottled, Math.max(MIN_JOB_COUNT, (int) (jobsPerSecond / 2)))
                    .value();
        } while (System.nanoTime() < deadlineNanos);
        return Math.max(MIN_JOB_COUNT, (int) (jobsPerSecond * settings.seconds()));
    }

    private static Trial.Result runJobs(Contestant contestant, Workload workload, int jobCount) {
        return Trial.Result.ofRate(jobCount, contestant.send(workload.toRequest(RUN, jobCount)));
    }
}

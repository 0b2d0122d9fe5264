package dev.windlass.bench;

import static dev.windlass.bench.Library.BULLMQ;
import static dev.windlass.bench.Library.DBOS;
import static dev.windlass.bench.Library.WINDLASS;
import static dev.windlass.bench.contestant.WorkflowRequest.Operation.CREATE_AND_RUN_CHILDREN;
import static dev.windlass.bench.contestant.WorkflowRequest.Operation.RUN_CHILDREN;
import static dev.windlass.bench.contestant.WorkflowRequest.Operation.RUN_CODED_CHAINS;
import static dev.windlass.bench.contestant.WorkflowRequest.Operation.RUN_DECLARED_CHAINS;

import dev.windlass.bench.contestant.Welcome;
import dev.windlass.bench.contestant.WorkflowContestant;
import dev.windlass.bench.contestant.WorkflowRequest;
import dev.windlass.job.JobOptions;
import dev.windlass.worker.Worker;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Batches and chains beside BullMQ's flows and DBOS, and workflows of a million jobs. */
final class WorkflowSuite {
    private static final List<Library> LIBRARIES = List.of(BULLMQ, DBOS, WINDLASS);
    private static final Trial.JobCountRange COUNT_RANGE = new Trial.JobCountRange(200, 1_000_000);
    private static final int MILLION = 1_000_000;
    private static final int IDLE_SECONDS = 5;

    private final Settings settings;

    WorkflowSuite(Settings settings) {
        this.settings = settings;
    }

    void run() {
        ComparisonTable table = new ComparisonTable("Workflows", settings, LIBRARIES);
        try (var contestants = new Contestants(settings, WorkflowSuite::startContestant)) {
            // DBOS runs children as they are created, so it cannot be timed on a backlog of them.
            printRow(
                    table,
                    "Run a batch's children, jobs/s",
                    RUN_CHILDREN,
                    contestants,
                    List.of(BULLMQ, WINDLASS),
                    Map.of());
            printRow(
                    table,
                    "Create and run a batch's children, jobs/s",
                    CREATE_AND_RUN_CHILDREN,
                    contestants,
                    LIBRARIES,
                    Map.of());
            var chains = printRow(
                    table,
                    "Chains of four jobs as declared flows, chains/s",
                    RUN_DECLARED_CHAINS,
                    contestants,
                    LIBRARIES,
                    Map.of());
            printRow(
                    table,
                    "Chains of four jobs in a handler, chains/s",
                    RUN_CODED_CHAINS,
                    contestants,
                    List.of(WINDLASS),
                    chains);
        }
        if (settings.includesRow("A million children") && settings.includesLibrary(WINDLASS)) {
            printLargeBatch(settings.scaleCount(MILLION));
        }
        if (settings.includesRow("A million suspended jobs") && settings.includesLibrary(WINDLASS)) {
            printSuspendedJobs(settings.scaleCount(MILLION));
        }
    }

    private static Contestant startContestant(Library library) {
        Backend backend = Backend.start(library, Backend.Durability.NONE);
        return library == WINDLASS
                ? Contestant.startJava(library, backend, WorkflowContestant.class)
                : Contestant.startNode(library, backend, "workflows.mjs");
    }

    /** Measures {@code libraries}, and takes the other cells from {@code baseline}. */
    private Map<Library, Double> printRow(
            ComparisonTable table,
            String name,
            WorkflowRequest.Operation operation,
            Contestants contestants,
            List<Library> libraries,
            Map<Library, Double> baseline) {
        if (!settings.includesRow(name)) {
            return Map.of();
        }
        Trial trial = (contestant, count) -> new Trial.Result(
                count / contestant.send(new WorkflowRequest(operation, count)).value(), 0);
        var values = Trial.Result.toValues(trial.measureRates(contestants.select(libraries), settings, COUNT_RANGE));
        baseline.forEach(values::putIfAbsent);
        table.printRow(name, ComparisonTable.Goal.MAX, values);
        return values;
    }

    private static void printLargeBatch(int childCount) {
        Table.start(
                "A batch of " + Table.number(childCount) + " children, in a new JVM with a 256 MiB heap",
                List.of("Seconds", "Script p99, ms", "Longest script, ms", "Peak Redis memory, MiB"));
        try (Lab lab = new Lab();
                var contestant = Contestant.startJava(
                        WINDLASS,
                        new Backend.Redis(lab.redis.url(), List.of(lab.redis)),
                        WorkflowContestant.class,
                        "-Xmx256m",
                        "-XX:+ExitOnOutOfMemoryError")) {
            List<String> cells = new ArrayList<>();
            double p99Millis = lab.holdMillis(() -> cells.add(Table.number(contestant
                    .send(new WorkflowRequest(CREATE_AND_RUN_CHILDREN, childCount))
                    .value())));
            cells.add(Table.number(p99Millis));
            cells.add(Table.number(lab.getMaxScriptMillis()));
            cells.add(Table.number(RedisStats.of(lab.redis, "used_memory_peak") / (1 << 20)));
            Table.row(cells);
        }
    }

    private static void printSuspendedJobs(int jobCount) {
        Table.start(
                "An idle worker whose jobs wait for a signal",
                List.of("Suspended jobs", "Script calls/s", "Platform threads", "Heap, MiB", "Redis memory, MiB"));
        try (Lab lab = new Lab();
                var _ = Worker.on(lab.windlass)
                        .handle(
                                "approvals",
                                Welcome.class,
                                (job, attempt) -> attempt.awaitSignal("approval", String.class, Duration.ofDays(3)))
                        .start()) {
            lab.enqueue("approvals", 1, _ -> JobOptions.NONE);
            printIdleRow(lab, 1);
            lab.enqueue("approvals", jobCount - 1, _ -> JobOptions.NONE);
            printIdleRow(lab, jobCount);
        }
    }

    /** A virtual thread's stack is on the heap, so the heap column shows any that are parked. */
    private static void printIdleRow(Lab lab, int suspendedCount) {
        do {
            Lab.pause(Duration.ofSeconds(1));
        } while (lab.windlass.queues().get("approvals").counts().suspended() < suspendedCount);
        double callCount = lab.calls(() -> Lab.pause(Duration.ofSeconds(IDLE_SECONDS)));
        System.gc();
        Table.row(
                String.format("%,d", suspendedCount),
                Table.number(callCount / IDLE_SECONDS),
                String.valueOf(ManagementFactory.getThreadMXBean().getThreadCount()),
                Table.number(
                        ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() / (double) (1 << 20)),
                Table.number(RedisStats.of(lab.redis, "used_memory") / (1 << 20)));
    }
}

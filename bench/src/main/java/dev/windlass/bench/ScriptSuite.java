package dev.windlass.bench;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;

import dev.windlass.bench.contestant.Welcome;
import dev.windlass.job.JobOptions;
import dev.windlass.job.NewJob;
import dev.windlass.retry.Failure;
import dev.windlass.retry.Outcome;
import dev.windlass.worker.Worker;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** How long one script blocks Redis, and whether reading one queue depends on the number of queues. */
final class ScriptSuite {
    private static final int JOB_COUNT = 100_000;
    private static final int READ_COUNT = 2000;

    private final Settings settings;

    ScriptSuite(Settings settings) {
        this.settings = settings;
    }

    void run() {
        Table.start("Duration of a script, ms", List.of("Work", "p99", "Longest"));
        printJobRows("plain jobs", _ -> JobOptions.NONE);
        printJobRows("jobs with priorities", n -> JobOptions.NONE.priority(n % 11));
        printJobRows("delayed jobs", _ -> JobOptions.NONE.delay(ofMillis(100)));
        printJobRows(
                "jobs with a group and both keys",
                n -> JobOptions.NONE
                        .group("tenant-" + n % 10_000)
                        .idempotencyKey("order-" + n)
                        .uniqueKey("user-" + n));
        printOutcomeRow("Fail jobs", new Outcome.Failed(Failure.of("HTTP 503"), ofDays(1)));
        printOutcomeRow("Dead-letter jobs", Outcome.GaveUp.permanently(Failure.of("HTTP 410")));
        printSpreadRow();

        Table.start("Reading one queue, median ms", List.of("Queues in the namespace", "`queues().get`"));
        List.of(100, 10_000).forEach(this::printReadRow);
    }

    private void printJobRows(String jobs, IntFunction<JobOptions> options) {
        if (!settings.includesRow(jobs)) {
            return;
        }
        int jobCount = settings.scaleCount(JOB_COUNT);
        try (Lab lab = new Lab()) {
            printScriptRow(lab, "Enqueue " + jobs + " in bulk", () -> lab.enqueue("bench", jobCount, options));
            printScriptRow(lab, "Run " + jobs, () -> {
                Semaphore finishedJobs = new Semaphore(0);
                try (var _ = Worker.on(lab.windlass)
                        .handle("bench", Welcome.class, (job, attempt) -> finishedJobs.release())
                        .start()) {
                    finishedJobs.acquireUninterruptibly(jobCount);
                }
            });
        }
    }

    private void printOutcomeRow(String name, Outcome outcome) {
        if (settings.includesRow(name)) {
            int jobCount = settings.scaleCount(JOB_COUNT);
            try (Lab lab = new Lab()) {
                lab.enqueue("bench", jobCount, _ -> JobOptions.NONE);
                printScriptRow(lab, name, () -> lab.settle("bench", jobCount, outcome));
            }
        }
    }

    private void printSpreadRow() {
        String name = "Enqueue batches spread over 500 queues";
        if (settings.includesRow(name)) {
            try (Lab lab = new Lab()) {
                printScriptRow(lab, name, () -> enqueueRoundRobin(lab, settings.scaleCount(JOB_COUNT), 500));
            }
        }
    }

    private static void printScriptRow(Lab lab, String name, Runnable work) {
        Table.row(name, Table.number(lab.holdMillis(work)), Table.number(lab.getMaxScriptMillis()));
    }

    private void printReadRow(int queueCount) {
        if (!settings.includesRow("Reading one queue")) {
            return;
        }
        try (Lab lab = new Lab()) {
            enqueueRoundRobin(lab, queueCount, queueCount);
            int readCount = settings.scaleCount(READ_COUNT);
            List<Double> millis = Stream.generate(
                            () -> Lab.millis(() -> lab.windlass.queues().get("queue-7")))
                    .limit(2L * readCount)
                    .toList();
            // The first half is the warm-up.
            Table.row(Table.number(queueCount), Table.number(Trial.median(millis.subList(readCount, millis.size()))));
        }
    }

    private static void enqueueRoundRobin(Lab lab, int jobCount, int queueCount) {
        for (int first = 0; first < jobCount; first += 1000) {
            lab.windlass.enqueueAll(IntStream.range(first, Math.min(first + 1000, jobCount))
                    .mapToObj(n -> NewJob.of("queue-" + n % queueCount, Welcome.of(n)))
                    .toList());
        }
    }
}

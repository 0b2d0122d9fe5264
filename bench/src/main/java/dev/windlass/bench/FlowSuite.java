package dev.windlass.bench;

import static java.time.Duration.ofSeconds;

import dev.windlass.bench.contestant.Welcome;
import dev.windlass.job.JobOptions;
import dev.windlass.job.NewJob;
import dev.windlass.queue.QueueSettings;
import dev.windlass.retry.Failure;
import dev.windlass.retry.Outcome;
import dev.windlass.worker.Worker;
import dev.windlass.worker.WorkerBuilder;
import dev.windlass.worker.handler.Handler;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Fairness between groups, and what an idle or lightly loaded fleet costs. */
final class FlowSuite {
    private FlowSuite() {}

    static void run() {
        Table.start("Flow control and idle fleets", List.of("Measure", "Result"));
        quietTenant();
        blockedGroups();
        idleFleet(50, 1);
        idleFleet(1, 500);
    }

    private static void quietTenant() {
        try (Lab lab = new Lab()) {
            lab.enqueue("bench", 1_100_000, n -> JobOptions.NONE.group("busy"));
            Semaphore started = new Semaphore(0);
            Handler<Welcome> handler = (job, attempt) -> {
                if (job.n() < 0) {
                    started.release();
                }
                Thread.sleep(10);
            };
            Worker worker = Worker.on(lab.windlass)
                    .handle("bench", Welcome.class, handler)
                    .start();
            Lab.pause(ofSeconds(2));
            List<Double> waits = Stream.generate(() -> Lab.millis(() -> {
                        lab.windlass.enqueue(NewJob.of("bench", Welcome.of(-1)), options -> options.group("quiet"));
                        started.acquireUninterruptibly();
                    }))
                    .limit(200)
                    .toList();
            worker.close();
            Table.row(
                    "Another tenant's job starts behind 1,000,000 of one tenant, with every slot busy; p99",
                    Table.number(Lab.percentile(waits, 99)) + " ms");
        }
    }

    private static void blockedGroups() {
        try (Lab lab = new Lab()) {
            QueueSettings ordered = QueueSettings.NONE.groupOrdered(true);
            lab.windlass.queues().update("clear", ordered);
            lab.windlass.queues().update("blocked", ordered);
            lab.enqueue("blocked", 200_000, n -> JobOptions.NONE.group("stuck-" + n % 100_000));
            lab.settle("blocked", 100_000, new Outcome.Failed(Failure.of("it holds its group's place"), null));
            List<Double> ratios = Stream.generate(() -> rate(lab, "blocked") / rate(lab, "clear"))
                    .limit(5)
                    .toList();
            Table.row(
                    "Speed of other groups beside 100,000 blocked ones, against none",
                    Table.number(Trial.median(ratios)) + "×");
        }
    }

    private static double rate(Lab lab, String queue) {
        int jobs = 30_000;
        lab.enqueue(queue, jobs, n -> JobOptions.NONE.group("free-" + n % 1000));
        Semaphore ran = new Semaphore(0);
        Worker worker = Worker.on(lab.windlass)
                .handle(queue, Welcome.class, (job, attempt) -> ran.release())
                .start();
        double millis = Lab.millis(() -> ran.acquireUninterruptibly(jobs));
        worker.close();
        return jobs / millis;
    }

    private static void idleFleet(int workers, int queues) {
        try (Lab lab = new Lab()) {
            Semaphore ran = new Semaphore(0);
            List<Worker> fleet = Stream.generate(() -> {
                        WorkerBuilder worker = Worker.on(lab.windlass);
                        IntStream.range(0, queues)
                                .forEach(i -> worker.handle("q" + i, Welcome.class, (job, attempt) -> ran.release()));
                        return worker.start();
                    })
                    .limit(workers)
                    .toList();
            String name = workers == 1 ? "one worker of " + queues + " queues" : workers + " workers of one queue";
            Table.row("Idle, " + name, lab.idleRate());
            double calls = lab.calls(() -> IntStream.range(0, 2000).forEach(n -> {
                lab.windlass.enqueue(NewJob.of("q" + n % queues, Welcome.of(n)));
                ran.acquireUninterruptibly();
            }));
            Table.row("Calls for each job that arrives alone, " + name, Table.number(calls / 2000));
            fleet.forEach(Worker::close);
        }
    }
}

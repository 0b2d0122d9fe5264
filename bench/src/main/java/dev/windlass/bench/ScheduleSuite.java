package dev.windlass.bench;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.windlass.bench.contestant.Welcome;
import dev.windlass.cron.Cron;
import dev.windlass.job.NewJob;
import dev.windlass.schedule.Overlap;
import dev.windlass.schedule.Schedule;
import dev.windlass.scheduler.Scheduler;
import dev.windlass.worker.Worker;
import dev.windlass.worker.handler.Handler;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;

/** The scheduler with many schedules, and its punctuality with one. */
final class ScheduleSuite {
    private ScheduleSuite() {}

    static void run() {
        Table.start("Schedules", List.of("Measure", "Result"));
        loneTick();
        burst(1);
        burst(100);
        try (Lab lab = new Lab()) {
            store(lab, 100_000, 100, Cron.of("0 0 29 2 *"));
            Scheduler scheduler = Scheduler.on(lab.windlass).start();
            Table.row("An idle scheduler with 100,000 schedules on 100 queues", lab.idleRate());
            scheduler.close();
        }
    }

    private static void store(Lab lab, int schedules, int queues, Cron cron) {
        ExecutorService threads = Executors.newFixedThreadPool(32);
        IntStream.range(0, schedules)
                .mapToObj(n -> Schedule.of("s" + n, cron, NewJob.of("q" + n % queues, Welcome.of(n)))
                        .overlap(Overlap.ALLOW))
                .map(schedule -> CompletableFuture.runAsync(
                        () -> lab.windlass.schedules().declare(schedule, null), threads))
                .toList()
                .forEach(CompletableFuture::join);
        threads.shutdown();
    }

    private static void loneTick() {
        try (Lab lab = new Lab()) {
            List<Double> late = new CopyOnWriteArrayList<>();
            Semaphore ran = new Semaphore(0);
            Handler<Welcome> handler = (job, attempt) -> {
                late.add(ChronoUnit.MICROS.between(
                                attempt.scheduledFor().orElseThrow().toInstant(), Instant.now())
                        / 1000.0);
                ran.release();
            };
            Worker worker = Worker.on(lab.windlass)
                    .handle("bench", Welcome.class, handler)
                    .start();
            Scheduler scheduler = Scheduler.on(lab.windlass).start();
            lab.windlass.schedules().set(Schedule.every("tick", ofMillis(100), NewJob.of("bench", Welcome.of(1))));
            ran.acquireUninterruptibly(220);
            scheduler.close();
            worker.close();
            Table.row(
                    "A lone tick reaches its handler after its time; p99 of 200",
                    Table.number(Lab.percentile(late.subList(20, 220), 99)) + " ms");
        }
    }

    /** The jobs' own times of creation would flatter, so this watches the queues' totals from outside. */
    private static void burst(int queues) {
        try (Lab lab = new Lab()) {
            store(lab, 10_000, queues, Cron.of("*/4 * * * * *"));
            Scheduler scheduler = Scheduler.on(lab.windlass).start();
            Lab.pause(ofSeconds(2));
            List<Double> times = new ArrayList<>();
            for (int round = 0; round < 3; round++) {
                long due = (System.currentTimeMillis() + 500) / 4000 * 4000 + 4000;
                Lab.pause(ofMillis(due - 300 - System.currentTimeMillis()));
                long before = enqueued(lab);
                while (enqueued(lab) < before + 10_000) {
                    Lab.pause(ofMillis(20));
                }
                times.add((double) (System.currentTimeMillis() - due));
            }
            scheduler.close();
            Table.row(
                    "10,000 ticks of one instant, on " + queues + (queues == 1 ? " queue" : " queues")
                            + ", are enqueued within; worst of 3",
                    Table.number(Collections.max(times)) + " ms");
        }
    }

    private static long enqueued(Lab lab) {
        return lab.windlass.queues().list().stream()
                .mapToLong(queue -> queue.totals().enqueued())
                .sum();
    }
}

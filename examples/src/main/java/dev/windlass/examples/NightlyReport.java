package dev.windlass.examples;

import static java.time.Duration.ofDays;

import dev.windlass.Windlass;
import dev.windlass.cron.Cron;
import dev.windlass.job.Enqueued;
import dev.windlass.job.Job;
import dev.windlass.job.JobQueue;
import dev.windlass.scheduler.Scheduler;
import dev.windlass.worker.Worker;
import dev.windlass.worker.handler.Handler;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Consumer;

/** Reports on each day at three the next morning, Istanbul time, and fills in three nights from before it was deployed. */
public final class NightlyReport {
    @JobQueue("build-report")
    record BuildReport(String name) implements Job {}

    private NightlyReport() {}

    public static void main(String[] args) throws Exception {
        Demo.run(NightlyReport::run);
    }

    static void run(Windlass windlass, Consumer<String> say) {
        Handler<BuildReport> build = (job, attempt) -> {
            // The tick names the day, not the clock, so a late or repeated run reports on the same one.
            LocalDate day = attempt.scheduledFor().orElseThrow().toLocalDate().minusDays(1);
            say.accept("Built the " + job.name() + " report for " + day);
        };
        windlass.schedule(
                "nightly-sales", Cron.of("0 3 * * *", ZoneId.of("Europe/Istanbul")), new BuildReport("sales"));

        try (var scheduler = Scheduler.on(windlass).start();
                var worker =
                        Worker.on(windlass).handle(BuildReport.class, build).start()) {

            Instant from = Instant.parse("2025-03-01T00:00:00Z");
            List<Enqueued> runs = windlass.schedules().backfill("nightly-sales", from, from.plus(ofDays(2)));
            runs.forEach(run -> windlass.jobs().await(run.id(), Demo.TIMEOUT));

            say.accept("The next run is at "
                    + windlass.schedules().get("nightly-sales").nextRunAt());
        }
    }
}

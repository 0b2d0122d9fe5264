package dev.windlass.examples;

import static java.time.Duration.ofMillis;

import dev.windlass.Windlass;
import dev.windlass.job.Job;
import dev.windlass.job.JobQueue;
import dev.windlass.schedule.Schedule;
import dev.windlass.scheduler.Scheduler;
import dev.windlass.worker.Worker;
import dev.windlass.worker.handler.Handler;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** Deletes expired sessions a batch at a time, and rests between runs however long each one takes. */
public final class CleanUp {
    @JobQueue("delete-sessions")
    record DeleteSessions(int batch) implements Job {}

    private CleanUp() {}

    public static void main(String[] args) throws Exception {
        Demo.run(CleanUp::run);
    }

    static void run(Windlass windlass, Consumer<String> say) throws InterruptedException {
        var expired = new AtomicInteger(2500);
        var clean = new CountDownLatch(1);
        Handler<DeleteSessions> delete = (job, attempt) -> {
            int deleted = Math.min(job.batch(), expired.get());
            if (deleted == 0) {
                clean.countDown();
            } else {
                say.accept("Deleted " + deleted + " sessions, which leaves " + expired.addAndGet(-deleted));
            }
        };
        windlass.schedule(Schedule.after("session-clean-up", ofMillis(100), new DeleteSessions(1000)));

        // The next run does whatever a failed one left, so there is no use in many retries.
        try (var scheduler = Scheduler.on(windlass).start();
                var worker = Worker.on(windlass)
                        .handle(DeleteSessions.class, delete, o -> o.settings(s -> s.maxAttempts(2)))
                        .start()) {
            clean.await();
        }
    }
}

package dev.windlass.examples;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;

import dev.windlass.Windlass;
import dev.windlass.job.Job;
import dev.windlass.job.JobQueue;
import dev.windlass.schedule.Schedule;
import dev.windlass.scheduler.Scheduler;
import dev.windlass.worker.Worker;
import dev.windlass.worker.handler.Handler;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;

/** Looks for appointments again and again, and reminds each person once, an hour ahead. */
public final class Reminders {
    record Appointment(long id, String who, Instant at) {}

    @JobQueue("find-appointments")
    record FindAppointments() implements Job {}

    @JobQueue("remind")
    record Remind(String who, Instant at) implements Job {}

    private Reminders() {}

    public static void main(String[] args) throws Exception {
        Demo.run(Reminders::run);
    }

    static void run(Windlass windlass, Consumer<String> say) throws InterruptedException {
        Instant inAnHour = Instant.now().plus(ofHours(1));
        List<Appointment> diary = List.of(
                new Appointment(1, "Ada", inAnHour),
                new Appointment(2, "Grace", inAnHour.plusMillis(500)),
                new Appointment(3, "Edsger", inAnHour.plus(ofHours(5))));
        var searches = new CountDownLatch(3);
        var reminders = new CountDownLatch(2);

        Handler<FindAppointments> find = (job, attempt) -> {
            for (Appointment next : diary) {
                // Every search finds the same appointments, and the key makes one job of each.
                windlass.enqueue(
                        new Remind(next.who(), next.at()),
                        o -> o.idempotencyKey(next.id() + "@" + next.at())
                                .runAt(next.at().minus(ofHours(1)))
                                .expiresIn(ofHours(1)));
            }
            searches.countDown();
        };
        Handler<Remind> remind = (job, attempt) -> {
            say.accept("Reminded " + job.who());
            reminders.countDown();
        };
        windlass.schedule(Schedule.every("reminders", ofMillis(200), new FindAppointments()));

        try (var scheduler = Scheduler.on(windlass).start();
                var worker = Worker.on(windlass)
                        .handle(FindAppointments.class, find)
                        .handle(Remind.class, remind)
                        .start()) {
            searches.await();
            reminders.await();
        }
        say.accept("Still to come: " + windlass.queues().get("remind").counts().scheduled());
    }
}

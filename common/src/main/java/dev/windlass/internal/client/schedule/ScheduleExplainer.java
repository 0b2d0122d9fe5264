package dev.windlass.internal.client.schedule;

import static java.util.Objects.requireNonNull;

import dev.windlass.cron.Cron;
import dev.windlass.internal.json.Durations;
import dev.windlass.queue.QueueSettings;
import dev.windlass.schedule.Explanation;
import dev.windlass.schedule.Missed;
import dev.windlass.schedule.Schedule;
import java.time.Instant;

/** Describes the behaviour of a schedule and its queue in sentences. */
final class ScheduleExplainer {
    private ScheduleExplainer() {}

    static Explanation explain(Schedule schedule, QueueSettings queue, Instant now) {
        Cron cron = schedule.cron();
        return new Explanation(
                describeTiming(schedule),
                cron == null
                        ? "It counts elapsed time, so a clock change does nothing to it."
                        : cron.describeClockChanges(now),
                describeSlowRun(schedule, queue),
                describeFailure(schedule, queue),
                describeDowntime(schedule));
    }

    private static String describeTiming(Schedule schedule) {
        if (schedule.cron() != null) {
            return schedule.cron().describe() + " (" + schedule.zone() + ")";
        }
        return schedule.every() != null
                ? "Every " + Durations.format(schedule.every())
                : Durations.format(requireNonNull(schedule.after())) + " after the last run ends";
    }

    private static String describeSlowRun(Schedule schedule, QueueSettings queue) {
        String overlap = switch (schedule.overlap()) {
            case SKIP -> "A tick is skipped while an earlier run is waiting or running.";
            case WAIT -> "The next run waits until the earlier one has ended.";
            case REPLACE -> "The next tick cancels the earlier run, and starts when that has stopped.";
            case ALLOW -> "The next run starts on time, beside the earlier one.";
        };
        return (schedule.after() == null ? overlap : "The wait for the next tick starts only when the run has ended.")
                + (queue.timeout().isZero()
                        ? " An attempt has no timeout."
                        : " An attempt is stopped after " + Durations.format(queue.timeout()) + ".");
    }

    private static String describeFailure(Schedule schedule, QueueSettings queue) {
        String retries = queue.maxAttempts() == 1
                ? "It is not tried again, and goes to the dead-letter queue."
                : "It gets " + queue.maxAttempts() + " attempts, and then goes to the dead-letter queue.";
        String tooLate = schedule.startWithin() == null || queue.maxAttempts() == 1
                ? ""
                : " So it does if a retry cannot start within " + Durations.format(schedule.startWithin())
                        + " of the tick.";
        String alert = schedule.expectSuccessWithin() == null
                ? ""
                : " An alert is raised if a tick has no success within "
                        + Durations.format(schedule.expectSuccessWithin()) + ".";
        return retries + tooLate + " Later ticks still fire." + alert;
    }

    private static String describeDowntime(Schedule schedule) {
        String rule = switch (schedule.missed()) {
            case ONCE -> "After downtime the latest tick runs, and earlier ones are recorded as missed.";
            case ALL -> "After downtime every tick runs, oldest first, up to the latest " + Missed.MOST_CAUGHT_UP + ".";
            case SKIP -> "After downtime no tick is made up for; they are recorded as missed.";
        };
        return schedule.startWithin() == null
                ? rule
                : rule + " No run starts more than " + Durations.format(schedule.startWithin()) + " after its tick.";
    }
}

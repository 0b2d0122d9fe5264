package dev.windlass.cli.admin;

import dev.windlass.cli.output.Details;
import dev.windlass.cli.output.Table;
import dev.windlass.cli.output.Terminal;
import dev.windlass.cli.output.Text;
import dev.windlass.schedule.Explanation;
import dev.windlass.schedule.ScheduleInfo;
import dev.windlass.schedule.Tick;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Schedules and their ticks as people read them. */
final class ScheduleView {
    private ScheduleView() {}

    static Table<ScheduleInfo> table() {
        return new Table<ScheduleInfo>()
                .text("SCHEDULE", ScheduleInfo::id)
                .text("QUEUE", ScheduleInfo::queue)
                .text("STATE", ScheduleView::state)
                .text(
                        "NEXT",
                        schedule -> schedule.next().isEmpty()
                                ? null
                                : schedule.next().get(0))
                .text("LAST SUCCESS", ScheduleInfo::lastSuccessAt)
                .text(
                        "FIRES",
                        schedule -> schedule.explanation() == null
                                ? schedule.error()
                                : schedule.explanation().when());
    }

    static Table<Tick> ticks() {
        return new Table<Tick>()
                .text("TICK", Tick::scheduledFor)
                .text("KIND", Tick::kind)
                .text("OUTCOME", tick -> tick.outcome() + (tick.reason() == null ? "" : " (" + tick.reason() + ")"))
                .number("TOOK", tick -> tick.durationMs() == null ? null : Text.elapsed(tick.durationMs()))
                .text("JOB", Tick::jobId);
    }

    static void show(ScheduleInfo schedule, Terminal terminal) {
        Details details = new Details()
                .add("Schedule", schedule.id())
                .add("State", state(schedule))
                .add("Owner", schedule.owner())
                .add("Queue", schedule.queue())
                .add("Payload", schedule.payload())
                .add("Cron", schedule.cron());
        Explanation explanation = schedule.explanation();
        if (explanation != null) {
            details.add("Fires", explanation.when())
                    .add("Next", times(schedule.next()))
                    .add("Clock changes", Text.wrap(explanation.clockChanges()))
                    .add("If a run is slow", Text.wrap(explanation.ifSlow()))
                    .add("If a run fails", Text.wrap(explanation.ifFails()))
                    .add("If one is missed", Text.wrap(explanation.ifMissed()));
        }
        details.add("Last success", schedule.lastSuccessAt() == null ? "never" : schedule.lastSuccessAt())
                .add("Error", schedule.error());
        schedule.troubles()
                .forEach(trouble -> details.add("Trouble", Text.wrap(trouble.problem() + " " + trouble.fix())));
        details.print(terminal);
    }

    /** Times with their weekdays, one to a line. */
    static String times(List<OffsetDateTime> times) {
        return times.isEmpty()
                ? "none"
                : times.stream()
                        .map(time -> Text.of(time) + "  " + weekday(time))
                        .collect(Collectors.joining("\n"));
    }

    /** Asking a locale would load its data, which takes longer than the rest of the command. */
    private static String weekday(OffsetDateTime time) {
        String name = time.getDayOfWeek().name();
        return name.charAt(0) + name.substring(1).toLowerCase(Locale.ROOT);
    }

    private static String state(ScheduleInfo schedule) {
        if (schedule.paused()) {
            return "paused";
        }
        return schedule.troubles().isEmpty()
                ? "active"
                : schedule.troubles().get(0).kind().toString();
    }
}

package dev.windlass.internal.client.check;

import dev.windlass.check.Finding;
import dev.windlass.check.Finding.Kind;
import dev.windlass.check.Severity;
import dev.windlass.schedule.SchedulerInfo;
import dev.windlass.schedule.Schedules;
import dev.windlass.schedule.Trouble;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds problems of schedules, and schedules that no scheduler fires. */
final class ScheduleChecks {
    private ScheduleChecks() {}

    static List<Finding> checkSchedules(Schedules schedules) {
        List<Finding> findings = new ArrayList<>();
        if (schedules.queues().isEmpty()) {
            return findings;
        }
        SchedulerInfo scheduler = schedules.scheduler();
        if (!scheduler.alive()) {
            findings.add(createNoSchedulerFinding(scheduler.lastSeenAt()));
        }
        findings.addAll(toFindings(schedules.troubles()));
        return findings;
    }

    static List<Finding> toFindings(List<Trouble> all) {
        List<Finding> findings = new ArrayList<>();
        all.stream()
                .collect(Collectors.groupingBy(Trouble::queue, TreeMap::new, Collectors.toList()))
                .forEach((queue, troubles) -> {
                    troubles.stream()
                            .sorted(Comparator.comparing(Trouble::schedule).thenComparing(Trouble::kind))
                            .limit(Diagnostics.MAX_LISTED)
                            .forEach(trouble -> findings.add(toFinding(trouble)));
                    if (troubles.size() > Diagnostics.MAX_LISTED) {
                        findings.add(summarizeRemaining(queue, troubles.size() - Diagnostics.MAX_LISTED));
                    }
                });
        return findings;
    }

    private static Finding createNoSchedulerFinding(@Nullable Instant lastSeen) {
        return new Finding(
                Kind.NO_SCHEDULER.toString(),
                Kind.NO_SCHEDULER,
                Severity.CRITICAL,
                "schedules",
                null,
                null,
                null,
                "No scheduler is firing them" + (lastSeen == null ? "." : "; one was last seen at " + lastSeen + "."),
                "Start one with `windlass scheduler`.");
    }

    private static Finding toFinding(Trouble trouble) {
        Kind kind = switch (trouble.kind()) {
            case BROKEN -> Kind.SCHEDULE_BROKEN;
            case MISSED -> Kind.TICK_MISSED;
            case SKIPPED -> Kind.TICKS_SKIPPED;
            case OVERDUE -> Kind.TICK_OVERDUE;
            case NO_SUCCESS -> Kind.NO_SUCCESS;
        };
        return new Finding(
                getIdPrefix(trouble.queue()) + trouble.schedule() + ":" + kind,
                kind,
                kind == Kind.TICK_MISSED || kind == Kind.TICKS_SKIPPED ? Severity.WARNING : Severity.CRITICAL,
                "schedule " + trouble.schedule(),
                trouble.queue(),
                trouble.schedule(),
                null,
                trouble.problem(),
                trouble.fix());
    }

    private static Finding summarizeRemaining(String queue, int troubles) {
        return new Finding(
                getIdPrefix(queue) + Finding.REST,
                Kind.MORE_SCHEDULES,
                Severity.WARNING,
                "queue " + queue,
                queue,
                null,
                null,
                "Its schedules have at least " + QueueChecks.formatCount(troubles, "more problem") + ".",
                "Fix those that are listed, since the cause is probably the same.");
    }

    private static String getIdPrefix(String queue) {
        return "schedule:" + queue + ":";
    }
}

package dev.windlass.cron;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Says what a zone's next clock changes do to a pattern. */
record ClockChanges(WallClockPattern pattern, ZoneId zone) {
    String describe(Instant from) {
        ZoneRules rules = zone.getRules();
        List<ZoneOffsetTransition> changes = Stream.iterate(
                        rules.nextTransition(Evaluator.clamp(from)),
                        Objects::nonNull,
                        change -> rules.nextTransition(change.getInstant()))
                .limit(2)
                .toList();
        if (changes.isEmpty()) {
            return zone + " has no clock changes ahead, so none affects this schedule.";
        }
        if (changes.stream().allMatch(change -> runsCaughtBy(change).isEmpty())) {
            List<String> dates = changes.stream()
                    .map(change -> date(change.getDateTimeBefore()))
                    .toList();
            return "Clocks in " + zone + " next change on " + Words.list(dates)
                    + ", which does not affect this schedule.";
        }
        return changes.stream().map(this::sentence).collect(Collectors.joining(" "));
    }

    private String sentence(ZoneOffsetTransition change) {
        LocalDateTime before = change.getDateTimeBefore();
        LocalDateTime after = change.getDateTimeAfter();
        String otherDay = after.toLocalDate().equals(before.toLocalDate()) ? "" : " on " + date(after);
        return "On " + date(before) + " clocks go " + (change.isGap() ? "forward" : "back") + " from "
                + before.toLocalTime() + " to " + after.toLocalTime() + otherDay + ": " + effect(change) + ".";
    }

    private String effect(ZoneOffsetTransition change) {
        List<LocalDateTime> runs = runsCaughtBy(change);
        if (runs.isEmpty()) {
            return "this schedule is not affected";
        }
        boolean one = runs.size() == 1;
        String subject = one
                ? "the " + runs.get(0).toLocalTime() + " run"
                : "the " + runs.size() + " runs from " + runs.get(0).toLocalTime() + " to "
                        + runs.get(runs.size() - 1).toLocalTime();
        if (change.isOverlap()) {
            return subject
                    + (one ? " happens" : " each happen")
                    + (pattern.fixedTime() ? " once, before the change" : " twice, before and after the change");
        }
        if (!pattern.fixedTime()) {
            return subject + (one ? " is" : " are") + " left out, as the clock skips that time";
        }
        LocalDateTime jump = change.getDateTimeAfter();
        if (pattern.atOrAfter(jump).equals(jump)) {
            return subject + " and the " + jump.toLocalTime() + " run become one, at " + jump.toLocalTime();
        }
        return subject + (one ? " moves to " : " become one, at ") + jump.toLocalTime();
    }

    /** The matching times among those that the change skips or repeats. */
    private List<LocalDateTime> runsCaughtBy(ZoneOffsetTransition change) {
        LocalDateTime start = change.isGap() ? change.getDateTimeBefore() : change.getDateTimeAfter();
        LocalDateTime end = start.plus(change.getDuration().abs());
        return Stream.iterate(pattern.atOrAfter(start), end::isAfter, run -> pattern.atOrAfter(run.plusSeconds(1)))
                .toList();
    }

    private static String date(LocalDateTime time) {
        return time.getDayOfMonth() + " " + Words.name(time.getMonth()) + " " + time.getYear();
    }
}

package dev.windlass.internal.client.schedule;

import dev.windlass.internal.json.Durations;
import dev.windlass.internal.store.schedule.ScheduleState;
import dev.windlass.internal.store.schedule.StoredSchedule;
import dev.windlass.schedule.Trouble;
import dev.windlass.schedule.Trouble.Kind;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Derives a schedule's problems from its stored state. */
final class ScheduleProblems {
    private ScheduleProblems() {}

    static List<Trouble> listTroubles(StoredSchedule stored) {
        ScheduleState state = stored.state();
        if (state.paused() || state.sealed()) {
            return List.of();
        }
        List<Trouble> troubles = new ArrayList<>();
        Instant dueAt = Instant.ofEpochMilli(state.dueAt());
        if (state.error() instanceof ScheduleState.EvaluationError(Instant since, String message)) {
            troubles.add(createTrouble(stored, Kind.BROKEN, since, "It cannot be evaluated: " + message + "."));
        } else if (!dueAt.plus(Trouble.OVERDUE_AFTER).isAfter(stored.readAt()) && !stored.isAwaitingRun()) {
            troubles.add(createTrouble(stored, Kind.OVERDUE, dueAt, "Its tick of " + dueAt + " has not fired."));
        }
        if (state.missedTicks() instanceof ScheduleState.MissedTicks(Instant since, Instant first, Instant last)) {
            String problem = first.equals(last)
                    ? "Its tick of " + last + " was missed."
                    : "Ticks were missed, the first of " + first + " and the last of " + last + ".";
            troubles.add(createTrouble(stored, Kind.MISSED, since, problem));
        }
        if (state.skippedTicks() instanceof ScheduleState.SkippedTicks(Instant since, long count)) {
            troubles.add(createTrouble(stored, Kind.SKIPPED, since, "Its last " + count + " ticks were skipped."));
        }
        ScheduleState.SuccessDeadline deadline = state.successDeadline();
        if (deadline != null && !deadline.expiresAt().isAfter(stored.readAt())) {
            String problem = "Its tick of " + deadline.tickTime() + " had no success within "
                    + Durations.format(deadline.timeout()) + ".";
            troubles.add(createTrouble(stored, Kind.NO_SUCCESS, deadline.expiresAt(), problem));
        }
        return troubles;
    }

    private static Trouble createTrouble(StoredSchedule stored, Kind kind, Instant since, String problem) {
        String fix = switch (kind) {
            case BROKEN -> "Set the schedule again, or delete it.";
            case MISSED -> "If a missed run is needed, backfill it. The next success clears this.";
            case SKIPPED -> "Check that its queue has a worker and capacity, and that no run is stuck or too slow.";
            case OVERDUE -> "Start a scheduler, or read the log of the one that is running.";
            case NO_SUCCESS -> "Look at its latest runs, fix the cause, and trigger it.";
        };
        return new Trouble(stored.id(), stored.queue(), kind, since, problem, fix);
    }
}

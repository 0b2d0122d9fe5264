package dev.windlass.scheduler.internal.tick;

import dev.windlass.spi.scheduler.TickSequence;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;

/** One queue's pending steps, at most one for each schedule, in order of due time. */
final class DueStepQueue {
    // Together these keep a call within a few milliseconds of Redis's time.
    private static final int MAX_CALL_COST = 200;
    private static final long MAX_CALL_BYTES = 1 << 20;

    private final TreeSet<PendingStep> stepsByDueTime = new TreeSet<>(PendingStep.BY_DUE_TIME);
    private final Map<String, PendingStep> stepByScheduleId = new HashMap<>();
    private long retainedBytes;

    /** Replaces the schedule's current step, unless that is equivalent. Returns whether {@code step} was added. */
    boolean put(PendingStep step) {
        PendingStep current = stepByScheduleId.get(step.scheduleId());
        if (current != null) {
            if (current.isEquivalentTo(step)) {
                return false;
            }
            remove(current);
        }
        stepByScheduleId.put(step.scheduleId(), step);
        stepsByDueTime.add(step);
        retainedBytes += step.estimateRetainedBytes();
        return true;
    }

    /** Removes and prepares as many of the due steps as fit in one call. */
    List<PendingStep> takeDueSteps(long now, long downtimeEndedAt) {
        List<PendingStep> steps = new ArrayList<>();
        long cost = 0;
        long requestBytes = 0;
        while (getFirstDueAt() <= now && cost < MAX_CALL_COST && requestBytes < MAX_CALL_BYTES) {
            PendingStep step = stepsByDueTime.first();
            remove(step);
            step.prepare(now, downtimeEndedAt);
            cost += step.estimateCost();
            requestBytes += step.countRequestBytes();
            steps.add(step);
        }
        return steps;
    }

    long getFirstDueAt() {
        return stepsByDueTime.isEmpty()
                ? TickSequence.NEVER
                : stepsByDueTime.first().dueAt();
    }

    long getRetainedBytes() {
        return retainedBytes;
    }

    void clear() {
        stepsByDueTime.clear();
        stepByScheduleId.clear();
        retainedBytes = 0;
    }

    private void remove(PendingStep step) {
        stepByScheduleId.remove(step.scheduleId());
        stepsByDueTime.remove(step);
        retainedBytes -= step.estimateRetainedBytes();
    }
}

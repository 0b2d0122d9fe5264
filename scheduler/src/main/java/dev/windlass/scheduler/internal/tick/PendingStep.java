package dev.windlass.scheduler.internal.tick;

import dev.windlass.internal.text.Strings;
import dev.windlass.schedule.Missed;
import dev.windlass.schedule.Schedule;
import dev.windlass.spi.scheduler.DueSchedule;
import dev.windlass.spi.scheduler.TickStep;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The leader's next step for one schedule. It can be prepared before it is due, and applies only if it is still current. */
final class PendingStep {
    static final Comparator<PendingStep> BY_DUE_TIME =
            Comparator.comparingLong(PendingStep::dueAt).thenComparing(PendingStep::scheduleId);

    private static final Logger LOG = LoggerFactory.getLogger(PendingStep.class);
    private static final int OVERHEAD_BYTES = 2048;
    private static final int MISSED_TICKS_PER_RUN_COST = 5;

    private final DueSchedule stored;
    private final long cursor;
    private final long dueAt;
    private @Nullable TickStep prepared;

    PendingStep(DueSchedule stored) {
        this(stored, stored.cursor(), stored.dueAt());
    }

    private PendingStep(DueSchedule stored, long cursor, long dueAt) {
        this.stored = stored;
        this.cursor = cursor;
        this.dueAt = dueAt;
    }

    String scheduleId() {
        return stored.id();
    }

    long dueAt() {
        return dueAt;
    }

    boolean isEquivalentTo(PendingStep other) {
        return stored.revision() == other.stored.revision() && cursor == other.cursor && dueAt == other.dueAt;
    }

    long estimateRetainedBytes() {
        return OVERHEAD_BYTES + 2L * stored.payloadBytes();
    }

    /** The payload bytes of the prepared step. */
    long countRequestBytes() {
        return prepared instanceof TickStep.Advance step ? (long) step.runs().size() * stored.payloadBytes() : 0;
    }

    /** The prepared step's cost to Redis, in runs. */
    int estimateCost() {
        return prepared instanceof TickStep.Advance step
                ? Math.max(1, step.runs().size() + step.plan().missedTimes().size() / MISSED_TICKS_PER_RUN_COST)
                : 1;
    }

    /** Plans and encodes the step on the first call. If the schedule cannot be evaluated, the step records the error. */
    TickStep prepare(long now, long downtimeEndedAt) {
        if (prepared == null) {
            try {
                prepared = planStep(Math.max(now, dueAt), downtimeEndedAt);
            } catch (RuntimeException e) {
                String error = DueSchedule.describeError(e);
                if (!error.equals(stored.error())) {
                    LOG.warn("Schedule {} cannot be evaluated: {}", scheduleId(), Strings.printable(error));
                }
                prepared = new TickStep.Fail(scheduleId(), stored.revision(), error);
            }
        }
        return prepared;
    }

    /** The step after this one has been applied, if that is known without reading the schedule again. */
    Optional<PendingStep> findNextStep(long nextDueAt) {
        return prepared instanceof TickStep.Advance step && step.plan().dueAt() == nextDueAt && !stored.isFixedDelay()
                ? Optional.of(new PendingStep(stored, step.plan().cursor(), nextDueAt))
                : Optional.empty();
    }

    private TickStep planStep(long now, long downtimeEndedAt) {
        Schedule schedule = stored.parseSchedule();
        TickPlanner planner = new TickPlanner(
                stored.createTickSequence(schedule),
                schedule.missed(),
                schedule.startWithin(),
                stored.maxRunsPerCall());
        TickStep.Plan plan = stored.isAwaitingRun()
                ? new TickStep.Plan(null, List.of(), List.of(), cursor, dueAt)
                : planner.planTicks(cursor, now, downtimeEndedAt);
        List<TickStep.Run> runs = plan.runTimes().stream()
                .map(time -> stored.createRun(
                        schedule, time, now, time < downtimeEndedAt && schedule.missed() == Missed.ALL))
                .toList();
        return new TickStep.Advance(scheduleId(), stored.revision(), cursor, plan, runs);
    }
}

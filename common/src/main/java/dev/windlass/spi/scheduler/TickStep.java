package dev.windlass.spi.scheduler;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A change to one schedule, which applies only if the schedule still has the {@code revision} that it was planned from. */
public sealed interface TickStep {
    String scheduleId();

    long revision();

    /** Moves the cursor from {@code fromCursor} to the plan's, and enqueues one run for each of the plan's run times. */
    record Advance(String scheduleId, long revision, long fromCursor, Plan plan, List<Run> runs) implements TickStep {}

    /** Records that the schedule cannot be evaluated. */
    record Fail(String scheduleId, long revision, String error) implements TickStep {}

    /**
     * What happens to a range of ticks.
     *
     * @param firstMissedTime the earliest tick that will not run, if any
     * @param missedTimes the latest of the ticks that will not run, as many as the history keeps, oldest first
     * @param runTimes the ticks to run, which are all later than {@code missedTimes}
     * @param cursor the last tick of the range, or the previous cursor if the range is empty
     * @param dueAt the first tick after {@code cursor}
     */
    record Plan(@Nullable Long firstMissedTime, List<Long> missedTimes, List<Long> runTimes, long cursor, long dueAt) {}

    /**
     * An encoded job.
     *
     * @param catchUp whether it runs one at a time with the schedule's other catch-up runs, whatever the overlap policy
     */
    @SuppressWarnings("ArrayRecordComponent")
    record Run(long tickTime, String jobId, byte[] record, boolean catchUp) {}
}

package dev.windlass.spi.scheduler;

import dev.windlass.error.WindlassException;
import dev.windlass.internal.text.Strings;
import dev.windlass.schedule.Schedule;
import org.jspecify.annotations.Nullable;

/** A stored schedule, as the leader needs it to plan ticks. */
public interface DueSchedule {
    /** Shortens an exception from {@link #parseSchedule} or a tick sequence to a reason that can be stored and shown. */
    static String describeError(RuntimeException error) {
        return Strings.shorten(String.valueOf(error instanceof WindlassException ? error.getMessage() : error), 300);
    }

    String id();

    /** Changes with every edit. It is 0 if the stored state is missing or corrupt. */
    long revision();

    /** Every tick up to this time has been handled. */
    long cursor();

    long dueAt();

    /** The stored reason why it cannot be evaluated. */
    @Nullable
    String error();

    /** Whether it is an {@code after} schedule. */
    boolean isFixedDelay();

    /** Whether it is an {@code after} schedule with an unfinished run, and so has no next tick yet. */
    boolean isAwaitingRun();

    int payloadBytes();

    /** How many runs one Redis call may carry, given the payload's size. */
    int maxRunsPerCall();

    /** Parses the stored definition, and throws if it cannot be evaluated. */
    Schedule parseSchedule();

    TickSequence createTickSequence(Schedule schedule);

    /** Encodes the job for a tick. Its id is the same whichever scheduler fires the tick. */
    TickStep.Run createRun(Schedule schedule, long tickTime, long createdAt, boolean catchUp);
}

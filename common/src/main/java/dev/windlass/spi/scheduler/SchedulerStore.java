package dev.windlass.spi.scheduler;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.ObjLongConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What the scheduler module needs from Redis. Times are Redis's, in epoch milliseconds. Futures complete, and listeners are
 * called, on the I/O thread, so they must not block.
 */
public interface SchedulerStore {
    /** A notification that names a queue and a time. It is only a hint, and may be lost. */
    enum Topic {
        /** One of the queue's schedules is due at the time. */
        TICK_DUE,
        /** The queue needs maintenance at the time. */
        MAINTENANCE_DUE,
        /** A run of a schedule that has a ping cursor succeeded. The time is 0. */
        RUN_SUCCEEDED
    }

    /** Closing it stops the notifications. */
    interface Subscription extends AutoCloseable {
        @Override
        void close();
    }

    /**
     * Schedules in order of due time.
     *
     * @param nextDueAt when the first schedule after this page is due, or {@link TickSequence#NEVER}
     */
    record DuePage(List<DueSchedule> schedules, long nextDueAt) {}

    /**
     * The result of one step.
     *
     * @param applied false if the schedule's revision or cursor was not the one that the step was planned from
     * @param dueAt when the schedule is next due, or {@link TickSequence#NEVER}
     */
    record StepResult(boolean applied, long dueAt) {}

    /** The results of the first steps of a call, and their tick counts. The remaining steps must be sent again. */
    record FireResult(List<StepResult> steps, long firedCount, long skippedCount, long missedCount) {}

    String namespace();

    /** The current time, estimated from the latest response. It makes no call. */
    long nowMillis();

    /** The time at a reading of {@link System#nanoTime}. */
    long getMillisAt(long nanoTime);

    /** Calls {@code onSubscribed} after each connection, because notifications may have been lost before it. */
    Subscription subscribe(Topic topic, ObjLongConsumer<String> onQueueAndTime, Runnable onSubscribed);

    /** Calls {@code listener} when a leader releases its lock, and after each connection. */
    Subscription subscribeToLeaderRelease(Runnable listener);

    LeaderLock createLeaderLock(String schedulerId);

    /** A lock for one alert channel. {@code channelDigest} is the same in every scheduler. */
    ChannelLock createChannelLock(String channelDigest);

    /**
     * Reads the first page of the schedules that are due from {@code from} to {@code to}.
     *
     * @param afterId the last id of the previous page, if that schedule was due at {@code from}
     */
    CompletableFuture<DuePage> readDueSchedules(String queue, long from, @Nullable String afterId, long to);

    CompletableFuture<FireResult> fireTicks(String queue, List<TickStep> steps);

    /** Completes the schedule's pending change, if it has one. */
    void completePendingChange(String scheduleId);

    /**
     * Lets the queue's schedules run again once the runs from before their last edit have ended.
     *
     * @param hasWorker whether a queue has a live worker
     * @return whether the queue must be checked again
     */
    boolean releaseOverlapBarriers(String queue, Predicate<String> hasWorker);

    /** Runs one batch of maintenance, and returns when the next is due: 0 for now, or {@link TickSequence#NEVER}. */
    CompletableFuture<Long> maintainQueue(String queue);

    /** Groups the ids of the schedules that exist by queue. */
    Map<String, List<String>> groupIdsByQueue(List<String> scheduleIds);

    /**
     * Marks the successes in {@code pinged} as reported, and returns the cursors of those schedules that the queue has.
     *
     * @param since a schedule that has no cursor yet needs a ping only if it succeeded at or after this time
     */
    CompletableFuture<List<PingCursor>> updatePingCursors(
            String queue, List<String> scheduleIds, Collection<PingCursor> pinged, long since);
}

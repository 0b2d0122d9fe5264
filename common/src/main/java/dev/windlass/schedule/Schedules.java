package dev.windlass.schedule;

import dev.windlass.error.ConflictException;
import dev.windlass.error.InvalidInputException;
import dev.windlass.error.NotFoundException;
import dev.windlass.error.PartialBatchException;
import dev.windlass.job.Enqueued;
import dev.windlass.job.Page;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads and changes schedules. They are stored in Redis, and a {@code Scheduler} fires them. */
public interface Schedules {
    /** The most ticks that one backfill runs. */
    int MAX_BACKFILL = 10_000;

    /** How many ticks a schedule's history keeps. */
    int TICKS_KEPT = 100;

    /** A page of schedules, by id. The cursor is null for the first page. A page of large payloads may be short. */
    Page<ScheduleInfo> list(int limit, @Nullable String cursor);

    /** Every schedule, by id, read a page at a time. */
    Stream<ScheduleInfo> stream();

    /** One schedule, or a {@link NotFoundException}. */
    ScheduleInfo get(String id);

    /** Creates or replaces a schedule. That fires no tick that was not due, and a paused schedule stays paused. */
    ScheduleInfo set(Schedule schedule);

    /**
     * Replaces a schedule, if its {@link ScheduleInfo#version()} is still {@code expectedVersion}.
     *
     * @throws ConflictException if the schedule has changed or has been deleted
     */
    ScheduleInfo set(Schedule schedule, String expectedVersion);

    /** Creates a schedule, or throws a {@link ConflictException} if its id exists. */
    ScheduleInfo create(Schedule schedule);

    /**
     * Declares a schedule at start-up. A field takes effect only where it differs from the last declaration, so a restart
     * does not undo an operator's edit, pause or deletion. Until the client is closed, it stores the schedule again if
     * Redis loses its data.
     *
     * @return whether that changed anything
     */
    boolean declare(Schedule schedule, @Nullable String owner);

    /**
     * Deletes a schedule that was declared, so that a later declaration creates it again. It does nothing to any other.
     *
     * @return whether a schedule was deleted
     */
    boolean undeclare(String id);

    /** Replaces a schedule as {@link #set(Schedule)} does, records it as the last declaration, and returns whether it changed. */
    boolean apply(Schedule schedule, @Nullable String owner);

    /** What {@link #apply} would return. It changes nothing. */
    boolean wouldChange(Schedule schedule, @Nullable String owner);

    /** Stops a schedule's ticks. Its existing runs continue. */
    ScheduleInfo pause(String id);

    /** Continues from the next tick. Ticks during the pause do not run, and are not missed. */
    ScheduleInfo resume(String id);

    /** Enqueues a run now, even if the schedule is paused. The run is never skipped: it waits for an unfinished run. */
    default Enqueued trigger(String id) {
        return trigger(id, null);
    }

    /** As {@link #trigger(String)}. Within the queue's {@code idempotencyWindow}, a retry with the key returns the first run. */
    Enqueued trigger(String id, @Nullable String idempotencyKey);

    /**
     * Enqueues a run for each tick from {@code from} to {@code to}, both inclusive, whether or not it has had one. Future ticks
     * are left out. The runs are enqueued oldest first, and {@code startWithin} does not apply to them.
     *
     * @throws InvalidInputException if the range has more than {@link #MAX_BACKFILL} ticks
     * @throws PartialBatchException if Redis failed, or the queue filled up, after some runs were stored
     */
    default List<Enqueued> backfill(String id, Instant from, Instant to) {
        return backfill(id, from, to, null);
    }

    /**
     * As {@link #backfill(String, Instant, Instant)}. Within the queue's {@code idempotencyWindow}, a retry with the key adds
     * only the runs that are missing.
     */
    List<Enqueued> backfill(String id, Instant from, Instant to, @Nullable String idempotencyKey);

    /** What a backfill of the range would enqueue now. It changes nothing, and rejects what the backfill would. */
    BackfillPreview previewBackfill(String id, Instant from, Instant to);

    /** Deletes a schedule and its history. Its existing runs continue. */
    void delete(String id);

    /**
     * Deletes a schedule, if its {@link ScheduleInfo#version()} is still {@code expectedVersion}.
     *
     * @throws ConflictException if the schedule has changed or has been deleted
     */
    void delete(String id, String expectedVersion);

    /** A page of the latest {@link #TICKS_KEPT} ticks, newest first. The cursor is null for the first page. */
    Page<Tick> runs(String id, int limit, @Nullable String cursor);

    /** The current problems of schedules. It costs one call, and reads at most 500 schedules, for each queue that has any. */
    List<Trouble> troubles();

    /** As {@link #troubles()}, for the schedules of one queue, in one call. */
    List<Trouble> troubles(String queue);

    /** The queues that have schedules, by name. */
    List<String> queues();

    /** Whether any scheduler is alive. */
    SchedulerInfo scheduler();
}

package dev.windlass.queue;

import dev.windlass.error.ConflictException;
import dev.windlass.error.NotFoundException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads and changes queues. A queue is created by its first job, its first settings or its first worker. */
public interface Queues {
    /** The name of every queue, sorted. */
    List<String> names();

    /** Every queue, by name. */
    List<QueueInfo> list();

    /** One queue, or a {@link NotFoundException}. */
    QueueInfo get(String queue);

    /** The schedules and subscriptions that enqueue jobs on the queue. */
    QueueSources listSources(String queue);

    /** Changes the named settings immediately for all workers, and creates the queue if it does not exist. */
    QueueInfo update(String queue, QueueSettings settings);

    /**
     * Declares settings at start-up. Each takes effect only if it differs from the last declaration, so that a restart does
     * not undo an operator's change or recreate a deleted queue.
     *
     * @return the names of the settings that changed
     */
    List<String> declare(String queue, QueueSettings settings, @Nullable String owner);

    /** As {@link #declare}, but every named setting takes effect. */
    List<String> apply(String queue, QueueSettings settings, @Nullable String owner);

    /** Stops new attempts from starting. Running attempts finish, and enqueueing continues. */
    QueueInfo pause(String queue);

    /** Ends the queue's pause, and closes its circuit. */
    QueueInfo resume(String queue);

    /**
     * Deletes the scheduled, waiting and retrying jobs that were enqueued before this call. Running and dead jobs, the
     * history, settings and idempotency keys stay.
     *
     * @return the number of jobs deleted
     */
    long purge(String queue);

    /**
     * As {@link #purge}, for a user who has confirmed {@link QueueInfo.Counts#pending()}.
     *
     * @throws ConflictException if the queue now has more such jobs than {@code confirmedJobCount}, or has some and its
     *     {@link QueueInfo.Totals#enqueued()} is no longer {@code confirmedEnqueuedTotal}
     */
    long purgeConfirmed(String queue, long confirmedJobCount, long confirmedEnqueuedTotal);

    /**
     * Deletes a queue with its history, its idempotency keys and operators' changes to its settings. Declared settings apply
     * again if the queue is used again.
     *
     * @param force whether to delete a queue that has unfinished or dead jobs, or {@link #listSources sources}; without
     *     it, those are a {@link ConflictException}
     */
    void delete(String queue, boolean force);

    /**
     * A forced {@link #delete}, for a user who has confirmed {@link QueueInfo.Counts#total()}.
     *
     * @throws ConflictException if the queue now has more such jobs than {@code confirmedJobCount}, or has some and its
     *     {@link QueueInfo.Totals#enqueued()} is no longer {@code confirmedEnqueuedTotal}
     */
    void deleteConfirmed(String queue, long confirmedJobCount, long confirmedEnqueuedTotal);

    /**
     * Runs one batch of the maintenance that workers and the scheduler run: due jobs, expiry, lost workers and retention.
     *
     * @return whether more maintenance is due now
     */
    boolean runMaintenance(String queue);
}

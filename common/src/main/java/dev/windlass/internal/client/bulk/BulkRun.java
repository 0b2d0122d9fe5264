package dev.windlass.internal.client.bulk;

import dev.windlass.error.StorageException;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.store.bulk.BulkCounts;
import dev.windlass.internal.store.bulk.BulkJobUpdater;
import dev.windlass.internal.store.bulk.BulkRecord;
import dev.windlass.internal.store.bulk.BulkStore;
import dev.windlass.internal.store.bulk.SelectionChunk;
import dev.windlass.internal.store.namespace.QueueRegistry;
import dev.windlass.internal.util.Futures;
import dev.windlass.internal.util.Ids;
import dev.windlass.internal.util.Timers;
import dev.windlass.queue.Rate;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One process's execution of a started bulk change, under a lease. */
final class BulkRun {
    /** How often a run that waits between paced steps checks for a stop and renews its lease. */
    static final Duration POLL_INTERVAL = Duration.ofMillis(100);

    private static final long TARGET_STEP_MILLIS = 50;

    private final ScriptExecutor redis;
    private final BulkStore store;
    private final String id;
    private final String leaseToken = Ids.next();

    BulkRun(ScriptExecutor redis, String id) {
        this.redis = redis;
        this.store = new BulkStore(redis);
        this.id = id;
    }

    /** Confirms the change and acquires its lease in one write, so that no executor takes it in between. */
    BulkRecord confirm(String actor, @Nullable Rate rate) {
        return store.update(
                id, (record, now) -> record.confirm(actor, rate, now).acquireLease(leaseToken, now));
    }

    /**
     * Executes steps until the change finishes, another process holds the lease, or {@code proceed} returns false.
     *
     * @param proceed is called after each step and each poll interval
     * @throws StorageException if Redis is unavailable; the change is resumed when the lease expires
     */
    BulkRecord execute(Predicate<BulkRecord> proceed) {
        BulkRecord record = acquireLease();
        if (!isOwned(record)) {
            return record;
        }
        // Updating the jobs of a deleted queue would create its keys again.
        Set<String> existingQueues = Set.copyOf(new QueueRegistry(redis).names());
        long nextStepNanos = computeNextStepNanos(
                record, store.nowMillis() - record.position().lastStepAt());
        do {
            long waitNanos = nextStepNanos - System.nanoTime();
            sleep(Math.min(waitNanos, POLL_INTERVAL.toNanos()));
            record = acquireLease();
            if (!isOwned(record)) {
                return record;
            }
            if (waitNanos <= POLL_INTERVAL.toNanos()) {
                long stepStartNanos = System.nanoTime();
                record = executeStep(record, existingQueues);
                nextStepNanos = stepStartNanos + computeStepIntervalNanos(record);
            }
        } while (proceed.test(record) && isOwned(record));
        return record;
    }

    void releaseLease() {
        store.update(id, (record, now) -> record.releaseLease(leaseToken, now));
    }

    private BulkRecord acquireLease() {
        return store.update(id, (record, now) -> record.acquireLease(leaseToken, now));
    }

    private boolean isOwned(BulkRecord record) {
        return record.isActive() && record.isLeasedBy(leaseToken);
    }

    private BulkRecord executeStep(BulkRecord record, Set<String> existingQueues) {
        int chunkIndex = record.position().chunkIndex();
        SelectionChunk chunk = store.readChunk(id, chunkIndex).orElse(null);
        if (chunk == null) {
            return fail("chunk " + chunkIndex + " of the selection is missing from Redis; select the jobs again");
        }
        SelectionChunk step = chunk.slice(record.position().offset(), computeStepSize(record.rate()));
        BulkCounts counts;
        try {
            counts = existingQueues.contains(step.queue())
                    ? new BulkJobUpdater(redis).apply(record.selection(), step)
                    : new BulkCounts(
                            0, 0, step.entries().size(), List.of("queue \"" + step.queue() + "\" was deleted"));
        } catch (StorageException e) {
            if (!e.permanent()) {
                throw e;
            }
            return fail(String.valueOf(e.getMessage()));
        }
        // A failover that loses a write can move the stored position back, and the step is then executed again.
        return store.update(
                id,
                (current, now) -> current.position().equals(record.position())
                        ? current.completeStep(
                                leaseToken, counts, chunk.entries().size(), now)
                        : current);
    }

    private BulkRecord fail(String error) {
        return store.update(id, (record, now) -> record.fail(error, now));
    }

    /** A paced change goes in small steps, about twenty a second. */
    private static int computeStepSize(@Nullable Rate rate) {
        return rate == null
                ? ScriptExecutor.BATCH
                : Math.clamp(
                        TARGET_STEP_MILLIS * rate.count() / rate.per().toMillis(),
                        1,
                        Math.min(rate.count(), ScriptExecutor.BATCH));
    }

    /** The share of the rate that the latest step used. It is never shortened, so a stall is not followed by a burst. */
    private static long computeStepIntervalNanos(BulkRecord record) {
        Rate rate = record.rate();
        return rate == null
                ? 0
                : (long) ((double) rate.per().toNanos() * record.position().lastStepSize() / rate.count());
    }

    /** A resumed change keeps the interval after the step that the previous lease holder made. */
    private static long computeNextStepNanos(BulkRecord record, long millisSinceLastStep) {
        return System.nanoTime()
                + Math.max(0, computeStepIntervalNanos(record) - TimeUnit.MILLISECONDS.toNanos(millisSinceLastStep));
    }

    /** Sleeps, and reports an interrupt as every blocking call of the client does. */
    static void sleep(long nanos) {
        if (nanos > 0) {
            Futures.join(Timers.orFalseAfter(nanos, new CompletableFuture<>()));
        }
    }
}

package dev.windlass.internal.store.bulk;

import dev.windlass.audit.Change;
import dev.windlass.job.BulkChange;
import dev.windlass.job.BulkChange.State;
import dev.windlass.job.JobAction;
import dev.windlass.queue.Rate;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A bulk change as stored, with its state transitions as pure functions. A transition that does not apply returns the
 * record unchanged. Times are epoch milliseconds by Redis's clock.
 *
 * @param updatedAt when the record was last saved by a transition
 */
public record BulkRecord(
        Selection selection,
        BulkCounts counts,
        Position position,
        @Nullable Start start,
        @Nullable Lease lease,
        @Nullable End end,
        long updatedAt) {
    public static final long LEASE_MILLIS = 10_000;

    /**
     * What was selected.
     *
     * @param stateRequired whether a job that has left the state in which it was selected is skipped
     */
    public record Selection(
            String id, JobAction action, String target, boolean stateRequired, String actor, long createdAt) {}

    /** The number of stored chunks, the next job to change, and the time and size of the latest step. */
    public record Position(int chunkCount, int chunkIndex, int offset, long lastStepAt, int lastStepSize) {}

    /** The confirmation. {@code rate} is in the form that {@link Rate#parse} reads. */
    public record Start(String actor, @Nullable String rate, long at) {}

    /** The exclusive right to execute the change. */
    public record Lease(String token, long expiresAt) {}

    /** The terminal state. */
    public record End(
            State state,
            long at,
            @Nullable String stoppedBy,
            @Nullable String error) {}

    public static BulkRecord create(Selection selection) {
        return new BulkRecord(
                selection, BulkCounts.ZERO, new Position(0, 0, 0, 0, 0), null, null, null, selection.createdAt());
    }

    public String id() {
        return selection.id();
    }

    public @Nullable Rate rate() {
        return start == null || start.rate() == null ? null : Rate.parse("rate", start.rate());
    }

    /** Sets the counts of a selection that is still being stored, and adds {@code newChunkCount} chunks to it. */
    public BulkRecord extendSelection(BulkCounts total, int newChunkCount, long now) {
        Position extended = new Position(position.chunkCount() + newChunkCount, 0, 0, 0, 0);
        return new BulkRecord(selection, total, extended, start, lease, end, now);
    }

    public BulkRecord confirm(String actor, @Nullable Rate rate, long now) {
        if (start != null || end != null) {
            return this;
        }
        Start confirmation = new Start(actor, Objects.toString(rate, null), now);
        return new BulkRecord(selection, counts, position, confirmation, null, endIfExhausted(position, now), now);
    }

    /** Acquires the lease if it is free or expired, or renews it for its holder once half of it has passed. */
    public BulkRecord acquireLease(String token, long now) {
        boolean renewalDue = lease != null && isLeasedBy(token) && lease.expiresAt() - now <= LEASE_MILLIS / 2;
        return isActive() && (renewalDue || isLeaseAvailable(now))
                ? withLease(new Lease(token, now + LEASE_MILLIS), now)
                : this;
    }

    public BulkRecord releaseLease(String token, long now) {
        return isLeasedBy(token) ? withLease(null, now) : this;
    }

    /** Records a step by the lease holder. A step that was in flight when the change was stopped is still counted. */
    public BulkRecord completeStep(String token, BulkCounts step, int chunkSize, long now) {
        if (!isLeasedBy(token)) {
            return this;
        }
        int stepSize = Math.toIntExact(step.changed() + step.skipped());
        int offset = (position.offset() + stepSize) % chunkSize;
        Position next = new Position(
                position.chunkCount(), position.chunkIndex() + (offset == 0 ? 1 : 0), offset, now, stepSize);
        return new BulkRecord(
                selection, counts.plus(step), next, start, lease, end != null ? end : endIfExhausted(next, now), now);
    }

    public BulkRecord stop(String actor, long now) {
        return withEnd(new End(State.STOPPED, now, actor, null));
    }

    public BulkRecord fail(String error, long now) {
        return withEnd(new End(State.FAILED, now, null, error));
    }

    /** Whether the change is started and not finished. */
    public boolean isActive() {
        return start != null && end == null;
    }

    public boolean isLeasedBy(String token) {
        return lease != null && lease.token().equals(token);
    }

    public boolean isLeaseAvailable(long now) {
        return lease == null || lease.expiresAt() <= now;
    }

    public State getState(long now) {
        if (end != null) {
            return end.state();
        }
        if (start == null) {
            return State.SELECTED;
        }
        return now < (lease != null ? lease.expiresAt() : updatedAt + LEASE_MILLIS) ? State.RUNNING : State.INTERRUPTED;
    }

    public BulkChange toBulkChange(List<String> queues, long now) {
        return new BulkChange(
                id(),
                selection.action(),
                getState(now),
                selection.target(),
                queues,
                start == null ? selection.actor() : start.actor(),
                counts.matched(),
                counts.changed(),
                counts.skipped(),
                counts.skipReasons(),
                rate(),
                Instant.ofEpochMilli(selection.createdAt()),
                start == null ? null : Instant.ofEpochMilli(start.at()),
                end == null ? null : Instant.ofEpochMilli(end.at()),
                end == null ? null : end.stoppedBy(),
                end == null ? null : end.error());
    }

    /** The change's one audit entry, or null if it has not been started or has no jobs. */
    @Nullable
    Change toAuditEntry() {
        if (start == null || position.chunkCount() == 0) {
            return null;
        }
        String partial = counts.changed() + " of " + counts.matched() + " jobs";
        String detail = end == null
                ? partial + ", unfinished"
                : switch (end.state()) {
                    case STOPPED -> partial + ", stopped by " + end.stoppedBy();
                    case FAILED -> partial + ", failed";
                    default -> counts.changed() + " jobs";
                };
        JobAction action = selection.action() == JobAction.DELETE_DEAD ? JobAction.DELETE : selection.action();
        return new Change(
                Instant.ofEpochMilli(start.at()), start.actor(), "jobs." + action, selection.target(), detail);
    }

    private static @Nullable End endIfExhausted(Position position, long now) {
        return position.chunkIndex() == position.chunkCount() ? new End(State.COMPLETED, now, null, null) : null;
    }

    private BulkRecord withLease(@Nullable Lease newLease, long now) {
        return new BulkRecord(selection, counts, position, start, newLease, end, now);
    }

    private BulkRecord withEnd(End newEnd) {
        return end != null ? this : new BulkRecord(selection, counts, position, start, lease, newEnd, newEnd.at());
    }
}

package dev.windlass.error;

import java.util.List;

/**
 * A batch, or an event's fan-out, that failed part-way. The jobs with {@link #acceptedIds()} are stored, and in a
 * batch for one queue they are its first ones. The reason says what stopped the rest.
 */
public final class PartialBatchException extends WindlassException {
    private final List<String> acceptedIds;
    private final List<String> remainingQueues;
    private final WindlassException reason;

    public PartialBatchException(List<String> acceptedIds, int total, WindlassException reason) {
        this(acceptedIds, total, List.of(), reason);
    }

    /** A partial fan-out of an event. */
    public PartialBatchException(List<String> acceptedIds, List<String> remainingQueues, WindlassException reason) {
        this(acceptedIds, acceptedIds.size() + remainingQueues.size(), remainingQueues, reason);
    }

    private PartialBatchException(
            List<String> acceptedIds, int total, List<String> remainingQueues, WindlassException reason) {
        super(acceptedIds.size() + " of " + total + " jobs were accepted, and then: " + reason.getMessage(), reason);
        this.acceptedIds = List.copyOf(acceptedIds);
        this.remainingQueues = List.copyOf(remainingQueues);
        this.reason = reason;
    }

    /** For an event, the subscribed queues that did not confirm their job. Empty for a batch. */
    public List<String> remainingQueues() {
        return remainingQueues;
    }

    public List<String> acceptedIds() {
        return acceptedIds;
    }

    public WindlassException reason() {
        return reason;
    }
}

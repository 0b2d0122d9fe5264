package dev.windlass.worker.handler;

import dev.windlass.workflow.ChildCounts;

/**
 * A joined child is dead or cancelled. If the handler does not catch this exception, the job is dead with reason
 * {@code child-failed} once its other children have ended.
 */
public final class ChildFailedException extends RuntimeException {
    private final String name;
    private final ChildCounts counts;

    public ChildFailedException(String name, ChildCounts counts, String message) {
        super(message);
        this.name = name;
        this.counts = counts;
    }

    /** The name of the child or the batch. */
    public String name() {
        return name;
    }

    public ChildCounts counts() {
        return counts;
    }
}

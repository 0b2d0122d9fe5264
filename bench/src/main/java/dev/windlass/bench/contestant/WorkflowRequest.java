package dev.windlass.bench.contestant;

/**
 * A request of the {@code workflows} suite. The response's value is the seconds that the timed part took.
 *
 * @param count the number of children, or of chains
 */
public record WorkflowRequest(Operation operation, int count) {
    /** The timed part ends when every parent has finished. */
    public enum Operation {
        /** Starts a worker for children that are already waiting. */
        RUN_CHILDREN,
        CREATE_AND_RUN_CHILDREN,
        /** Enqueues chains of four jobs, 64 at a time, while a worker runs them. */
        RUN_DECLARED_CHAINS,
        /** As {@link #RUN_DECLARED_CHAINS}, with a handler that spawns and joins three children in sequence. */
        RUN_CODED_CHAINS
    }
}

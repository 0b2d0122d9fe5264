package dev.windlass.flow;

import dev.windlass.error.ConflictException;
import dev.windlass.error.NotFoundException;
import dev.windlass.job.Job;
import dev.windlass.job.Jobs;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads flows, and fills their open batches. A flow is started by enqueueing it; {@link Jobs} awaits, signals and cancels
 * it. Every method throws {@link NotFoundException} if there is no such flow or node.
 */
public interface Flows {
    FlowInfo get(String id);

    /** The flow as it was enqueued, with its payloads as JSON. */
    Flow getDefinition(String id);

    /**
     * Adds jobs to an open batch, and returns their ids. Jobs that are added before the node has started are enqueued when it starts.
     *
     * @throws ConflictException if the batch is closed, or the flow has ended
     */
    default List<String> addJobs(String id, String nodeName, Collection<? extends Job> jobs) {
        return addJobs(id, nodeName, jobs, null);
    }

    /** As {@link #addJobs(String, String, Collection)}. A repeated call with the same key adds nothing. */
    List<String> addJobs(String id, String nodeName, Collection<? extends Job> jobs, @Nullable String idempotencyKey);

    /** Closes an open batch, which then ends with its last job. Closing it again does nothing. */
    void closeBatch(String id, String nodeName);
}

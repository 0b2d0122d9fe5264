package dev.windlass.api.auth;

import static java.util.Objects.requireNonNull;

import dev.windlass.Windlass;
import dev.windlass.api.problem.Problem;
import dev.windlass.flow.Flow;
import dev.windlass.flow.FlowInfo;
import dev.windlass.job.Enqueued;
import dev.windlass.job.NewJob;
import dev.windlass.job.OnDuplicate;
import dev.windlass.json.JsonText;
import dev.windlass.spi.worker.JobId;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The operations on flows. All flows share one queue, which no restricted permission includes, so a restricted permission
 * reaches a flow only if it includes every queue that the flow uses.
 */
public final class AuthorizedFlows {
    private final Windlass windlass;
    private final QueuePermission permission;

    AuthorizedFlows(Windlass windlass, QueuePermission permission) {
        this.windlass = windlass;
        this.permission = permission;
    }

    /** Enqueues a job whose payload is a flow. It does not block. */
    public CompletableFuture<Enqueued> startAsync(NewJob job) {
        if (!permission.isRestricted()) {
            return windlass.runtime().tryEnqueue(job);
        }
        listQueues(job.queue(), job.payload()).forEach(permission::checkQueue);
        if (job.options().onDuplicate() == OnDuplicate.REPLACE) {
            throw new Problem(
                    403,
                    "onDuplicate: replace could replace a flow of other queues, so it needs a token for all queues");
        }
        // A key can lead to an earlier flow of other queues. That check and a following wait both read Redis.
        return windlass.runtime()
                .tryEnqueue(job)
                .thenApplyAsync(
                        enqueued -> {
                            if (enqueued.duplicate() && enqueued.state() != null) {
                                checkJob(enqueued.id());
                            }
                            return enqueued;
                        },
                        Thread::startVirtualThread);
    }

    public FlowInfo get(String id) {
        return windlass.flows().get(checkJob(id));
    }

    /** Adds the jobs that {@code jobReader} returns for the batch's queue, and returns their ids. */
    public List<String> addJobs(
            String id, String nodeName, Function<String, List<NewJob>> jobReader, @Nullable String idempotencyKey) {
        String queue = requireNonNull(windlass.flows()
                .getDefinition(checkJob(id))
                .getOpenBatch(nodeName)
                .queue());
        return windlass.flows().addJobs(id, nodeName, jobReader.apply(queue), idempotencyKey);
    }

    public void closeBatch(String id, String nodeName) {
        windlass.flows().closeBatch(checkJob(id), nodeName);
    }

    /** As {@link QueuePermission#checkJob}, but checks a flow by the queues that it uses, which takes a Redis call. */
    String checkJob(String id) {
        if (!permission.isRestricted() || !JobId.parse(id).queue().equals(Flow.QUEUE)) {
            return permission.checkJob(id);
        }
        permission.checkResource(
                "this flow", listQueues(Flow.QUEUE, windlass.flows().getDefinition(id)));
        return id;
    }

    /** The queues that a job with this queue and payload needs permission for. */
    static Collection<String> listQueues(String queue, Object payload) {
        if (!queue.equals(Flow.QUEUE)) {
            return List.of(queue);
        }
        Set<String> queues = (payload instanceof Flow flow ? flow : Flow.read(((JsonText) payload).bytes())).queues();
        // A flow of signals alone would otherwise be open to every token.
        return queues.isEmpty() ? List.of(queue) : queues;
    }
}

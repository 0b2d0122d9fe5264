package dev.windlass.internal.client;

import dev.windlass.error.NotFoundException;
import dev.windlass.flow.Flow;
import dev.windlass.flow.FlowInfo;
import dev.windlass.flow.FlowNode;
import dev.windlass.flow.Flows;
import dev.windlass.job.Job;
import dev.windlass.job.JobInfo;
import dev.windlass.job.Jobs;
import dev.windlass.job.NewJob;
import dev.windlass.spi.FlowProgress;
import dev.windlass.spi.worker.JobId;
import dev.windlass.workflow.Workflows;
import java.time.OffsetDateTime;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Flows, as a view of their jobs: the payload is the graph, and the workflow state is the progress. */
public record RedisFlows(Jobs jobs, Workflows workflows) implements Flows {
    @Override
    public FlowInfo get(String id) {
        // The job is read first, so that a finished flow is never shown with the nodes of an earlier moment.
        JobInfo job = getFlowJob(id);
        Flow flow = Flow.read(job.payload().bytes());
        return new FlowInfo(
                id,
                flow.name(),
                job.state(),
                job.createdAt(),
                job.finishedAt(),
                job.reason(),
                job.error(),
                new FlowProgress(flow, workflows.get(id))
                        .describeNodes(job.state().finished()));
    }

    @Override
    public Flow getDefinition(String id) {
        return Flow.read(getFlowJob(id).payload().bytes());
    }

    @Override
    public List<String> addJobs(
            String id, String nodeName, Collection<? extends Job> newJobs, @Nullable String idempotencyKey) {
        JobInfo flowJob = getFlowJob(id);
        FlowNode.Batch batch = Flow.read(flowJob.payload().bytes()).getOpenBatch(nodeName);
        List<NewJob> members =
                batch.applyDefaults(newJobs.stream().map(NewJob::of).toList());
        String schedule = flowJob.schedule();
        OffsetDateTime scheduledFor = flowJob.scheduledFor();
        if (schedule != null && scheduledFor != null) {
            members = members.stream()
                    .map(job ->
                            job.with(options -> options.origin(options.origin().tick(schedule, scheduledFor))))
                    .toList();
        }
        return workflows.addToBatch(id, nodeName, members, idempotencyKey);
    }

    @Override
    public void closeBatch(String id, String nodeName) {
        getDefinition(id).getOpenBatch(nodeName);
        workflows.closeBatch(id, nodeName);
    }

    private JobInfo getFlowJob(String id) {
        if (!JobId.parse(id).queue().equals(Flow.QUEUE)) {
            throw new NotFoundException("there is no flow \"" + id + "\"; the id of a flow starts with " + Flow.QUEUE);
        }
        return jobs.get(id);
    }
}

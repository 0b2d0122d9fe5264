package dev.windlass.api.dashboard;

import dev.windlass.api.auth.AuthorizedClient;
import dev.windlass.error.InvalidInputException;
import dev.windlass.flow.Flow;
import dev.windlass.flow.FlowInfo;
import dev.windlass.job.JobInfo;
import dev.windlass.workflow.ChildCounts;
import dev.windlass.workflow.WorkflowInfo;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/**
 * What a job's page shows of its workflow.
 *
 * @param flow null unless the job is a declared flow
 */
public record WorkflowView(
        String jobId, WorkflowInfo info, @Nullable FlowInfo flow) {
    static WorkflowView load(AuthorizedClient client, JobInfo job) {
        FlowInfo flow = findFlowName(job) == null ? null : client.flows().get(job.id());
        return new WorkflowView(job.id(), client.workflows().get(job.id()), flow);
    }

    /** Returns null for any other job, and for a job on the queue of flows whose payload is not a valid flow. */
    public static @Nullable String findFlowName(JobInfo job) {
        try {
            return job.queue().equals(Flow.QUEUE)
                    ? Flow.read(job.payload().bytes()).name()
                    : null;
        } catch (InvalidInputException _) {
            return null;
        }
    }

    /** The counts of the child or batch with this name, or of all children if {@code name} is null. */
    static ChildCounts sumChildCounts(WorkflowInfo info, @Nullable String name) {
        return info.children().stream()
                .filter(children -> name == null || children.name().equals(name))
                .map(WorkflowInfo.Children::counts)
                .reduce(
                        ChildCounts.NONE,
                        (sum, counts) -> new ChildCounts(
                                sum.total() + counts.total(),
                                sum.succeeded() + counts.succeeded(),
                                sum.dead() + counts.dead(),
                                sum.cancelled() + counts.cancelled()));
    }

    public ChildCounts sumChildCounts() {
        return sumChildCounts(info, null);
    }

    /** Whether a child or a compensation can still change, which it can after the job itself has finished. */
    public boolean hasUnfinishedJobs() {
        return sumChildCounts().unfinished() > 0
                || info.compensations().stream()
                        .anyMatch(compensation -> compensation.state() == WorkflowInfo.CompensationState.ENQUEUED);
    }

    /** The text under a node's name. */
    public static String describeNode(FlowInfo.Node node) {
        ChildCounts counts = node.counts();
        return switch (node.kind()) {
            case JOB -> String.valueOf(node.queue());
            case SIGNAL -> "signal " + node.signal();
            case BATCH ->
                DisplayFormat.formatNumber(counts.succeeded()) + " of " + DisplayFormat.formatNumber(counts.total())
                        + (counts.dead() > 0 ? ", " + DisplayFormat.formatNumber(counts.dead()) + " dead" : "")
                        + (node.open() ? ", open" : "");
        };
    }

    public static FlowGraph layOutGraph(FlowInfo flow) {
        SequencedMap<String, List<String>> dependencies = new LinkedHashMap<>();
        flow.nodes().forEach((name, node) -> dependencies.put(name, node.after()));
        return FlowGraph.layOut(dependencies);
    }

    public PageUrl getChildrenUrl(@Nullable String name) {
        return PageUrl.of("/jobs/" + jobId + "/children").with("name", name);
    }

    public PageUrl getSignalUrl(@Nullable String name) {
        return PageUrl.of("/jobs/" + jobId + "/signal").with("name", name);
    }
}

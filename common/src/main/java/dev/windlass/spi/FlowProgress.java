package dev.windlass.spi;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.windlass.flow.Flow;
import dev.windlass.flow.FlowInfo;
import dev.windlass.flow.FlowNode;
import dev.windlass.flow.NodeState;
import dev.windlass.internal.json.Json;
import dev.windlass.json.JsonText;
import dev.windlass.workflow.ChildCounts;
import dev.windlass.workflow.WorkflowInfo;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A flow's workflow state, read as the states of its nodes. The handler and {@code Flows.get} share it, so they agree. */
public final class FlowProgress {
    private final Flow flow;
    private final Map<String, WorkflowInfo.Children> childrenByName = new HashMap<>();
    private final Map<String, JsonText> signalValues = new HashMap<>();
    private final Map<String, NodeState> startedStates = new HashMap<>();
    private final FlowPlan plan;

    /** Each child, batch and signal wait in {@code workflow} has the name of its node. */
    public FlowProgress(Flow flow, WorkflowInfo workflow) {
        this.flow = flow;
        for (WorkflowInfo.Children children : workflow.children()) {
            childrenByName.put(children.name(), children);
            if (children.started()) {
                startedStates.put(children.name(), getState(children));
            }
        }
        for (WorkflowInfo.Timer timer : workflow.timers()) {
            startedStates.put(timer.name(), timer.expired() ? NodeState.DEAD : NodeState.WAITING);
        }
        for (WorkflowInfo.ReceivedSignal signal : workflow.signals()) {
            if (signal.consumedBy() != null) {
                startedStates.put(signal.consumedBy(), NodeState.SUCCEEDED);
                signalValues.put(signal.consumedBy(), signal.value());
            }
        }
        plan = FlowPlan.create(flow, startedStates);
    }

    public FlowPlan plan() {
        return plan;
    }

    public boolean isStarted(String nodeName) {
        return startedStates.containsKey(nodeName);
    }

    /** Null for a signal node, and for a node that has not started and holds no job. */
    public WorkflowInfo.@Nullable Children findChildren(String nodeName) {
        return childrenByName.get(nodeName);
    }

    /** The results of the nodes, by name. A node that has none has {@link JsonText#NULL}. */
    public Map<String, JsonText> getResults(Collection<String> nodeNames) {
        Map<String, JsonText> results = new LinkedHashMap<>();
        nodeNames.forEach(name -> results.put(name, requireNonNullElse(findResult(name), JsonText.NULL)));
        return results;
    }

    /** Describes every node. If {@code flowFinished}, no node is still going to start or to receive its signal. */
    public Map<String, FlowInfo.Node> describeNodes(boolean flowFinished) {
        Map<String, FlowInfo.Node> nodes = new LinkedHashMap<>();
        flow.nodes().forEach((name, node) -> nodes.put(name, describeNode(name, node, flowFinished)));
        return nodes;
    }

    private FlowInfo.Node describeNode(String name, FlowNode node, boolean flowFinished) {
        WorkflowInfo.Children children = childrenByName.get(name);
        ChildCounts counts = countJobs(node, children);
        NodeState state = requireNonNull(plan.states().get(name));
        if (flowFinished && state == NodeState.PENDING) {
            state = NodeState.SKIPPED;
        } else if (flowFinished && !state.finished() && counts.unfinished() == 0) {
            state = NodeState.CANCELLED;
        }
        List<String> after = node.options().after();
        JsonText result = findResult(name);
        return switch (node) {
            case FlowNode.Single single -> {
                String jobId = children == null ? null : children.childId();
                yield new FlowInfo.Node(
                        FlowInfo.Kind.JOB, state, after, single.job().queue(), null, jobId, false, counts, result);
            }
            case FlowNode.Batch batch -> {
                boolean open = !flowFinished && (children == null ? batch.open() : children.open());
                yield new FlowInfo.Node(
                        FlowInfo.Kind.BATCH, state, after, batch.queue(), null, null, open, counts, result);
            }
            case FlowNode.Signal signal ->
                new FlowInfo.Node(
                        FlowInfo.Kind.SIGNAL, state, after, null, signal.signal(), null, false, counts, result);
        };
    }

    private @Nullable JsonText findResult(String name) {
        WorkflowInfo.Children children = childrenByName.get(name);
        if (children == null) {
            return signalValues.get(name);
        }
        return flow.nodes().get(name) instanceof FlowNode.Batch && children.complete()
                ? JsonText.trusted(Json.bytes(children.counts()))
                : children.result();
    }

    private static ChildCounts countJobs(FlowNode node, WorkflowInfo.@Nullable Children children) {
        if (children != null && children.started()) {
            return children.counts();
        }
        long total = switch (node) {
            case FlowNode.Single _ -> 1;
            case FlowNode.Batch batch ->
                batch.jobs().size()
                        + (batch.open() && children != null ? children.counts().total() : 0);
            case FlowNode.Signal _ -> 0;
        };
        return new ChildCounts(total, 0, 0, 0);
    }

    private static NodeState getState(WorkflowInfo.Children children) {
        if (!children.complete()) {
            return NodeState.RUNNING;
        }
        if (children.counts().dead() > 0) {
            return NodeState.DEAD;
        }
        return children.counts().cancelled() > 0 ? NodeState.CANCELLED : NodeState.SUCCEEDED;
    }
}

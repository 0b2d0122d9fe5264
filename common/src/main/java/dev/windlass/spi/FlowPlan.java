package dev.windlass.spi;

import dev.windlass.flow.Flow;
import dev.windlass.flow.FlowNode;
import dev.windlass.flow.NodeOptions;
import dev.windlass.flow.NodeState;
import dev.windlass.flow.RunOn;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What a flow does next. It is a pure function of the graph and of the states of the started nodes, so a repeated attempt
 * or a replay needs no state of its own.
 *
 * @param states the state of every node
 * @param ready the nodes to start now
 * @param awaited the nodes to wait for, {@code ready} included. If there are none, the flow ends
 * @param failed the nodes that are dead or cancelled. If there are any when the flow ends, it dies
 */
public record FlowPlan(Map<String, NodeState> states, List<String> ready, List<String> awaited, List<String> failed) {
    /** Plans from the states of the nodes that have started. */
    public static FlowPlan create(Flow flow, Map<String, NodeState> startedStates) {
        Map<String, NodeState> states = new LinkedHashMap<>();
        List<String> ready = new ArrayList<>();
        List<String> awaited = new ArrayList<>();
        List<String> failed = new ArrayList<>();
        flow.nodes().forEach((name, node) -> {
            NodeOptions options = node.options();
            NodeState state = startedStates.get(name);
            if (state == null) {
                state = isBlocked(options, states) ? NodeState.SKIPPED : NodeState.PENDING;
            }
            states.put(name, state);
            if (state == NodeState.PENDING) {
                if (options.after().stream().allMatch(dependency -> isFinished(states, dependency))) {
                    ready.add(name);
                    awaited.add(name);
                }
            } else if (!state.finished()) {
                awaited.add(name);
            } else if (state == NodeState.DEAD || state == NodeState.CANCELLED) {
                failed.add(name);
            }
        });
        if (!failed.isEmpty()) {
            // The flow will die, so a signal that can start no job would only delay the failure.
            awaited.retainAll(findJobsAndTheirDependencies(flow, states));
            ready.retainAll(awaited);
        }
        return new FlowPlan(states, ready, awaited, failed);
    }

    /** The job and batch nodes, and the signal nodes that a pending job or batch depends on. */
    private static Set<String> findJobsAndTheirDependencies(Flow flow, Map<String, NodeState> states) {
        Set<String> names = new HashSet<>();
        for (Map.Entry<String, FlowNode> entry :
                List.copyOf(flow.nodes().entrySet()).reversed()) {
            if (!(entry.getValue() instanceof FlowNode.Signal)) {
                names.add(entry.getKey());
            }
            if (names.contains(entry.getKey()) && states.get(entry.getKey()) == NodeState.PENDING) {
                names.addAll(entry.getValue().options().after());
            }
        }
        return names;
    }

    private static boolean isBlocked(NodeOptions options, Map<String, NodeState> states) {
        return options.runOn() == RunOn.SUCCESS
                && options.after().stream()
                        .anyMatch(name -> isFinished(states, name) && states.get(name) != NodeState.SUCCEEDED);
    }

    private static boolean isFinished(Map<String, NodeState> states, String name) {
        return states.getOrDefault(name, NodeState.PENDING).finished();
    }
}

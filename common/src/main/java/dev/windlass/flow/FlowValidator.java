package dev.windlass.flow;

import dev.windlass.error.InvalidInputException;
import dev.windlass.error.TooLargeException;
import dev.windlass.internal.json.Validation;
import dev.windlass.internal.text.Strings;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Validates the graph of a flow, and sorts it topologically. */
final class FlowValidator {
    private final Map<String, FlowNode> nodes;
    private final Map<String, FlowNode> sortedNodes = new LinkedHashMap<>();
    private final List<String> path = new ArrayList<>();
    private final Set<String> signalNames = new HashSet<>();

    private FlowValidator(Map<String, FlowNode> nodes) {
        this.nodes = nodes;
    }

    /** Returns {@code nodes} with each after its dependencies. Nodes that are already in such an order keep it. */
    static Map<String, FlowNode> validateAndSort(Map<String, FlowNode> nodes) {
        checkNodeCount(nodes.size());
        nodes.keySet().forEach(name -> Validation.name("nodes", name));
        FlowValidator validator = new FlowValidator(nodes);
        nodes.forEach(validator::visitNode);
        return validator.sortedNodes;
    }

    static void checkNodeCount(int nodeCount) {
        if (nodeCount > Flow.MAX_NODES) {
            throw new TooLargeException(
                    "", "a flow has at most " + Flow.MAX_NODES + " nodes; put parallel jobs in one batch node");
        }
    }

    /** A flow is built node by node, so only one that is stored has to have a node. */
    static Flow requireNodes(Flow flow) {
        if (flow.nodes().isEmpty()) {
            throw new InvalidInputException("nodes", "expected at least one node, got none");
        }
        return flow;
    }

    static String formatPath(String nodeName) {
        return "nodes." + Strings.shorten(nodeName, 100);
    }

    private void visitNode(String name, FlowNode node) {
        if (sortedNodes.containsKey(name)) {
            return;
        }
        if (path.contains(name)) {
            String cycle = String.join(" after ", path.subList(path.indexOf(name), path.size()));
            throw new InvalidInputException(
                    formatPath(name) + ".after", "forms a cycle: " + cycle + " after " + name + "; remove one edge");
        }
        path.add(name);
        for (String dependencyName : node.options().after()) {
            FlowNode dependency = nodes.get(dependencyName);
            if (dependency == null) {
                throw new InvalidInputException(
                        formatPath(name) + ".after",
                        "unknown node " + Strings.quote(dependencyName) + "; "
                                + Strings.hint(dependencyName, nodes.keySet()));
            }
            visitNode(dependencyName, dependency);
        }
        path.removeLast();
        if (node instanceof FlowNode.Signal signal) {
            checkSignalName(name, signal.signal());
        }
        sortedNodes.put(name, node);
    }

    /** A signal is consumed by one wait, so a sender could not tell which of two nodes it completes. */
    private void checkSignalName(String nodeName, String signalName) {
        if (!signalNames.add(signalName)) {
            throw new InvalidInputException(
                    formatPath(nodeName) + ".signal",
                    Strings.quote(signalName) + " is also the signal of another node; rename one");
        }
    }
}

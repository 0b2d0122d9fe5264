package dev.windlass.flow;

import static dev.windlass.flow.Flow.after;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.job.NewJob;
import dev.windlass.json.JsonText;
import dev.windlass.spi.FlowPlan;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FlowPlanTest {
    private static final NewJob JOB = NewJob.of("q", JsonText.NULL);
    private static final int SEED_COUNT = 1000;

    @Test
    void abandonsASignalThatCanStartNoJobAfterAFailure() {
        Flow flow = Flow.of("f").add("a", JOB).addSignal("s", null).add("b", JOB, after("a", "s"));

        FlowPlan plan = FlowPlan.create(flow, Map.of("a", NodeState.DEAD, "s", NodeState.WAITING));

        assertThat(plan.awaited()).isEmpty();
        assertThat(plan.states()).containsEntry("b", NodeState.SKIPPED);
    }

    @Test
    void startsACompletionNodeAfterASkippedNode() {
        Flow flow = Flow.of("f")
                .add("a", JOB)
                .add("b", JOB, after("a"))
                .add("c", JOB, after("b").runOn(RunOn.COMPLETION));

        assertThat(FlowPlan.create(flow, Map.of("a", NodeState.DEAD)).ready()).containsExactly("c");
    }

    @Test
    void startsExactlyTheJobsThatTheGraphAllowsInAnyOrderOfCompletion() {
        for (int seed = 0; seed < SEED_COUNT; seed++) {
            Random random = new Random(seed);
            Flow flow = createRandomFlow(random);
            Set<String> failingNodes = chooseFailingNodes(flow, random);
            Map<String, NodeState> started = new HashMap<>();

            FlowPlan finalPlan = runToEnd(flow, started, failingNodes, random);

            flow.nodes().forEach((name, node) -> {
                if (node instanceof FlowNode.Single) {
                    assertThat(started.containsKey(name))
                            .as("%s of %s with failing %s", name, flow, failingNodes)
                            .isEqualTo(canStart(flow, name, failingNodes));
                }
            });
            assertThat(finalPlan.failed().isEmpty()).as("seed %d", seed).isEqualTo(failingNodes.isEmpty());
        }
    }

    @Test
    void completesEveryNodeAfterTheFailedNodesAreReplayed() {
        for (int seed = 0; seed < SEED_COUNT; seed++) {
            Random random = new Random(seed);
            Flow flow = createRandomFlow(random);
            Map<String, NodeState> started = new HashMap<>();
            runToEnd(flow, started, chooseFailingNodes(flow, random), random)
                    .failed()
                    .forEach(name -> started.put(name, NodeState.RUNNING));

            assertThat(runToEnd(flow, started, Set.of(), random).states().values())
                    .as("seed %d", seed)
                    .containsOnly(NodeState.SUCCEEDED);
        }
    }

    /** Follows the plans, and checks that no node starts twice or before its dependencies have ended. */
    private static FlowPlan runToEnd(
            Flow flow, Map<String, NodeState> started, Set<String> failingNodes, Random random) {
        while (true) {
            FlowPlan plan = FlowPlan.create(flow, started);
            for (String name : plan.ready()) {
                NodeOptions options = flow.nodes().get(name).options();
                assertThat(options.after())
                        .allMatch(dependency -> options.runOn() == RunOn.SUCCESS
                                ? started.get(dependency) == NodeState.SUCCEEDED
                                : plan.states().get(dependency).finished());
                assertThat(started.put(name, NodeState.RUNNING)).isNull();
            }
            if (plan.awaited().isEmpty()) {
                return plan;
            }
            String name = plan.awaited().get(random.nextInt(plan.awaited().size()));
            assertThat(started.put(name, failingNodes.contains(name) ? NodeState.DEAD : NodeState.SUCCEEDED))
                    .isEqualTo(NodeState.RUNNING);
        }
    }

    /** The specification, as a recursion over the graph that ignores time. */
    private static boolean canStart(Flow flow, String name, Set<String> failingNodes) {
        NodeOptions options = flow.nodes().get(name).options();
        return options.runOn() == RunOn.COMPLETION
                || options.after().stream()
                        .allMatch(dependency ->
                                !failingNodes.contains(dependency) && canStart(flow, dependency, failingNodes));
    }

    private static Set<String> chooseFailingNodes(Flow flow, Random random) {
        Set<String> names = new HashSet<>(flow.nodes().keySet());
        names.removeIf(_ -> random.nextInt(5) > 0);
        return names;
    }

    private static Flow createRandomFlow(Random random) {
        Flow flow = Flow.of("random");
        for (int index = 0, nodeCount = 1 + random.nextInt(10); index < nodeCount; index++) {
            List<String> dependencies = IntStream.range(0, index)
                    .filter(_ -> random.nextInt(3) == 0)
                    .mapToObj(other -> "n" + other)
                    .toList();
            var options = new NodeOptions(
                    dependencies, random.nextInt(4) == 0 ? RunOn.COMPLETION : RunOn.SUCCESS, null, null);
            flow = random.nextInt(4) == 0
                    ? flow.addSignal("n" + index, null, options)
                    : flow.add("n" + index, JOB, options);
        }
        return flow;
    }
}

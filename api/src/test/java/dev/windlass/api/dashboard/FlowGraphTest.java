package dev.windlass.api.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.api.dashboard.FlowGraph.Box;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SequencedMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FlowGraphTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 10, 250})
    void placesEveryNodeAfterItsDependenciesWithoutOverlap(int nodeCount) {
        Random random = new Random(nodeCount);
        SequencedMap<String, List<String>> dependencies = new LinkedHashMap<>();
        for (int index = 0; index < nodeCount; index++) {
            dependencies.put(
                    "n" + index,
                    dependencies.keySet().stream()
                            .filter(_ -> random.nextInt(8) == 0)
                            .toList());
        }

        FlowGraph graph = FlowGraph.layOut(dependencies);

        Map<String, Box> boxes = graph.boxes().stream().collect(Collectors.toMap(Box::name, box -> box));
        assertThat(boxes.keySet()).isEqualTo(dependencies.keySet());
        for (Box box : graph.boxes()) {
            assertThat(box.x()).isBetween(0, graph.width() - FlowGraph.BOX_WIDTH);
            assertThat(box.y()).isBetween(0, graph.height() - FlowGraph.BOX_HEIGHT);
            assertThat(dependencies.get(box.name()))
                    .allMatch(name -> boxes.get(name).x() + FlowGraph.BOX_WIDTH < box.x());
            assertThat(graph.boxes())
                    .filteredOn(other -> other.x() == box.x() && Math.abs(other.y() - box.y()) < FlowGraph.BOX_HEIGHT)
                    .containsExactly(box);
        }
    }

    @Test
    void routesALongEdgePastTheNodeBetween() {
        SequencedMap<String, List<String>> dependencies = new LinkedHashMap<>();
        dependencies.put("first", List.of());
        dependencies.put("middle", List.of("first"));
        dependencies.put("last", List.of("first", "middle"));

        FlowGraph graph = FlowGraph.layOut(dependencies);

        assertThat(graph.boxes()).contains(new Box("middle", 256, 0));
        assertThat(graph.edges()).contains(new FlowGraph.Edge("first", "M208 42C232 42 232 84 248 84h216"));
    }
}

package dev.windlass.cli.admin.crontab;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;

/** Writes each assignment of a crontab once, in a top-level YAML block that queues merge by its anchor. */
final class EnvironmentBlocks {
    private final List<String> lines = new ArrayList<>();
    private final Map<String, String> currentValues = new HashMap<>();
    private final Map<String, Integer> blockNumberByName = new HashMap<>();
    private int blockCount;

    /**
     * Adds a block for the variables that have changed since the previous call.
     *
     * @param variables each name with its value as a YAML scalar
     * @return the value of a {@code <<} key that yields {@code variables}
     */
    String addVariables(Map<String, String> variables) {
        Map<String, String> changed = new LinkedHashMap<>(variables);
        changed.entrySet().removeAll(currentValues.entrySet());
        if (!changed.isEmpty()) {
            blockCount++;
            lines.add("x-env-" + blockCount + ": &env-" + blockCount);
            changed.forEach((name, value) -> {
                lines.add("  " + CrontabYaml.quote(name) + ": " + value);
                blockNumberByName.put(name, blockCount);
            });
            currentValues.putAll(changed);
        }
        // In a YAML merge, the first alias that has a key takes precedence.
        return new TreeSet<>(blockNumberByName.values())
                .reversed().stream().map(number -> "*env-" + number).collect(joining(", ", "[", "]"));
    }

    List<String> getLines() {
        return lines;
    }
}

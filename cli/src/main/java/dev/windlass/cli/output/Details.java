package dev.windlass.cli.output;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One thing's fields, a label and a value to a line. A field with no value is left out. */
public final class Details {
    private final List<Map.Entry<String, String>> fields = new ArrayList<>();

    public Details add(String label, @Nullable Object value) {
        if (value != null) {
            fields.add(Map.entry(label, Text.of(value)));
        }
        return this;
    }

    /** A value's later lines are indented, so that none can pass for a field. */
    public void print(Terminal terminal) {
        int width =
                fields.stream().mapToInt(field -> field.getKey().length()).max().orElse(0) + 2;
        for (Map.Entry<String, String> field : fields) {
            String label = field.getKey();
            for (String line : field.getValue().lines().toList()) {
                terminal.line(label + " ".repeat(width - label.length()) + line.replace("\t", "    "));
                label = "";
            }
        }
    }
}

package dev.windlass.cli.output;

import dev.windlass.internal.json.Json;
import dev.windlass.job.Page;
import java.util.List;
import picocli.CommandLine.Option;

/** The choice between text for people and the JSON that the matching HTTP call returns. */
public final class Format {
    @Option(names = "--json", order = 800, description = "Prints JSON, as the HTTP API does.")
    boolean json;

    private final Terminal terminal;

    Format(Terminal terminal) {
        this.terminal = terminal;
    }

    public boolean json() {
        return json;
    }

    /** Prints the value as JSON, or else lets {@code text} print it. */
    public void show(Object value, Runnable text) {
        if (json) {
            terminal.json(Json.text(value) + "\n");
        } else {
            text.run();
        }
    }

    public void show(Object value, String line) {
        show(value, () -> terminal.line(line));
    }

    /** Confirms a change whose HTTP call returns nothing. */
    public void done(String line) {
        if (!json) {
            terminal.line(line);
        }
    }

    /** Prints a whole list. An empty table is replaced by {@code ifEmpty}, on standard error. */
    public <T> void list(List<T> items, Table<T> table, String ifEmpty) {
        show(new Page<>(items, null), () -> {
            items.forEach(table::add);
            table.print(terminal, ifEmpty);
        });
    }
}

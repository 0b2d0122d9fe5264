package dev.windlass.cli.output;

import dev.windlass.internal.json.Json;
import org.jspecify.annotations.Nullable;

/** Prints {@code {"items": [...]}} an item at a time, so that a long list needs no memory. */
public final class JsonItems {
    private static final String START = "{\"items\":[";

    private final Terminal terminal;
    private boolean begun;

    public JsonItems(Terminal terminal) {
        this.terminal = terminal;
    }

    public void add(Object item) {
        terminal.json((begun ? "," : START) + Json.text(item));
        begun = true;
    }

    public void end() {
        terminal.json((begun ? "" : START) + "]}\n");
    }

    /** Ends a page of a longer list. */
    public void end(@Nullable String next) {
        terminal.json((begun ? "" : START) + "],\"next\":" + Json.text(next) + "}\n");
    }
}

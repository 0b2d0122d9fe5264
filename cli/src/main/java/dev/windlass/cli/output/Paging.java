package dev.windlass.cli.output;

import dev.windlass.internal.json.Validation;
import dev.windlass.job.Page;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which part of a long list to print. */
public final class Paging {
    @Option(
            names = "--limit",
            paramLabel = "N",
            order = 700,
            description = "The most to list. Default: 50, or 100 ticks.")
    @Nullable
    Integer limit;

    @Option(names = "--cursor", paramLabel = "CURSOR", order = 701, description = "Goes on from an earlier list.")
    @Nullable
    String cursor;

    private final Terminal terminal;

    Paging(Terminal terminal) {
        this.terminal = terminal;
    }

    /** Sets the limit, unless the command line has. */
    public void defaultLimit(int items) {
        limit = limit != null ? limit : items;
    }

    /** Reads pages until the limit is met. A search's page may be short or empty though more jobs match. */
    public <T> void print(
            BiFunction<Integer, @Nullable String, Page<T>> pages, Format format, Table<T> table, String ifEmpty) {
        JsonItems json = new JsonItems(terminal);
        Consumer<T> sink = format.json() ? json::add : table::add;
        int left = Validation.positive("limit", limit != null ? limit : Page.DEFAULT_LIMIT);
        String next = cursor;
        do {
            Page<T> page = pages.apply(Math.min(left, Page.MAX_LIMIT), next);
            page.items().forEach(sink);
            left -= page.items().size();
            next = page.next();
        } while (next != null && left > 0 && terminal.hasReader());
        if (format.json()) {
            json.end(next);
            return;
        }
        table.print(terminal, ifEmpty);
        if (next != null && terminal.hasReader()) {
            terminal.note("There are more. Raise --limit, or go on with --cursor " + next);
        }
    }
}

package dev.windlass.cli.output;

import dev.windlass.internal.text.Strings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Rows under headings, with text to the left and numbers to the right. It keeps the cells, not the items. */
public final class Table<T> {
    private record Column<T>(String heading, boolean numeric, Function<T, @Nullable Object> cell) {}

    private final List<Column<T>> columns = new ArrayList<>();
    private final List<List<String>> rows = new ArrayList<>();

    public Table<T> text(String heading, Function<T, @Nullable Object> cell) {
        columns.add(new Column<>(heading, false, cell));
        return this;
    }

    public Table<T> number(String heading, Function<T, @Nullable Object> cell) {
        columns.add(new Column<>(heading, true, cell));
        return this;
    }

    public void add(T item) {
        rows.add(columns.stream()
                .map(column -> Strings.printable(Text.of(column.cell().apply(item))))
                .toList());
    }

    /** Prints the table, or, if it has no rows, {@code ifEmpty} on standard error. */
    public void print(Terminal terminal, String ifEmpty) {
        if (rows.isEmpty()) {
            terminal.note(ifEmpty);
        } else {
            print(terminal);
        }
    }

    /** Prints these items as a section under what came before, unless there are none. */
    public void printBelow(Terminal terminal, List<T> items) {
        if (!items.isEmpty()) {
            items.forEach(this::add);
            terminal.line("");
            print(terminal);
        }
    }

    private void print(Terminal terminal) {
        rows.add(0, columns.stream().map(Column::heading).toList());
        int[] widths = new int[columns.size()];
        rows.forEach(row ->
                Arrays.setAll(widths, i -> Math.max(widths[i], row.get(i).length())));
        for (List<String> row : rows) {
            StringBuilder line = new StringBuilder();
            for (int i = 0; i < widths.length; i++) {
                String padding = " ".repeat(widths[i] - row.get(i).length());
                line.append(columns.get(i).numeric() ? padding + row.get(i) : row.get(i) + padding)
                        .append("  ");
            }
            terminal.line(line.toString().stripTrailing());
        }
    }
}

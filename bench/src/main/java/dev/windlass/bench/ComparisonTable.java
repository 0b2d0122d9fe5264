package dev.windlass.bench;

import static dev.windlass.bench.Library.WINDLASS;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A table with a column for each library, and Windlass's ratio to the best peer of each row. */
final class ComparisonTable {
    /** Which values of a row are better. */
    enum Goal {
        MAX,
        MIN
    }

    private final List<Library> columns;
    private final Chart chart = new Chart();

    ComparisonTable(String title, Settings settings, Collection<Library> libraries) {
        columns = libraries.stream().filter(settings::includesLibrary).sorted().toList();
        Table.start(title, createCells("Work", columns.stream().map(Library::toString), "Windlass ÷ best peer"));
    }

    Chart chart() {
        return chart;
    }

    /** A library without a value, or with NaN, gets an empty cell. */
    void printRow(String name, Goal goal, Map<Library, Double> values) {
        Optional<Double> ratio = computeRatio(goal, values);
        Stream<String> cells = columns.stream()
                .map(library -> values.getOrDefault(library, Double.NaN))
                .map(value -> value.isNaN() ? "" : Table.number(value));
        Table.row(createCells(name, cells, ratio.map(Table::formatRatio).orElse("")));
        ratio.ifPresent(value -> chart.addRow(name.replace(", jobs/s", ""), goal == Goal.MAX ? value : 1 / value));
    }

    static Optional<Double> computeRatio(Goal goal, Map<Library, Double> values) {
        return values.entrySet().stream()
                .filter(entry -> entry.getKey().isPeer() && !entry.getValue().isNaN())
                .map(Map.Entry::getValue)
                .max(goal == Goal.MAX ? Comparator.<Double>naturalOrder() : Comparator.<Double>reverseOrder())
                .flatMap(best -> Optional.ofNullable(values.get(WINDLASS)).map(windlass -> windlass / best));
    }

    private static List<String> createCells(String first, Stream<String> middle, String last) {
        return Stream.concat(Stream.concat(Stream.of(first), middle), Stream.of(last))
                .toList();
    }
}

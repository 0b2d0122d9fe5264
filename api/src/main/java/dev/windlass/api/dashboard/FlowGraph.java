package dev.windlass.api.dashboard;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SequencedMap;
import java.util.Set;

/**
 * A left-to-right layered layout of a flow, in pixels. Each node is one column to the right of its rightmost dependency. An edge
 * that spans several columns gets a narrow row in each column between, so that it never passes behind a node.
 */
public record FlowGraph(int width, int height, List<Box> boxes, List<Edge> edges) {
    public static final int BOX_WIDTH = 208;
    public static final int BOX_HEIGHT = 68;

    private static final int COLUMN_GAP = 48;
    private static final int ROW_GAP = 16;

    /** The top left corner of a node. */
    public record Box(String name, int x, int y) {}

    /**
     * The part of an edge between two adjacent columns. The edges of one node share the parts that they have in common.
     *
     * @param source the node at which the whole edge starts
     * @param path SVG path data
     */
    public record Edge(String source, String path) {}

    /** A node in its own column, or the row that its edges occupy in a later column. */
    private record Cell(String name, int column, boolean isNode) {
        int height() {
            return isNode ? BOX_HEIGHT : 0;
        }

        int x() {
            return column * (BOX_WIDTH + COLUMN_GAP);
        }
    }

    /** {@code dependencies} has each node's direct dependencies, in topological order. */
    static FlowGraph layOut(SequencedMap<String, List<String>> dependencies) {
        Map<Cell, Set<Cell>> predecessors = createCells(dependencies);
        List<List<Cell>> columns = new ArrayList<>();
        for (Cell cell : predecessors.keySet()) {
            if (cell.column() == columns.size()) {
                columns.add(new ArrayList<>());
            }
            columns.get(cell.column()).add(cell);
        }
        int height = columns.stream().mapToInt(FlowGraph::measureHeight).max().orElse(0);
        Map<Cell, Integer> centers = new HashMap<>();
        List<Box> boxes = new ArrayList<>();
        List<Edge> edges = new ArrayList<>();
        for (List<Cell> column : columns) {
            // Ordering by the mean position of the predecessors avoids most crossings.
            column.sort(Comparator.comparingDouble(cell -> requireNonNull(predecessors.get(cell)).stream()
                    .mapToInt(centers::get)
                    .average()
                    .orElse(0)));
            int top = (height - measureHeight(column)) / 2;
            for (Cell cell : column) {
                int center = top + cell.height() / 2;
                centers.put(cell, center);
                if (cell.isNode()) {
                    boxes.add(new Box(cell.name(), cell.x(), top));
                }
                for (Cell predecessor : requireNonNull(predecessors.get(cell))) {
                    edges.add(new Edge(
                            predecessor.name(), formatPath(requireNonNull(centers.get(predecessor)), cell, center)));
                }
                top += cell.height() + ROW_GAP;
            }
        }
        return new FlowGraph(Math.max(0, columns.size() * (BOX_WIDTH + COLUMN_GAP) - COLUMN_GAP), height, boxes, edges);
    }

    /** Returns each cell with the cells of the previous column that connect to it. A cell comes after those cells. */
    private static Map<Cell, Set<Cell>> createCells(SequencedMap<String, List<String>> dependencies) {
        Map<String, Cell> nodes = new HashMap<>();
        Map<Cell, Set<Cell>> predecessors = new LinkedHashMap<>();
        dependencies.forEach((name, after) -> {
            List<Cell> sources = after.stream()
                    .map(source -> requireNonNull(nodes.get(source)))
                    .toList();
            int column = sources.stream().mapToInt(Cell::column).max().orElse(-1) + 1;
            Set<Cell> adjacent = new LinkedHashSet<>();
            for (Cell source : sources) {
                Cell last = source;
                while (last.column() < column - 1) {
                    Cell next = new Cell(source.name(), last.column() + 1, false);
                    predecessors.putIfAbsent(next, Set.of(last));
                    last = next;
                }
                adjacent.add(last);
            }
            Cell node = new Cell(name, column, true);
            nodes.put(name, node);
            predecessors.put(node, adjacent);
        });
        return predecessors;
    }

    private static int measureHeight(List<Cell> column) {
        return column.stream().mapToInt(cell -> cell.height() + ROW_GAP).sum() - ROW_GAP;
    }

    /** A curve across the gap before {@code target}, and then an arrowhead or a line across the column. */
    private static String formatPath(int startY, Cell target, int endY) {
        int middleX = target.x() - COLUMN_GAP / 2;
        return String.format(
                        Locale.ROOT,
                        "M%d %dC%d %2$d %3$d %d %d %4$d",
                        target.x() - COLUMN_GAP,
                        startY,
                        middleX,
                        endY,
                        target.x() - 8)
                + (target.isNode() ? "h7m-5 -4l5 4l-5 4" : "h" + (BOX_WIDTH + 8));
    }
}

package dev.windlass.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/** Draws Windlass's ratio to the best peer for each row, as bars in an SVG file. */
final class Chart {
    private static final int WIDTH = 860;
    private static final int LEFT = 400;
    private static final int TOP = 40;
    private static final int BAR_HEIGHT = 14;
    private static final int ROW_HEIGHT = 22;

    private final Map<String, Double> ratios = new LinkedHashMap<>();

    /** A {@code ratio} below 1 means that a peer is better. */
    void addRow(String name, double ratio) {
        ratios.put(name, ratio);
    }

    void writeSvg(Path file) throws IOException {
        double scale = (WIDTH - LEFT - 50) / ratios.values().stream().reduce(1.0, Math::max);
        StringBuilder shapes =
                new StringBuilder(formatText(12, 22, "start", "Times better than the best peer, which is the line"));
        int y = TOP;
        for (var row : ratios.entrySet()) {
            int length = (int) Math.round(row.getValue() * scale);
            int baseline = y + BAR_HEIGHT - 3;
            shapes.append(formatText(LEFT - 8, baseline, "end", row.getKey()))
                    .append("<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" fill=\"#2563eb\"/>\n"
                            .formatted(LEFT, y, length, BAR_HEIGHT))
                    .append(formatText(
                            LEFT + length + 4, baseline, "start", String.format(Locale.ROOT, "%.1f", row.getValue())));
            y += ROW_HEIGHT;
        }
        Files.writeString(file, """
                <svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="12">
                <rect width="100%%" height="100%%" fill="#fff"/>
                %s<path d="M%d %dV%d" stroke="#111"/>
                </svg>
                """.formatted(WIDTH, y + 8, shapes, LEFT + Math.round(scale), TOP - 4, y));
    }

    private static String formatText(int x, int y, String anchor, String text) {
        return "<text x=\"%d\" y=\"%d\" text-anchor=\"%s\">%s</text>\n".formatted(x, y, anchor, text);
    }
}

package dev.windlass.bench;

import java.util.List;
import java.util.Locale;

/** Prints a Markdown table a row at a time, as the results come in. */
public final class Table {
    private Table() {}

    public static void start(String title, List<String> columns) {
        System.out.println("\n## " + title + "\n");
        row(columns);
        System.out.println("|---" + "|--:".repeat(columns.size() - 1) + "|");
    }

    public static void row(List<String> cells) {
        System.out.println("| " + String.join(" | ", cells) + " |");
    }

    public static void row(String... cells) {
        row(List.of(cells));
    }

    public static String formatRatio(double ratio) {
        return number(ratio) + "×";
    }

    /** Three significant digits at most, which is more than two runs agree on. */
    public static String number(double value) {
        if (value < 100) {
            return String.format(Locale.ROOT, value < 10 ? "%.2f" : "%.1f", value);
        }
        double unit = Math.pow(10, Math.floor(Math.log10(value)) - 2);
        return String.format(Locale.ROOT, "%,.0f", Math.round(value / unit) * unit);
    }
}

package dev.windlass.api.dashboard;

import static java.util.Objects.requireNonNullElse;

import dev.windlass.api.auth.Role;
import dev.windlass.internal.json.Durations;
import dev.windlass.internal.json.Json;
import dev.windlass.internal.json.JsonField;
import dev.windlass.series.Chart;
import dev.windlass.series.Point;
import dev.windlass.series.Window;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * One chart, as the page's script draws it.
 *
 * @param figure the total or mean of the window
 * @param json the times in seconds, and each line's name, colour and values
 */
public record ChartModel(String title, String figure, String note, String json) {
    private record Line(String name, String color, List<@Nullable Number> values) {}

    /** The four charts of the window that the URL names, for one queue or for all. */
    static List<ChartModel> loadAll(PageRequest page, @Nullable String queue) {
        Window window = parseWindow(page.url());
        Chart chart = page.authorize(Role.READ).monitoring().series(queue, window);
        String step = "per " + Durations.format(window.step()).replace("1m", "minute");
        return List.of(
                new ChartModel(
                        "Throughput",
                        DisplayFormat.formatNumber(sumPoints(chart, Point::succeeded)),
                        "succeeded",
                        formatJson(chart, step, createLine(chart, "succeeded", "good", Point::succeeded))),
                new ChartModel(
                        "Failures",
                        DisplayFormat.formatNumber(sumPoints(chart, Point::failed)),
                        "failed, " + DisplayFormat.formatNumber(sumPoints(chart, Point::died)) + " died",
                        formatJson(
                                chart,
                                step,
                                createLine(chart, "failed", "warn", Point::failed),
                                createLine(chart, "died", "bad", Point::died))),
                createDurationChart("Waiting time", chart, Point::meanWaitMs, Point::maxWaitMs),
                createDurationChart("Run time", chart, Point::meanRunMs, Point::maxRunMs));
    }

    public static Window parseWindow(PageUrl url) {
        return url.has("window") ? JsonField.choice("window", url.get("window"), Window.class) : Window.HOUR;
    }

    private static ChartModel createDurationChart(
            String title,
            Chart chart,
            Function<Point, @Nullable Number> mean,
            Function<Point, @Nullable Number> longest) {
        long attempts = sumPoints(chart, Point::attempts);
        double total = chart.points().stream()
                .mapToDouble(
                        point -> requireNonNullElse(mean.apply(point), 0).doubleValue() * (double) point.attempts())
                .sum();
        return new ChartModel(
                title,
                attempts == 0 ? "–" : DisplayFormat.formatElapsed(total / (double) attempts),
                attempts == 0 ? "" : "on average",
                formatJson(
                        chart,
                        "ms",
                        createLine(chart, "mean", "accent", mean),
                        createLine(chart, "longest", "faint", longest)));
    }

    private static long sumPoints(Chart chart, ToLongFunction<Point> count) {
        return chart.points().stream().mapToLong(count).sum();
    }

    private static Line createLine(Chart chart, String name, String color, Function<Point, @Nullable Number> value) {
        return new Line(name, color, chart.points().stream().map(value).toList());
    }

    private static String formatJson(Chart chart, String unit, Line... lines) {
        List<Long> times = chart.points().stream()
                .map(point -> point.at().getEpochSecond())
                .toList();
        return Json.text(Map.of("times", times, "unit", unit, "lines", lines));
    }
}

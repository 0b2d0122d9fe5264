package dev.windlass.series;

import java.time.Instant;
import java.util.List;

/**
 * One window of a series.
 *
 * @param now when it was read. The last point is the step that this falls in, so that one is still growing
 * @param points one for every step, oldest first
 */
public record Chart(Window window, Instant now, List<Point> points) {}

package dev.windlass.internal.client.check;

import dev.windlass.check.Finding;
import dev.windlass.check.Finding.Kind;
import dev.windlass.check.Severity;
import dev.windlass.queue.QueueInfo;
import dev.windlass.series.Point;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Findings that depend on a queue's recent attempts. {@code points} are one minute apart, oldest first. */
final class TrendChecks {
    private static final int WINDOW_MINUTES = 5;
    private static final int MIN_FAILED_ATTEMPTS = 5;

    /** Failures in two adjacent minutes can be one short burst. */
    private static final Duration MIN_FAILURE_SPAN = Duration.ofMinutes(2);

    private static final Duration MIN_BACKLOG_AGE = Duration.ofMinutes(10);

    private TrendChecks() {}

    /** Whether either check can yield a finding, and so the queue's series must be read. */
    static boolean needsSeries(QueueInfo queue) {
        return queue.totals().failedAttempts() >= MIN_FAILED_ATTEMPTS || hasOldBacklog(queue);
    }

    static Optional<Finding> checkFailureRate(String queue, List<Point> points) {
        List<Point> recent = getWindow(points, 0);
        long failedCount = recent.stream().mapToLong(Point::failed).sum();
        long succeededCount = recent.stream().mapToLong(Point::succeeded).sum();
        List<Instant> failureTimes = recent.stream()
                .filter(point -> point.failed() > 0)
                .map(Point::at)
                .toList();
        if (failedCount < Math.max(MIN_FAILED_ATTEMPTS, succeededCount)
                || failureTimes.getFirst().plus(MIN_FAILURE_SPAN).isAfter(failureTimes.getLast())) {
            return Optional.empty();
        }
        return Optional.of(QueueChecks.createFinding(
                Kind.HIGH_FAILURE_RATE,
                succeededCount == 0 ? Severity.CRITICAL : Severity.WARNING,
                queue,
                String.format(
                        Locale.ROOT,
                        "%,d of its %,d attempts in the last %d minutes failed.",
                        failedCount,
                        failedCount + succeededCount,
                        WINDOW_MINUTES),
                "Read the errors with `windlass jobs list --queue " + queue + " --state retrying`, and fix the cause."
                        + " To save the jobs' remaining attempts, pause the queue."));
    }

    /** A backlog is ageing if its oldest job has waited longer than any job that ran in the window before the latest. */
    static Optional<Finding> checkBacklogAge(QueueInfo queue, List<Point> points) {
        boolean waitedLongerBefore = getWindow(points, 1).stream()
                .anyMatch(point -> point.maxWaitMs() != null && point.maxWaitMs() > queue.oldestWaitingMs());
        if (!hasOldBacklog(queue) || waitedLongerBefore) {
            return Optional.empty();
        }
        boolean throttled = queue.heldUntil() != null
                || queue.configuredGroups() > 0
                || queue.openGroupCircuits() > 0
                || queue.settings().rateLimit().isPresent()
                || queue.settings().groupRateLimit().isPresent();
        return Optional.of(QueueChecks.createFinding(
                Kind.BACKLOG_AGEING,
                throttled ? QueueChecks.getIntendedBacklogSeverity(queue) : Severity.WARNING,
                queue.name(),
                "It has " + QueueChecks.describeBacklog(queue) + ", and the waiting time is growing.",
                "Add workers, raise the queue's concurrency or limits, or look for slow attempts."));
    }

    private static boolean hasOldBacklog(QueueInfo queue) {
        return queue.oldestWaitingMs() >= MIN_BACKLOG_AGE.toMillis() && queue.workers() > 0 && !queue.paused();
    }

    private static List<Point> getWindow(List<Point> points, int windowsAgo) {
        int end = points.size() - windowsAgo * WINDOW_MINUTES;
        return points.subList(end - WINDOW_MINUTES, end);
    }
}

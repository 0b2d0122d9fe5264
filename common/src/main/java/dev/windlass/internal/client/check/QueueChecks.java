package dev.windlass.internal.client.check;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;

import dev.windlass.check.Finding;
import dev.windlass.check.Finding.Kind;
import dev.windlass.check.Severity;
import dev.windlass.dlq.Cause;
import dev.windlass.internal.json.Durations;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.store.queue.Causes;
import dev.windlass.internal.text.Redaction;
import dev.windlass.internal.text.Strings;
import dev.windlass.internal.util.Ids;
import dev.windlass.queue.QueueInfo;
import dev.windlass.queue.WorkerInfo;
import dev.windlass.queue.Workers;
import dev.windlass.series.Point;
import dev.windlass.series.Series;
import dev.windlass.series.Window;
import dev.windlass.spi.worker.JobId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds jobs that are dead, failing, stuck, or waiting too long. */
final class QueueChecks {
    /** A pause or a rate limit is intentional, so its backlog is only a notice until it is this old. */
    private static final Duration MAX_INTENDED_BACKLOG_AGE = ofHours(1);

    private static final int MAX_CONCURRENT_READS = 32;

    private final ScriptExecutor redis;
    private final Workers workers;
    private final Series series;

    QueueChecks(ScriptExecutor redis, Workers workers, Series series) {
        this.redis = redis;
        this.workers = workers;
        this.series = series;
    }

    List<Finding> checkQueues(List<QueueInfo> queues) {
        List<Finding> findings = new ArrayList<>(checkStuckAttempts(workers.list()));
        queues.forEach(queue -> checkUnservedBacklog(queue).ifPresent(findings::add));
        queues.forEach(queue -> CircuitChecks.checkCircuits(queue).ifPresent(findings::add));
        queues.stream()
                .filter(TrendChecks::needsSeries)
                .gather(Gatherers.mapConcurrent(MAX_CONCURRENT_READS, this::checkTrends))
                .forEach(findings::addAll);
        queues.stream()
                .filter(WorkflowChecks::mayHaveWorkflows)
                .gather(Gatherers.mapConcurrent(MAX_CONCURRENT_READS, new WorkflowChecks(redis)::checkWorkflows))
                .forEach(finding -> finding.ifPresent(findings::add));
        findings.addAll(RunLogChecks.checkBacklogs(redis, queues));
        List<String> queuesWithDeadJobs = queues.stream()
                .filter(queue -> queue.counts().dead() > 0)
                .map(QueueInfo::name)
                .toList();
        Causes.counted(redis, queuesWithDeadJobs).stream()
                .collect(Collectors.groupingBy(Cause::queue, TreeMap::new, Collectors.toList()))
                .forEach((queue, causes) -> findings.addAll(checkDeadJobs(queue, causes)));
        return findings;
    }

    private List<Finding> checkTrends(QueueInfo queue) {
        List<Point> points = series.chart(queue.name(), Window.HOUR).points();
        return Stream.of(TrendChecks.checkFailureRate(queue.name(), points), TrendChecks.checkBacklogAge(queue, points))
                .flatMap(Optional::stream)
                .toList();
    }

    private static Optional<Finding> checkUnservedBacklog(QueueInfo queue) {
        String name = queue.name();
        long waiting = queue.counts().waiting();
        String backlog = describeBacklog(queue);
        if (waiting > 0 && queue.paused()) {
            return Optional.of(createFinding(
                    Kind.PAUSED_BACKLOG,
                    getIntendedBacklogSeverity(queue),
                    name,
                    "It is paused with " + backlog + ".",
                    "Resume it with `windlass queues resume " + name + "`."));
        }
        if (waiting > 0 && queue.workers() == 0) {
            return Optional.of(createFinding(
                    Kind.NO_WORKER,
                    Severity.CRITICAL,
                    name,
                    "It has no worker and " + backlog + ".",
                    "Start a worker that handles it. If its name is a typo, fix the producer and delete the queue."));
        }
        return Optional.empty();
    }

    private static List<Finding> checkDeadJobs(String queue, List<Cause> causes) {
        List<Cause> largestFirst = causes.stream()
                .sorted(Comparator.comparingLong(Cause::count).reversed().thenComparing(Cause::cause))
                .toList();
        List<Finding> findings = new ArrayList<>();
        for (Cause cause : largestFirst.subList(0, Math.min(Diagnostics.MAX_LISTED, causes.size()))) {
            findings.add(createDeadJobsFinding(
                    queue,
                    Ids.digest(cause.cause()),
                    cause.cause(),
                    formatCount(cause.count(), "job") + " died of: " + Redaction.redactLine(cause.cause())));
        }
        if (causes.size() > Diagnostics.MAX_LISTED) {
            long jobs = largestFirst.stream()
                    .skip(Diagnostics.MAX_LISTED)
                    .mapToLong(Cause::count)
                    .sum();
            findings.add(createDeadJobsFinding(
                    queue,
                    Finding.REST,
                    null,
                    formatCount(jobs, "more job") + " died of "
                            + formatCount(causes.size() - Diagnostics.MAX_LISTED, "other cause") + "."));
        }
        return findings;
    }

    private static Finding createDeadJobsFinding(String queue, String key, @Nullable String cause, String problem) {
        return new Finding(
                Kind.DEAD_JOBS + ":" + queue + ":" + key,
                Kind.DEAD_JOBS,
                Severity.WARNING,
                "queue " + queue,
                queue,
                null,
                cause,
                problem,
                "See them with `windlass dlq list --queue " + queue + "`, fix the cause, and replay or delete them.");
    }

    private static List<Finding> checkStuckAttempts(List<WorkerInfo> workers) {
        Map<String, List<String>> byQueue = new TreeMap<>();
        for (WorkerInfo worker : workers) {
            for (String job : worker.stuck()) {
                byQueue.computeIfAbsent(JobId.parse(job).queue(), queue -> new ArrayList<>())
                        .add(job + " on worker " + worker.id());
            }
        }
        return byQueue.entrySet().stream()
                .map(
                        stuck -> createFinding(
                                Kind.STUCK_ATTEMPT,
                                Severity.CRITICAL,
                                stuck.getKey(),
                                formatCount(stuck.getValue().size(), "attempt") + " ignored a stop: "
                                        + Strings.shorten(String.join(", ", stuck.getValue()), 300) + ".",
                                "Take a thread dump of the worker and restart it. Make the handler end when it is interrupted."))
                .toList();
    }

    static Finding createFinding(Kind kind, Severity severity, String queue, String problem, String fix) {
        return new Finding(kind + ":" + queue, kind, severity, "queue " + queue, queue, null, null, problem, fix);
    }

    static String describeBacklog(QueueInfo queue) {
        return formatCount(queue.counts().waiting(), "job") + " waiting, the oldest for "
                + Durations.format(ofSeconds(queue.oldestWaitingMs() / 1000));
    }

    static Severity getIntendedBacklogSeverity(QueueInfo queue) {
        return queue.oldestWaitingMs() < MAX_INTENDED_BACKLOG_AGE.toMillis() ? Severity.NOTICE : Severity.WARNING;
    }

    static String formatCount(long number, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
    }
}

package dev.windlass.internal.client.check;

import dev.windlass.check.Checkup;
import dev.windlass.check.Finding;
import dev.windlass.check.Severity;
import dev.windlass.error.StorageException;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.queue.QueueInfo;
import dev.windlass.queue.Queues;
import dev.windlass.queue.Workers;
import dev.windlass.schedule.Schedules;
import dev.windlass.series.Series;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Collects the findings of Redis, schedules and queues. */
public final class Diagnostics implements Checkup {
    /** How many causes of death, and how many schedule problems, one queue lists before it summarizes the rest. */
    static final int MAX_LISTED = 10;

    private final ScriptExecutor redis;
    private final Queues queues;
    private final Schedules schedules;
    private final QueueChecks queueChecks;

    public Diagnostics(ScriptExecutor redis, Queues queues, Schedules schedules, Workers workers, Series series) {
        this.redis = redis;
        this.queues = queues;
        this.schedules = schedules;
        this.queueChecks = new QueueChecks(redis, workers, series);
    }

    @Override
    public List<Finding> findings() {
        List<Finding> findings = collectFindings(queues::list);
        // A critical finding about Redis already explains why a write would fail.
        if (findings.stream()
                .anyMatch(finding -> finding.severity() == Severity.CRITICAL
                        && finding.subject().startsWith("Redis"))) {
            return findings;
        }
        return Stream.concat(RedisChecks.checkDurableWrite(redis).stream(), findings.stream())
                .toList();
    }

    @Override
    public List<Finding> findings(List<QueueInfo> allQueues) {
        return collectFindings(() -> allQueues);
    }

    @Override
    public List<Finding> findingsOf(QueueInfo queue) {
        return Stream.of(
                        ScheduleChecks.toFindings(schedules.troubles(queue.name())),
                        queueChecks.checkQueues(List.of(queue)))
                .flatMap(List::stream)
                .filter(finding -> queue.name().equals(finding.queue()))
                .sorted(Comparator.comparing(Finding::severity))
                .toList();
    }

    private List<Finding> collectFindings(Supplier<List<QueueInfo>> allQueues) {
        try {
            // Queues are checked first, because a cluster's nodes are known only after a script has run.
            List<Finding> queueFindings = queueChecks.checkQueues(allQueues.get());
            return Stream.of(RedisChecks.checkServers(redis), ScheduleChecks.checkSchedules(schedules), queueFindings)
                    .flatMap(List::stream)
                    .sorted(Comparator.comparing(Finding::severity))
                    .toList();
        } catch (StorageException e) {
            return List.of(Finding.unreachable(e));
        }
    }
}

package dev.windlass.api.auth;

import dev.windlass.Windlass;
import dev.windlass.check.Finding;
import dev.windlass.queue.QueueInfo;
import dev.windlass.queue.WorkerInfo;
import dev.windlass.series.Chart;
import dev.windlass.series.Window;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Findings, workers and charts, limited to the permitted queues. */
public final class AuthorizedMonitoring {
    private final Windlass windlass;
    private final QueuePermission permission;

    AuthorizedMonitoring(Windlass windlass, QueuePermission permission) {
        this.windlass = windlass;
        this.permission = permission;
    }

    public List<Finding> findings() {
        return filterFindings(windlass.checks().findings());
    }

    /** As {@link #findings()}, for a caller that has already listed the queues. */
    public List<Finding> findings(List<QueueInfo> queues) {
        return filterFindings(windlass.checks().findings(queues));
    }

    public List<Finding> findingsOf(QueueInfo queue) {
        permission.checkQueue(queue.name());
        return windlass.checks().findingsOf(queue);
    }

    private List<Finding> filterFindings(List<Finding> findings) {
        return findings.stream().filter(this::isVisible).toList();
    }

    /**
     * A finding with no queue concerns shared infrastructure. Above a notice it affects the permitted queues too, except
     * that a missing scheduler affects only queues that have schedules.
     */
    private boolean isVisible(Finding finding) {
        if (!permission.isRestricted()) {
            return true;
        }
        if (finding.queue() != null) {
            return permission.allows(finding.queue());
        }
        return finding.kind() == Finding.Kind.NO_SCHEDULER
                ? windlass.schedules().queues().stream().anyMatch(permission::allows)
                : finding.affectsEveryQueue();
    }

    /** Returns the chart of one queue, or of all queues if {@code queue} is null. */
    public Chart series(@Nullable String queue, Window window) {
        if (queue == null) {
            permission.checkAllQueues();
            return windlass.series().chart(window);
        }
        return windlass.series().chart(permission.checkQueue(queue), window);
    }

    /** Returns the workers that serve a permitted queue, without their load on other queues. */
    public List<WorkerInfo> workers() {
        List<WorkerInfo> workers = windlass.workers().list();
        return permission.isRestricted()
                ? workers.stream()
                        .map(this::filterWorker)
                        .filter(worker -> !worker.queues().isEmpty())
                        .toList()
                : workers;
    }

    private WorkerInfo filterWorker(WorkerInfo worker) {
        List<WorkerInfo.Load> queues = worker.queues().stream()
                .filter(load -> permission.allows(load.name()))
                .toList();
        return new WorkerInfo(
                worker.id(),
                worker.host(),
                worker.pid(),
                worker.startedAt(),
                worker.seenAt(),
                worker.draining(),
                queues.stream().mapToInt(WorkerInfo.Load::running).sum(),
                Math.min(
                        worker.capacity(),
                        queues.stream().mapToInt(WorkerInfo.Load::concurrency).sum()),
                worker.loopLagMs(),
                queues,
                worker.stuck().stream().filter(permission::allowsJob).toList());
    }
}

package dev.windlass.internal.client.check;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofMinutes;
import static java.util.Objects.requireNonNull;

import dev.windlass.check.Finding;
import dev.windlass.check.Finding.Kind;
import dev.windlass.check.Severity;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.store.workflow.WorkflowReader;
import dev.windlass.internal.text.Strings;
import dev.windlass.queue.QueueInfo;
import dev.windlass.spi.worker.JobId;
import dev.windlass.spi.workflow.WorkflowEntry;
import dev.windlass.workflow.ChildInfo;
import dev.windlass.workflow.ChildState;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds workflows that can no longer advance. A queue has at most one such finding. */
final class WorkflowChecks {
    private static final Duration MAX_DELIVERY_DELAY = ofMinutes(1);
    private static final Duration MIN_IDLE_TIME = ofMinutes(5);
    private static final Duration MAX_OPEN_BATCH_IDLE_TIME = ofDays(1);
    private static final int MAX_EXAMINED_PARENTS = 20;

    private final ScriptExecutor redis;
    private final WorkflowReader reader;

    WorkflowChecks(ScriptExecutor redis) {
        this.redis = redis;
        this.reader = new WorkflowReader(redis);
    }

    static boolean mayHaveWorkflows(QueueInfo queue) {
        return queue.counts().suspended() > 0
                || (queue.counts().dead() > 0 && queue.settings().onDead().isPresent());
    }

    Optional<Finding> checkWorkflows(QueueInfo queue) {
        WorkflowReader.Inspection inspection = inspectQueue(queue.name());
        return checkOutbox(queue.name(), queue.name(), inspection)
                .or(() -> inspection.parents().stream()
                        .limit(MAX_EXAMINED_PARENTS)
                        .flatMap(parent -> checkParent(parent).stream())
                        .findFirst());
    }

    private WorkflowReader.Inspection inspectQueue(String queue) {
        return reader.inspectQueue(queue, redis.now().minus(MIN_IDLE_TIME));
    }

    private Optional<Finding> checkOutbox(String parentQueue, String queue, WorkflowReader.Inspection inspection) {
        return Optional.ofNullable(inspection.outboxSince())
                .filter(since -> since.plus(MAX_DELIVERY_DELAY).isBefore(redis.now()))
                .map(
                        _ -> createFinding(
                                Severity.CRITICAL,
                                parentQueue,
                                "The workflow messages of queue " + queue
                                        + " have not been delivered for over a minute.",
                                "Start a worker of that queue or a scheduler. If one runs, its log says why the delivery fails."));
    }

    private Optional<Finding> checkParent(JobId parent) {
        return readEntries(parent).entrySet().stream()
                .flatMap(entry -> entry.getValue() instanceof WorkflowEntry.Children children
                                && children.isAttached()
                                && children.progress() == WorkflowEntry.Progress.STARTED
                                && isIdleFor(children, MIN_IDLE_TIME)
                        ? checkChildren(parent, entry.getKey(), children).stream()
                        : Stream.empty())
                .findFirst();
    }

    private Map<String, WorkflowEntry> readEntries(JobId parent) {
        return reader.findWorkflow(parent)
                .map(stored -> stored.snapshot().entries())
                .orElse(Map.of());
    }

    private boolean isIdleFor(WorkflowEntry.Children children, Duration time) {
        return children.changedAt() + time.toMillis() < redis.nowMillis();
    }

    private Optional<Finding> checkChildren(JobId parent, String key, WorkflowEntry.Children children) {
        String waiting = "Job " + parent + " waits for " + Strings.quote(children.name());
        if (children.open() && children.counts().unfinished() == 0) {
            return isIdleFor(children, MAX_OPEN_BATCH_IDLE_TIME)
                    ? Optional.of(createFinding(
                            Severity.WARNING,
                            parent.queue(),
                            waiting + ", an open batch that has had no job for over a day.",
                            "Close the batch, or cancel the job with `windlass jobs cancel " + parent + "`."))
                    : Optional.empty();
        }
        String childQueue = requireNonNull(children.queue());
        Optional<String> missingId = findMissingChild(parent, key, children);
        WorkflowReader.Inspection inspection = inspectQueue(childQueue);
        // In this order of reads, a child that has merely ended and left the history is in the outbox or in the
        // parent's entry.
        if (inspection.outboxSince() != null
                || !children.equals(readEntries(parent).get(key))) {
            return checkOutbox(parent.queue(), childQueue, inspection);
        }
        return missingId.map(id -> createFinding(
                Severity.CRITICAL,
                parent.queue(),
                waiting + ", but its child " + id + " no longer exists, because Redis has lost data.",
                "Cancel the job with `windlass jobs cancel " + parent
                        + "`, which runs its compensations, and enqueue it again."));
    }

    private Optional<String> findMissingChild(JobId parent, String key, WorkflowEntry.Children children) {
        List<ChildInfo> unfinished = new ArrayList<>();
        reader.listChildren(parent, key, children, ChildState.UNFINISHED, 0, 1, unfinished);
        return unfinished.stream()
                .map(ChildInfo::id)
                .filter(id -> reader.findWorkflow(JobId.parse(id)).isEmpty())
                .findFirst();
    }

    private static Finding createFinding(Severity severity, String queue, String problem, String fix) {
        return QueueChecks.createFinding(Kind.WORKFLOW_STALLED, severity, queue, problem, fix);
    }
}

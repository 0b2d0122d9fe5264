package dev.windlass.testkit;

import static java.util.Objects.requireNonNull;

import dev.windlass.job.NewJob;
import dev.windlass.json.JsonText;
import dev.windlass.json.ResultsField;
import dev.windlass.retry.Outcome;
import dev.windlass.spi.workflow.WorkflowEntry;
import dev.windlass.spi.workflow.WorkflowEntry.ChildKind;
import dev.windlass.spi.workflow.WorkflowKeys;
import dev.windlass.spi.workflow.WorkflowSnapshot;
import dev.windlass.spi.workflow.WorkflowStore;
import dev.windlass.spi.workflow.WorkflowUpdate;
import dev.windlass.workflow.WorkflowInfo;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** One job's workflow state, kept in memory. Its clock moves only to order events, and to skip to the deadline of a wait. */
final class MemoryWorkflow implements WorkflowStore {
    private final MemoryJournal journal;
    private final UnaryOperator<NewJob> jobEncoder;
    private final Map<String, WorkflowEntry> otherEntries = new LinkedHashMap<>();
    private final Map<String, MemoryChildren> childrenByKey = new LinkedHashMap<>();
    private final List<WorkflowUpdate.AddCompensation> registeredCompensations = new ArrayList<>();
    private final List<NewJob> enqueuedCompensations = new ArrayList<>();
    private final Set<String> keysWithNewEvents = new HashSet<>();
    private List<String> waitKeys = List.of();
    private long deadline = WorkflowEntry.NO_DEADLINE;
    private long now = System.currentTimeMillis();

    /** {@code jobEncoder} validates a job as an enqueue does, and returns it with a {@link JsonText} payload. */
    MemoryWorkflow(MemoryJournal journal, UnaryOperator<NewJob> jobEncoder) {
        this.journal = journal;
        this.jobEncoder = jobEncoder;
    }

    @Override
    public WorkflowSnapshot load() {
        Map<String, WorkflowEntry> entries = new LinkedHashMap<>(otherEntries);
        childrenByKey.forEach((key, children) -> entries.put(key, children.toEntry()));
        return new WorkflowSnapshot(entries, now);
    }

    @Override
    public long nowMillis() {
        return now;
    }

    @Override
    public void add(WorkflowUpdate update) {
        if (journal.hasCrashed()) {
            return;
        }
        switch (update) {
            case WorkflowUpdate.Put(String key, WorkflowEntry.Saved entry) -> putEntry(key, entry);
            case WorkflowUpdate.AddChildren added -> runOperation(added.name(), () -> addChildren(added));
            case WorkflowUpdate.AddCompensation added -> runOperation(added.name(), () -> addCompensation(added));
            case WorkflowUpdate.ClearCompensations(String key, WorkflowEntry.Decision marker) ->
                runOperation(marker.name(), () -> {
                    registeredCompensations.forEach(compensation -> getChildren(compensation.key()).cleared = true);
                    registeredCompensations.clear();
                    otherEntries.put(key, marker);
                });
            case WorkflowUpdate.SetHandledCounts handled -> getChildren(handled.key()).handledCounts = handled.counts();
            case WorkflowUpdate.CancelChildren(String key) -> {
                getChildren(key).cancelRequested = true;
                getChildren(key).cancelUnfinished();
                keysWithNewEvents.add(key);
            }
        }
    }

    @Override
    public CompletableFuture<Void> flush() {
        return CompletableFuture.completedFuture(null);
    }

    @Override
    public Outcome.Suspended suspend(List<String> newWaitKeys, long newDeadline) {
        if (!journal.crashedBy(Crash.Moment.AT_END, "")) {
            waitKeys = newWaitKeys;
            deadline = newDeadline;
        }
        return new Outcome.Suspended(new byte[0]);
    }

    /** Ends the current wait, and skips to its deadline unless an event has resumed the job. */
    void beginAttempt() {
        if (isSuspended()) {
            now = deadline;
        }
        waitKeys = List.of();
        keysWithNewEvents.clear();
    }

    /** Whether the latest attempt ended in a wait that no event has satisfied. */
    boolean isSuspended() {
        if (waitKeys.contains(WorkflowKeys.ALL_CHILDREN)) {
            return !streamAttachedChildren().allMatch(MemoryChildren::isComplete);
        }
        return !waitKeys.isEmpty() && now < deadline && waitKeys.stream().noneMatch(keysWithNewEvents::contains);
    }

    boolean hasDeadline() {
        return deadline != WorkflowEntry.NO_DEADLINE;
    }

    Duration getTimeToDeadline() {
        return hasDeadline() ? Duration.ofMillis(deadline - now) : Duration.ZERO;
    }

    WorkflowInfo describe() {
        return load().toInfo(isSuspended() ? waitKeys : List.of(), !enqueuedCompensations.isEmpty());
    }

    void addSignal(String name, JsonText value) {
        otherEntries.put(WorkflowKeys.createUniqueKey(), new WorkflowEntry.ReceivedSignal(name, value, now++));
        keysWithNewEvents.add(WorkflowKeys.createSignalWaitKey(name));
    }

    /** Returns the open batch, and creates it if the handler has not reached it. */
    MemoryChildren getOpenBatch(String name) {
        return childrenByKey.computeIfAbsent(
                WorkflowKeys.createOpenBatchKey(name),
                _ -> new MemoryChildren(name, ChildKind.OPEN_BATCH, WorkflowKeys.createUniqueKey()));
    }

    Stream<MemoryChildren> streamSpawnedChildren() {
        return childrenByKey.values().stream()
                .filter(children -> children.started && children.kind != ChildKind.COMPENSATION);
    }

    /** Records that the test has changed {@code changed}, which may resume the job. */
    void recordChange(MemoryChildren changed) {
        changed.changedAt = now++;
        childrenByKey.forEach((key, children) -> {
            if (children == changed && children.isComplete()) {
                keysWithNewEvents.add(key);
            }
        });
    }

    List<NewJob> encodeJobs(List<NewJob> jobs) {
        return jobs.stream().map(jobEncoder).toList();
    }

    /** Enqueues the compensations of a job that is dead or cancelled. A dead job without any leaves its children running. */
    void unwind(boolean isCancelled) {
        waitKeys = List.of();
        if (isCancelled || registeredCompensations.stream().anyMatch(this::mayApply)) {
            streamAttachedChildren().forEach(MemoryChildren::cancelUnfinished);
        }
        for (WorkflowUpdate.AddCompensation compensation : registeredCompensations.reversed()) {
            MemoryChildren entry = getChildren(compensation.key());
            MemoryChildren undone = compensation.childKey() == null ? null : getChildren(compensation.childKey());
            if (mayApply(compensation)) {
                NewJob job = entry.jobs.getFirst();
                JsonText payload = (JsonText) job.payload();
                if (undone != null && compensation.resultsField() != null) {
                    payload = ResultsField.inject(
                            payload, compensation.resultsField(), Map.of(undone.name, undone.getResult()));
                }
                entry.started = true;
                enqueuedCompensations.add(new NewJob(job.queue(), payload, job.options()));
            }
        }
    }

    /** A compensation that undoes children applies only if one of them has succeeded, or still may. */
    private boolean mayApply(WorkflowUpdate.AddCompensation compensation) {
        MemoryChildren undone = compensation.childKey() == null ? null : getChildren(compensation.childKey());
        return undone == null || undone.succeededCount > 0 || !undone.isComplete();
    }

    List<NewJob> getEnqueuedCompensations() {
        return List.copyOf(enqueuedCompensations);
    }

    /** Makes the dead children unfinished again, except those whose failure the handler has handled. */
    void replayDeadChildren() {
        streamAttachedChildren()
                .filter(children -> children.handledCounts == null)
                .forEach(children -> children.deadCount = 0);
    }

    private Stream<MemoryChildren> streamAttachedChildren() {
        return streamSpawnedChildren().filter(children -> children.kind != ChildKind.DETACHED);
    }

    private MemoryChildren getChildren(String key) {
        return requireNonNull(childrenByKey.get(key));
    }

    private void putEntry(String key, WorkflowEntry.Saved entry) {
        if (entry instanceof WorkflowEntry.SignalReceiver receiver
                && receiver.reception() != WorkflowEntry.Reception.WAITING) {
            otherEntries.put(key, entry);
            if (receiver.reception() == WorkflowEntry.Reception.RECEIVED) {
                journal.pass(Crash.Moment.AFTER_SIGNAL, receiver.signalName());
            }
        } else {
            runOperation(entry.name(), () -> otherEntries.put(key, entry));
        }
    }

    private void runOperation(String name, Runnable change) {
        journal.pass(Crash.Moment.BEFORE_OPERATION, name);
        change.run();
        journal.pass(Crash.Moment.AFTER_OPERATION, name);
    }

    private void addChildren(WorkflowUpdate.AddChildren added) {
        if (added.offset() == 0 && added.kind() != ChildKind.OPEN_BATCH) {
            childrenByKey.remove(added.key());
        }
        MemoryChildren children = childrenByKey.computeIfAbsent(
                added.key(), _ -> new MemoryChildren(added.name(), added.kind(), added.idPrefix()));
        if (added.offset() == children.spawnedCount) {
            children.addJobs(encodeJobs(added.jobs()));
            children.spawnedCount += added.jobs().size();
        }
        children.started = added.start();
        children.changedAt = now;
    }

    private void addCompensation(WorkflowUpdate.AddCompensation added) {
        MemoryChildren compensation = new MemoryChildren(added.name(), ChildKind.COMPENSATION, added.idPrefix());
        compensation.addJobs(encodeJobs(List.of(added.job())));
        childrenByKey.put(added.key(), compensation);
        registeredCompensations.add(added);
    }
}

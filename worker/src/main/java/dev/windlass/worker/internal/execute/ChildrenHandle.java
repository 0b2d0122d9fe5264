package dev.windlass.worker.internal.execute;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.windlass.internal.text.Strings;
import dev.windlass.job.Job;
import dev.windlass.job.NewJob;
import dev.windlass.json.JsonText;
import dev.windlass.spi.workflow.WorkflowEntry;
import dev.windlass.spi.workflow.WorkflowEntry.ChildKind;
import dev.windlass.spi.workflow.WorkflowKeys;
import dev.windlass.spi.workflow.WorkflowStore;
import dev.windlass.spi.workflow.WorkflowUpdate;
import dev.windlass.worker.handler.Batch;
import dev.windlass.worker.handler.Child;
import dev.windlass.worker.handler.ChildFailedException;
import dev.windlass.worker.handler.Children;
import dev.windlass.workflow.ChildCounts;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A child or a batch of children. */
abstract sealed class ChildrenHandle implements Children, WorkflowState.Handle {
    final WorkflowState state;
    private final String key;

    private ChildrenHandle(WorkflowState state, String key) {
        this.state = state;
        this.key = key;
    }

    /** A single child. */
    static final class OfChild<T> extends ChildrenHandle implements Child<T> {
        private final Function<JsonText, @Nullable T> resultDecoder;

        OfChild(WorkflowState state, String key, Function<JsonText, @Nullable T> resultDecoder) {
            super(state, key);
            this.resultDecoder = resultDecoder;
        }

        @Override
        public String id() {
            // An attempt that crashed before the spawn was stored would give the child another id.
            state.attempt().flushWorkflow();
            return getEntry().getChildId(0);
        }

        @Override
        public @Nullable T join() {
            joinOrThrow();
            WorkflowEntry.Children entry = getEntry();
            if (entry.reason() != null) {
                throw state.attempt()
                        .giveUp(
                                "the result of child " + Strings.quote(name())
                                        + " was not kept, since a job keeps at most 16 MiB of data; store large results elsewhere");
            }
            return entry.result() == null ? null : resultDecoder.apply(entry.result());
        }
    }

    /** A batch. */
    static final class OfBatch extends ChildrenHandle implements Batch {
        OfBatch(WorkflowState state, String key) {
            super(state, key);
        }

        @Override
        public void join() {
            joinOrThrow();
        }
    }

    /** Enqueues the jobs unless an earlier attempt has, and returns the key of their entry. */
    static String spawnOnce(WorkflowState state, String name, ChildKind kind, Stream<? extends Job> jobs) {
        boolean isOpenBatch = kind == ChildKind.OPEN_BATCH;
        String key = isOpenBatch ? WorkflowKeys.createOpenBatchKey(name) : WorkflowKeys.createKey("children", name);
        try (jobs) {
            WorkflowEntry.Children saved = state.beginOperation(key, name, WorkflowEntry.Children.class);
            if (saved == null || !saved.isStarted()) {
                addChildren(state, key, name, kind, jobs.iterator(), isOpenBatch ? saved : null);
            }
        }
        return key;
    }

    /** {@code held} is the entry of an open batch that other callers have already added to, or closed. */
    private static void addChildren(
            WorkflowState state,
            String key,
            String name,
            ChildKind kind,
            Iterator<? extends Job> jobs,
            WorkflowEntry.@Nullable Children held) {
        String idPrefix = held != null ? held.idPrefix() : WorkflowKeys.createUniqueKey();
        String queue = held != null ? held.queue() : null;
        boolean open = held != null ? held.open() : kind == ChildKind.OPEN_BATCH;
        long offset = 0;
        do {
            state.attempt().throwIfStopRequested();
            List<NewJob> part = new ArrayList<>();
            while (part.size() < WorkflowStore.MAX_JOBS_PER_UPDATE && jobs.hasNext()) {
                Job job = jobs.next();
                part.add(state.attempt().giveUpIfInvalid(() -> NewJob.of(job)));
                queue = part.getFirst().queue();
            }
            boolean isLast = !jobs.hasNext();
            long total = offset + part.size() + (held != null ? held.counts().total() : 0);
            long now = state.store().nowMillis();
            state.applyUpdate(
                    new WorkflowUpdate.AddChildren(key, name, kind, idPrefix, part, offset, isLast),
                    isLast
                            ? WorkflowEntry.Children.createStarted(name, kind, idPrefix, queue, total, open, now)
                            : null);
            offset += part.size();
        } while (jobs.hasNext());
    }

    static ChildFailedException createFailure(WorkflowEntry.Children entry) {
        ChildCounts counts = requireNonNullElse(entry.handledCounts(), entry.counts());
        String name = Strings.quote(entry.name());
        String message = entry.isBatch()
                ? "batch %s has %d dead and %d cancelled children of %d"
                        .formatted(name, counts.dead(), counts.cancelled(), counts.total())
                : "child %s is %s: job %s%s"
                        .formatted(
                                name,
                                counts.dead() > 0 ? "dead" : "cancelled",
                                entry.getChildId(0),
                                entry.reason() == null ? "" : ", reason " + entry.reason());
        return new ChildFailedException(entry.name(), counts, message);
    }

    WorkflowEntry.Children getEntry() {
        return requireNonNull(state.findEntry(key, WorkflowEntry.Children.class));
    }

    @Override
    public String name() {
        return getEntry().name();
    }

    @Override
    public long getCompletionTime() {
        WorkflowEntry.Children entry = getEntry();
        boolean done = entry.progress() == WorkflowEntry.Progress.COMPLETE || entry.handledCounts() != null;
        return done ? entry.changedAt() : WorkflowEntry.NO_DEADLINE;
    }

    @Override
    public List<String> getWaitKeys() {
        return List.of(key);
    }

    @Override
    public ChildCounts counts() {
        return getEntry().counts();
    }

    /** Counts with a failure are saved, so that a later replay of a child cannot change the path that the handler took. */
    @Override
    public ChildCounts joinCounts() {
        state.awaitAny(List.of(this));
        ChildCounts counts = requireNonNullElse(getEntry().handledCounts(), counts());
        if (counts.failed() > 0) {
            setHandledCounts(state, key, counts);
            state.addRevert(() -> setHandledCounts(state, key, null));
        }
        return counts;
    }

    void joinOrThrow() {
        if (joinCounts().failed() > 0) {
            throw createFailure(getEntry());
        }
    }

    static void setHandledCounts(WorkflowState state, String key, @Nullable ChildCounts counts) {
        WorkflowEntry.Children entry = requireNonNull(state.findEntry(key, WorkflowEntry.Children.class));
        if (!Objects.equals(entry.handledCounts(), counts)) {
            state.applyUpdate(
                    new WorkflowUpdate.SetHandledCounts(key, counts),
                    entry.withHandling(counts, entry.cancelRequested()));
        }
    }

    @Override
    public void cancel() {
        state.throwIfSuspended();
        WorkflowEntry.Children entry = getEntry();
        if (!entry.cancelRequested()) {
            state.applyUpdate(new WorkflowUpdate.CancelChildren(key), entry.withHandling(entry.handledCounts(), true));
        }
    }

    @Override
    public void compensate(Job job, @Nullable String resultsField) {
        AttemptWorkflow.addCompensation(
                state, WorkflowKeys.createKey("childCompensation", key), name(), job, key, resultsField);
    }
}

package dev.windlass.spi.workflow;

import static java.util.Objects.requireNonNull;

import dev.windlass.json.JsonText;
import dev.windlass.workflow.ChildCounts;
import dev.windlass.workflow.ChildState;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One named part of a job's workflow state. Times are epoch milliseconds on Redis's clock. */
public sealed interface WorkflowEntry {
    /** The deadline of a wait that has no timeout. */
    long NO_DEADLINE = 0xffff_ffff_ffffL;

    String name();

    /** How a {@link Children} entry was created. */
    enum ChildKind {
        SINGLE,
        DETACHED,
        BATCH,
        OPEN_BATCH,
        COMPENSATION
    }

    /** The stages of a {@link Children} entry. */
    enum Progress {
        /** The jobs are stored with the parent, and have not been enqueued. */
        HELD,
        /** A compensation that will never be enqueued. */
        CLEARED,
        STARTED,
        COMPLETE
    }

    /**
     * A child, a batch or a compensation. The store updates it as the children end.
     *
     * @param handledCounts the counts that a join reported with a failure; later attempts get the same counts
     * @param cancelRequested whether the parent cancelled the children, so that their cancellation is no failure of the parent
     * @param changedAt when a child last ended or was added
     */
    record Children(
            String name,
            ChildKind kind,
            String idPrefix,
            @Nullable String queue,
            Progress progress,
            boolean open,
            ChildCounts counts,
            @Nullable ChildCounts handledCounts,
            boolean cancelRequested,
            @Nullable JsonText result,
            @Nullable String reason,
            long changedAt)
            implements WorkflowEntry {
        /** An entry whose {@code total} children have just been enqueued. */
        public static Children createStarted(
                String name,
                ChildKind kind,
                String idPrefix,
                @Nullable String queue,
                long total,
                boolean open,
                long now) {
            Progress progress = total == 0 && !open ? Progress.COMPLETE : Progress.STARTED;
            var counts = new ChildCounts(total, 0, 0, 0);
            return new Children(name, kind, idPrefix, queue, progress, open, counts, null, false, null, null, now);
        }

        public boolean isStarted() {
            return progress == Progress.STARTED || progress == Progress.COMPLETE;
        }

        public boolean isBatch() {
            return kind == ChildKind.BATCH || kind == ChildKind.OPEN_BATCH;
        }

        /** Whether the parent waits for these children before it ends. */
        public boolean isAttached() {
            return isStarted() && kind != ChildKind.DETACHED && kind != ChildKind.COMPENSATION;
        }

        public String getChildId(long index) {
            return WorkflowKeys.formatChildId(requireNonNull(queue), idPrefix, index);
        }

        /** The state of a single child. */
        public ChildState getState() {
            return Stream.of(ChildState.values())
                    .filter(state -> counts.getCount(state) > 0)
                    .findFirst()
                    .orElseThrow();
        }

        public Children withHandling(@Nullable ChildCounts handled, boolean cancelled) {
            return new Children(
                    name, kind, idPrefix, queue, progress, open, counts, handled, cancelled, result, reason, changedAt);
        }
    }

    /** A signal that the job has received. */
    record ReceivedSignal(String name, JsonText value, long receivedAt) implements WorkflowEntry {}

    /** An entry that only the handler writes, and that scripts store without decoding. */
    sealed interface Saved extends WorkflowEntry {}

    /** A sleep. */
    record Sleep(String name, long deadline) implements Saved {}

    /** The stages of a {@link SignalReceiver}. */
    enum Reception {
        WAITING,
        RECEIVED,
        TIMED_OUT,
        /** The job died of the timeout, so a replay starts the wait again. */
        ABANDONED
    }

    /**
     * A wait for a signal.
     *
     * @param signalKey the key of the {@link ReceivedSignal} that the wait consumed
     */
    record SignalReceiver(
            String name,
            String signalName,
            long deadline,
            Reception reception,
            @Nullable String signalKey) implements Saved {
        public SignalReceiver withReception(Reception newReception, @Nullable String newSignalKey) {
            return new SignalReceiver(name, signalName, deadline, newReception, newSignalKey);
        }
    }

    /** A decision that later attempts must repeat, such as the winner of a wait for the first of several. */
    record Decision(String name, String choice) implements Saved {}

    /**
     * The failures of a step that has its own retry policy.
     *
     * @param retryAt {@link #NO_DEADLINE} once the step has used all its attempts
     */
    record StepRetry(String name, int failureCount, long retryAt, String error) implements Saved {}
}

package dev.windlass.worker.internal.execute;

import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.json.Validation;
import dev.windlass.internal.text.Strings;
import dev.windlass.spi.workflow.WorkflowEntry;
import dev.windlass.spi.workflow.WorkflowSnapshot;
import dev.windlass.spi.workflow.WorkflowStore;
import dev.windlass.spi.workflow.WorkflowUpdate;
import dev.windlass.worker.handler.Awaitable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One attempt's view of its job's workflow entries. Every change goes to the store and to this view. */
final class WorkflowState {
    private static final int MAX_OPERATIONS = 1000;

    /** An {@link Awaitable} of this attempt. */
    interface Handle extends Awaitable {
        /** When the handle became done, or {@link WorkflowEntry#NO_DEADLINE} if it is not done. */
        long getCompletionTime();

        /** The keys whose events may complete the handle. The first is the key of the handle's own entry. */
        List<String> getWaitKeys();

        /** When the handle is done at the latest. */
        default long getDeadline() {
            return WorkflowEntry.NO_DEADLINE;
        }

        @Override
        default boolean isDone() {
            return getCompletionTime() != WorkflowEntry.NO_DEADLINE;
        }
    }

    record Suspension(List<String> waitKeys, long deadline) {}

    /** Unwinds the handler. It is an {@link Error} so that {@code catch (Exception e)} does not treat a wait as a failure. */
    private static final class SuspensionError extends Error {
        SuspensionError() {
            super("the job is suspended; let this error propagate", null, false, false);
        }
    }

    private final RunningAttempt attempt;
    private final WorkflowStore store;
    private final WorkflowSnapshot snapshot;
    private final Set<String> usedKeys = new HashSet<>();
    private final List<Runnable> reverts = new ArrayList<>(0);
    private long operationCount;
    private @Nullable Suspension suspension;

    WorkflowState(RunningAttempt attempt, WorkflowStore store) {
        this.attempt = attempt;
        this.store = store;
        WorkflowSnapshot loaded = store.load();
        snapshot = new WorkflowSnapshot(new LinkedHashMap<>(loaded.entries()), loaded.time());
        operationCount = snapshot.entries().size()
                - snapshot.streamEntries(WorkflowEntry.ReceivedSignal.class).count();
    }

    RunningAttempt attempt() {
        return attempt;
    }

    WorkflowStore store() {
        return store;
    }

    WorkflowSnapshot snapshot() {
        return snapshot;
    }

    @Nullable
    Suspension suspension() {
        return suspension;
    }

    /** Starts the operation whose entry has {@code key}, and returns the entry if an earlier attempt saved it. */
    <T extends WorkflowEntry> @Nullable T beginOperation(String key, String name, Class<T> type) {
        advance();
        T entry = findEntry(key, type);
        attempt.giveUpIfInvalid(() -> {
            Validation.key("name", name);
            // In a loop, one name would silently give every iteration the first iteration's result.
            if (!usedKeys.add(key)) {
                throw new InvalidInputException(
                        "name",
                        Strings.quote(name) + " is used twice in one attempt; give each operation its own name");
            }
            if (entry == null && ++operationCount > MAX_OPERATIONS) {
                throw new InvalidInputException(
                        "name",
                        "a job has at most " + MAX_OPERATIONS + " workflow operations; use spawnAll, or a child job");
            }
            return key;
        });
        return entry;
    }

    /** Records that the handler has continued past the failures that it has seen, so that they are final. */
    void advance() {
        throwIfSuspended();
        reverts.clear();
    }

    void throwIfSuspended() {
        if (suspension != null) {
            throw new SuspensionError();
        }
    }

    <T extends WorkflowEntry> @Nullable T findEntry(String key, Class<T> type) {
        return type.cast(snapshot.entries().get(key));
    }

    <T extends WorkflowEntry.Saved> T saveEntry(String key, T entry) {
        applyUpdate(new WorkflowUpdate.Put(key, entry), entry);
        return entry;
    }

    /** {@code entry} is what the update makes of the entry, or null to leave this view unchanged. */
    void applyUpdate(WorkflowUpdate update, @Nullable WorkflowEntry entry) {
        attempt.giveUpIfInvalid(() -> {
            store.add(update);
            return update;
        });
        if (entry != null) {
            snapshot.entries().put(update.key(), entry);
        }
    }

    /** Registers how to forget a failure if the job dies before its next operation, so that a replay tries again. */
    void addRevert(Runnable revert) {
        reverts.add(revert);
    }

    void revertFailures() {
        reverts.forEach(Runnable::run);
        reverts.clear();
    }

    /** Returns if any handle is done, and otherwise suspends the job. */
    void awaitAny(List<? extends Handle> handles) {
        throwIfSuspended();
        if (handles.stream().noneMatch(Handle::isDone)) {
            throw suspend(
                    handles.stream()
                            .flatMap(handle -> handle.getWaitKeys().stream())
                            .toList(),
                    handles.stream().mapToLong(Handle::getDeadline).min().orElseThrow());
        }
    }

    Error suspend(List<String> waitKeys, long deadline) {
        if (suspension == null && attempt.getExplicitOutcome() == null) {
            suspension = new Suspension(waitKeys, deadline);
        }
        return new SuspensionError();
    }
}

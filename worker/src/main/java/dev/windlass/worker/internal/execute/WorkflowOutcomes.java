package dev.windlass.worker.internal.execute;

import dev.windlass.retry.Failure;
import dev.windlass.retry.Outcome;
import dev.windlass.spi.workflow.WorkflowEntry;
import dev.windlass.spi.workflow.WorkflowKeys;
import dev.windlass.worker.handler.ChildFailedException;
import dev.windlass.worker.handler.StepFailedException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides how the workflow state changes the outcome of a handler that has ended. */
final class WorkflowOutcomes {
    private static final int MAX_CAUSE_DEPTH = 20;

    private WorkflowOutcomes() {}

    /** Returns the attempt's outcome, given the {@code outcome} that it would have without a workflow. It may block. */
    static Outcome resolve(WorkflowState state, Outcome outcome, @Nullable Throwable thrown) {
        WorkflowState.Suspension suspension = state.suspension();
        if (suspension != null) {
            return state.store().suspend(suspension.waitKeys(), suspension.deadline());
        }
        Throwable uncaught = state.attempt().getExplicitOutcome() == null ? thrown : null;
        ChildFailedException childFailure = findCause(uncaught, ChildFailedException.class);
        Outcome resolved = outcome;
        if (childFailure != null) {
            markUnhandled(state, childFailure.name());
            resolved = joinAllChildren(state, new Outcome.GaveUp(Failure.of(childFailure), "child-failed"));
        } else if (outcome instanceof Outcome.Succeeded) {
            resolved = joinAllChildren(state, findUnhandledFailure(state).orElse(outcome));
        } else if (outcome instanceof Outcome.Failed failed && findCause(uncaught, StepFailedException.class) != null) {
            resolved = new Outcome.GaveUp(failed.failure(), "attempts-exhausted");
        }
        boolean isLastAttempt = state.attempt().number() >= state.attempt().maxAttempts();
        if (resolved instanceof Outcome.GaveUp || (resolved instanceof Outcome.Failed && isLastAttempt)) {
            state.revertFailures();
        }
        return resolved;
    }

    private static void markUnhandled(WorkflowState state, String name) {
        for (String key : List.of(WorkflowKeys.createKey("children", name), WorkflowKeys.createOpenBatchKey(name))) {
            if (state.snapshot().entries().containsKey(key)) {
                ChildrenHandle.setHandledCounts(state, key, null);
            }
        }
    }

    private static Stream<WorkflowEntry.Children> streamAttachedChildren(WorkflowState state) {
        return state.snapshot().streamEntries(WorkflowEntry.Children.class).filter(WorkflowEntry.Children::isAttached);
    }

    private static Outcome joinAllChildren(WorkflowState state, Outcome outcomeOnceEnded) {
        return streamAttachedChildren(state).anyMatch(entry -> entry.progress() != WorkflowEntry.Progress.COMPLETE)
                ? state.store().suspend(List.of(WorkflowKeys.ALL_CHILDREN), WorkflowEntry.NO_DEADLINE)
                : outcomeOnceEnded;
    }

    private static Optional<Outcome> findUnhandledFailure(WorkflowState state) {
        return streamAttachedChildren(state)
                .filter(entry ->
                        entry.counts().failed() > 0 && entry.handledCounts() == null && !entry.cancelRequested())
                .findFirst()
                .map(entry -> new Outcome.GaveUp(
                        Failure.of(String.valueOf(
                                ChildrenHandle.createFailure(entry).getMessage())),
                        "child-failed"));
    }

    private static <T extends Throwable> @Nullable T findCause(@Nullable Throwable thrown, Class<T> type) {
        return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
                .limit(MAX_CAUSE_DEPTH)
                .filter(type::isInstance)
                .map(type::cast)
                .findFirst()
                .orElse(null);
    }
}

package dev.windlass.worker.internal.execute;

import dev.windlass.internal.text.Strings;
import dev.windlass.retry.Failure;
import dev.windlass.retry.RetryPolicy;
import dev.windlass.spi.workflow.WorkflowEntry;
import dev.windlass.spi.workflow.WorkflowEntry.StepRetry;
import dev.windlass.spi.workflow.WorkflowKeys;
import dev.windlass.worker.handler.StepFailedException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Applies a step's own retry policy. */
final class StepRetries {
    private StepRetries() {}

    /** Calls the work of a step that has not completed, unless its next attempt is not due or it has no attempt left. */
    static <T extends @Nullable Object> T callWithPolicy(
            WorkflowState state, String name, RetryPolicy policy, Callable<T> work) throws Exception {
        String key = WorkflowKeys.createKey("stepRetry", name);
        StepRetry previous = state.findEntry(key, StepRetry.class);
        if (previous != null && previous.retryAt() > state.snapshot().time()) {
            throw suspendOrFail(state, key, previous, null);
        }
        try {
            return work.call();
        } catch (Exception e) {
            if (state.attempt().stopRequested() || state.attempt().getExplicitOutcome() != null) {
                throw e;
            }
            int failureCount = previous == null ? 1 : previous.failureCount() + 1;
            long retryAt = failureCount >= policy.maxAttempts()
                    ? WorkflowEntry.NO_DEADLINE
                    : state.store().nowMillis()
                            + policy.backoff()
                                    .waitAfter(failureCount, ThreadLocalRandom.current())
                                    .toMillis();
            StepRetry retry = state.saveEntry(
                    key,
                    new StepRetry(name, failureCount, retryAt, Failure.of(e).error()));
            state.attempt().log(describeFailure(retry));
            throw suspendOrFail(state, key, retry, e);
        }
    }

    private static StepFailedException suspendOrFail(
            WorkflowState state, String key, StepRetry retry, @Nullable Exception cause) {
        if (retry.retryAt() != WorkflowEntry.NO_DEADLINE) {
            throw state.suspend(List.of(key), retry.retryAt());
        }
        state.addRevert(() -> state.saveEntry(key, new StepRetry(retry.name(), 0, 0, "")));
        return new StepFailedException(describeFailure(retry), cause);
    }

    private static String describeFailure(StepRetry retry) {
        return "step " + Strings.quote(retry.name()) + " failed attempt " + retry.failureCount() + ": " + retry.error();
    }
}

package dev.windlass.worker.handler;

import dev.windlass.worker.loop.Loop;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An attempt on the event loop, where {@link #step} and {@link #checkpoint} would block, and so are refused. */
public interface LoopAttempt extends Attempt {
    /** The loop's timers and microtasks. It is also an executor that resumes on the loop. */
    Loop loop();

    /** As {@link #step}. The stage completes on the loop. */
    <T extends @Nullable Object> CompletionStage<T> stepAsync(
            String name, Class<T> type, Supplier<? extends CompletionStage<T>> work);

    /** As {@link #checkpoint}. The stage completes on the loop. */
    CompletionStage<Void> checkpointAsync(Object position);
}

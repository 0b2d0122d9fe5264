package dev.windlass.spi.worker;

import dev.windlass.json.JsonText;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Where a running attempt keeps what later attempts and readers need. The test kit has one that needs no Redis. */
public interface AttemptStateStore {
    int MAX_STEPS = 1000;
    int MAX_TOTAL_STEP_BYTES = 16 << 20;
    int MAX_PROGRESS_BYTES = 16 * 1024;

    /** What earlier attempts saved. */
    record Saved(Map<String, JsonText> steps, @Nullable JsonText checkpoint) {
        public static final Saved NOTHING = new Saved(Map.of(), null);
    }

    /** The job is no longer this attempt's, so nothing was saved. */
    final class StaleClaimException extends RuntimeException {
        public StaleClaimException() {
            super("the job is no longer this attempt's");
        }
    }

    /** The state of an attempt on a real store. */
    interface Persistent extends AttemptStateStore {
        CompletableFuture<Saved> load();

        /** Completes once the claim is as safe as an accepted job, so that a failover cannot let the job be claimed again. */
        CompletableFuture<Void> confirmClaim();
    }

    /** Completes once the step is as safe as an accepted job. */
    CompletableFuture<Void> saveStep(String name, JsonText value);

    /** Completes once the checkpoint is as safe as an accepted job. */
    CompletableFuture<Void> saveCheckpoint(JsonText value);

    void progress(JsonText value);

    void log(String message);

    /** Completes, never exceptionally, once all that was written so far has been stored or given up. */
    CompletableFuture<Void> flush();
}

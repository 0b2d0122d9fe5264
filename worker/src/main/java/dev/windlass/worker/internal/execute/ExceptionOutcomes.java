package dev.windlass.worker.internal.execute;

import dev.windlass.error.StorageException;
import dev.windlass.internal.util.Futures;
import dev.windlass.retry.Failure;
import dev.windlass.retry.Outcome;
import dev.windlass.spi.worker.AttemptStateStore;
import java.time.Duration;

/** Decides what an exception from a handler means for its attempt. */
final class ExceptionOutcomes {
    private ExceptionOutcomes() {}

    static Outcome classifyException(Throwable thrown) {
        Throwable cause = Futures.cause(thrown);
        if (cause instanceof AttemptStateStore.StaleClaimException) {
            return new Outcome.Interrupted("the worker lost its claim", Duration.ZERO);
        }
        if (cause instanceof StorageException storageError && !storageError.permanent()) {
            return new Outcome.Interrupted(String.valueOf(storageError.getMessage()), Duration.ofSeconds(5));
        }
        try {
            return new Outcome.Failed(Failure.of(cause), null);
        } catch (Throwable _) {
            return new Outcome.Failed(Failure.of(cause.getClass().getName()), null);
        }
    }
}

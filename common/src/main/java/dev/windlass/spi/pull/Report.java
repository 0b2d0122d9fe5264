package dev.windlass.spi.pull;

import dev.windlass.error.TooLargeException;
import dev.windlass.internal.json.Validation;
import dev.windlass.json.JsonText;
import dev.windlass.retry.Outcome;
import dev.windlass.spi.worker.AttemptStateStore;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What a pull worker reports about a job that it has claimed. */
public sealed interface Report {
    /** The {@link PulledJob#token()}, not yet verified. */
    String token();

    static Report succeed(String token) {
        return new End(token, new Outcome.Succeeded(null));
    }

    /** The attempt has ended. */
    record End(String token, Outcome outcome) implements Report {
        public End {
            if (outcome instanceof Outcome.Succeeded(JsonText result) && result != null) {
                Validation.payloadSize("result", result.bytes());
            }
        }
    }

    /** Returns the job to the front of its queue, and records no attempt. */
    record Release(String token) implements Report {}

    /** Moves the deadline to {@code lease} from now, which may be earlier than it was. Null stands for the lease of the claim. */
    record Extend(String token, @Nullable Duration lease) implements Report {
        public Extend {
            if (lease != null) {
                ClaimRequest.checkDuration("lease", lease, ClaimRequest.MAX_LEASE);
            }
        }
    }

    /** Saves a completed step. */
    record Step(String token, String name, JsonText value) implements Report {
        public Step {
            Validation.key("name", name);
            Validation.payloadSize("value", value.bytes());
        }
    }

    /** Replaces the checkpoint. */
    record Checkpoint(String token, JsonText value) implements Report {
        public Checkpoint {
            Validation.payloadSize("value", value.bytes());
        }
    }

    /** Replaces the progress. */
    record Progress(String token, JsonText value) implements Report {
        public Progress {
            if (value.bytes().length > AttemptStateStore.MAX_PROGRESS_BYTES) {
                throw new TooLargeException(
                        "value", "is " + value.bytes().length + " bytes, and the limit for progress is 16 KiB");
            }
        }
    }

    /**
     * Appends a line to the log.
     *
     * @param name is not stored, and only distinguishes this report from a repetition of the previous one
     */
    record Log(String token, @Nullable String name, String message) implements Report {}
}

package dev.windlass.retry;

import dev.windlass.json.JsonText;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** How one attempt ended. */
public sealed interface Outcome {
    /** The word for this outcome in an attempt's record. */
    String word();

    /** The handler returned. */
    record Succeeded(@Nullable JsonText result) implements Outcome {
        @Override
        public String word() {
            return "succeeded";
        }
    }

    /**
     * The handler failed in a way that another attempt may cure.
     *
     * @param retryAfter replaces the backoff's wait
     */
    record Failed(Failure failure, @Nullable Duration retryAfter) implements Outcome {
        @Override
        public String word() {
            return "failed";
        }
    }

    /** The attempt outlasted its timeout. */
    record TimedOut(Duration timeout) implements Outcome {
        @Override
        public String word() {
            return "timed-out";
        }
    }

    /**
     * No further attempt can help.
     *
     * @param reason {@code permanent-failure}, {@code bad-payload}, {@code corrupt}, {@code child-failed}, or
     *     {@code attempts-exhausted} for a step's own retry policy
     */
    record GaveUp(Failure failure, String reason) implements Outcome {
        public static final GaveUp CORRUPT_RECORD =
                new GaveUp(Failure.of("the job's stored record is missing or corrupt"), "corrupt");
        public static final GaveUp CORRUPT_STEPS = new GaveUp(
                Failure.of("the job's saved steps are corrupt; replay it with a payload to clear them"), "corrupt");

        public static GaveUp permanently(Failure failure) {
            return new GaveUp(failure, "permanent-failure");
        }

        @Override
        public String word() {
            return "failed";
        }
    }

    /**
     * The handler asked to be run again later, which uses no attempt.
     *
     * @param hold whether the rest of its group, or else of its queue, should wait as long
     */
    record Snoozed(Duration delay, boolean hold) implements Outcome {
        @Override
        public String word() {
            return "snoozed";
        }
    }

    /**
     * The handler waits for a signal, a timer or its children, which uses no attempt.
     *
     * @param request what the store needs to suspend the job, in the store's own encoding
     */
    record Suspended(byte[] request) implements Outcome {
        @Override
        public String word() {
            return "suspended";
        }
    }

    /** The attempt was cut short through no fault of the job: by a shutdown, a lost lease or trouble with Redis. */
    record Interrupted(String why, Duration delay) implements Outcome {
        @Override
        public String word() {
            return "interrupted";
        }
    }

    /** Someone cancelled the job while it ran. */
    record Cancelled() implements Outcome {
        @Override
        public String word() {
            return "cancelled";
        }
    }
}

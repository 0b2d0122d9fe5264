package dev.windlass.scheduler.internal.alert;

import io.github.resilience4j.core.IntervalFunction;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;

/** Limits the message rate of one channel. Times are Redis's, in epoch milliseconds. */
public final class MessageThrottle {
    /** This many alerts get a message each in any ten minutes. The rest share one digest a minute. */
    public static final int MAX_SINGLE_MESSAGES = 10;

    private static final long WINDOW_MILLIS = Duration.ofMinutes(10).toMillis();
    private static final long DIGEST_INTERVAL_MILLIS = Duration.ofMinutes(1).toMillis();
    private static final int MAX_EXPONENT = 20;
    private static final IntervalFunction RETRY_DELAY =
            IntervalFunction.ofExponentialRandomBackoff(Duration.ofSeconds(4), 2, 0.25, Duration.ofMinutes(5));

    private final Deque<Long> singleMessageTimes = new ArrayDeque<>();
    private long throttledUntil;
    private int failureCount;

    public boolean isThrottled(long now) {
        return now < throttledUntil;
    }

    public boolean allowsSingleMessages(int alertCount, long now) {
        singleMessageTimes.removeIf(sentAt -> now - sentAt >= WINDOW_MILLIS);
        return singleMessageTimes.size() + alertCount <= MAX_SINGLE_MESSAGES;
    }

    public void recordSuccess(boolean singleMessage, long now) {
        failureCount = 0;
        if (singleMessage) {
            singleMessageTimes.add(now);
        } else {
            throttledUntil = now + DIGEST_INTERVAL_MILLIS;
        }
    }

    public void recordFailure(long now) {
        failureCount = Math.min(failureCount + 1, MAX_EXPONENT);
        throttledUntil = now + RETRY_DELAY.apply(failureCount);
    }
}

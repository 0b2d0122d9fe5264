package dev.windlass.internal.store.queue;

import dev.windlass.internal.redis.LuaTable;
import dev.windlass.retry.RetryDecision;
import dev.windlass.series.Point;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;

/** What one queue's attempts have come to since it was last taken. Adding allocates nothing. */
public final class AttemptCounters {
    // The places in a tally, here and in Redis. The two maxima come last, and the rest are sums.
    private static final int ATTEMPTS = 0;
    private static final int SUCCEEDED = 1;
    private static final int FAILED = 2;
    private static final int DIED = 3;
    private static final int WAITED_MILLIS = 4;
    private static final int RAN_MICROS = 5;
    private static final int MAX_WAITED_MILLIS = 6;
    private static final int MAX_RAN_MICROS = 7;
    private static final int SIZE = 8;
    static final int SUMS = MAX_WAITED_MILLIS;

    private final long[] values = new long[SIZE];

    public synchronized void add(RetryDecision verdict, long waitedMillis, long ranNanos) {
        values[ATTEMPTS]++;
        if (verdict instanceof RetryDecision.Succeed) {
            values[SUCCEEDED]++;
        } else if (verdict instanceof RetryDecision.Retry) {
            values[FAILED]++;
        } else if (verdict instanceof RetryDecision.Die) {
            values[FAILED]++;
            values[DIED]++;
        }
        values[WAITED_MILLIS] += waitedMillis;
        values[RAN_MICROS] += ranNanos / 1000;
        values[MAX_WAITED_MILLIS] = Math.max(values[MAX_WAITED_MILLIS], waitedMillis);
        values[MAX_RAN_MICROS] = Math.max(values[MAX_RAN_MICROS], ranNanos / 1000);
    }

    synchronized void addFailures(long retryCount, long deathCount) {
        values[ATTEMPTS] += retryCount + deathCount;
        values[FAILED] += retryCount + deathCount;
        values[DIED] += deathCount;
    }

    /** Empties this tally and returns what it held, which is nothing if no attempt has ended. */
    synchronized List<Long> take() {
        if (values[ATTEMPTS] == 0) {
            return List.of();
        }
        List<Long> taken = Arrays.stream(values).boxed().toList();
        Arrays.fill(values, 0);
        return taken;
    }

    synchronized void merge(List<Long> taken) {
        for (int i = 0; i < SIZE; i++) {
            values[i] = i < SUMS ? values[i] + taken.get(i) : Math.max(values[i], taken.get(i));
        }
    }

    /** Reads a step as Redis keeps it. */
    static Point point(Instant at, LuaTable step) {
        long[] values = step.list("t").stream()
                .mapToLong(value -> ((Number) value).longValue())
                .toArray();
        if (values.length < SIZE) {
            return new Point(at, 0, 0, 0, 0, null, null, null, null);
        }
        double attempts = (double) values[ATTEMPTS];
        return new Point(
                at,
                values[ATTEMPTS],
                values[SUCCEEDED],
                values[FAILED],
                values[DIED],
                values[WAITED_MILLIS] / attempts,
                (double) values[MAX_WAITED_MILLIS],
                values[RAN_MICROS] / attempts / 1000,
                values[MAX_RAN_MICROS] / 1000.0);
    }
}

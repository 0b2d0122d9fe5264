package dev.windlass.bench.faults;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Waits for what other processes bring about. */
final class Await {
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    private Await() {}

    static void until(String what, BooleanSupplier condition) throws InterruptedException {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - start > PATIENCE.toNanos()) {
                throw new IllegalStateException("waited " + PATIENCE.toMinutes() + " minutes in vain until " + what);
            }
            Thread.sleep(100);
        }
    }
}

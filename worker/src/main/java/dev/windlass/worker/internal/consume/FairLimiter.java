package dev.windlass.worker.internal.consume;

import java.util.LinkedHashSet;
import java.util.SequencedSet;

/**
 * A non-blocking counting semaphore that a worker's queues share. Waiters are served in arrival order. A waiter is the
 * callback that wakes one queue, and is identified by that callback.
 */
final class FairLimiter {
    private final SequencedSet<Runnable> waiters = new LinkedHashSet<>();
    private final int unitSize;
    private long freeAmount;

    /** Capacity is offered in whole units of {@code unitSize}, and may be acquired and released in any amount. */
    FairLimiter(long capacity, int unitSize) {
        this.freeAmount = Math.max(capacity, unitSize);
        this.unitSize = unitSize;
    }

    /** How many units the caller may acquire now: 0 while another waiter is ahead of it. */
    int getAvailableUnits(Runnable waiter) {
        boolean isFirst = waiters.isEmpty() || waiters.getFirst().equals(waiter);
        return isFirst ? Math.clamp(freeAmount / unitSize, 0, Integer.MAX_VALUE) : 0;
    }

    /** Acquires up to {@code requestedUnits} and returns how many. With none available, the waiter is queued. */
    int tryAcquireUnits(int requestedUnits, Runnable waiter) {
        int grantedUnits = Math.min(requestedUnits, getAvailableUnits(waiter));
        if (grantedUnits == 0) {
            addWaiter(waiter);
        } else {
            acquire((long) grantedUnits * unitSize);
            removeWaiter(waiter);
        }
        return grantedUnits;
    }

    /** Acquires unconditionally. An overdraft delays the waiters until it has been released. */
    void acquire(long amount) {
        freeAmount -= amount;
    }

    void release(long amount) {
        if (amount > 0) {
            freeAmount += amount;
            wakeFirstWaiter();
        }
    }

    boolean hasOtherWaiters(Runnable waiter) {
        return !waiters.isEmpty() && waiters.size() > (waiters.contains(waiter) ? 1 : 0);
    }

    /** A waiter that is already queued keeps its position. */
    void addWaiter(Runnable waiter) {
        waiters.add(waiter);
    }

    void removeWaiter(Runnable waiter) {
        if (!waiters.isEmpty() && waiters.remove(waiter)) {
            wakeFirstWaiter();
        }
    }

    private void wakeFirstWaiter() {
        if (freeAmount >= unitSize && !waiters.isEmpty()) {
            waiters.getFirst().run();
        }
    }
}

package dev.windlass.api.server;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * A byte limit that connections share. Thread-safe.
 *
 * <p>A quarter of the capacity is reserved for small messages. When the budget is exhausted, incomplete input is evicted
 * in favour of a smaller message, or of any message if the input arrives too slowly. Clients that stop sending therefore
 * cannot block other clients.
 */
final class MemoryBudget {
    private static final long GRACE_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** Corresponds to a minimum transfer rate of 64 KiB/s. */
    private static final long MAX_NANOS_PER_BYTE = TimeUnit.SECONDS.toNanos(1) / (64 << 10);

    private final long capacity;
    private final LongSupplier nanoTime;
    private final Map<Reservation, Runnable> evictionListeners = new LinkedHashMap<>();
    private long usedBytes;

    MemoryBudget(long capacity) {
        this(capacity, System::nanoTime);
    }

    MemoryBudget(long capacity, LongSupplier nanoTime) {
        this.capacity = capacity;
        this.nanoTime = nanoTime;
    }

    Reservation createReservation() {
        return new Reservation();
    }

    synchronized long usedBytes() {
        return usedBytes;
    }

    /** Returns the oldest evictable reservations that total {@code requiredBytes}, or an empty list if there are too few. */
    private List<Reservation> selectVictims(Reservation requester, long requiredBytes, long messageBytes) {
        List<Reservation> victims = new ArrayList<>();
        long now = nanoTime.getAsLong();
        long freedBytes = 0;
        for (Reservation candidate : evictionListeners.keySet()) {
            boolean slow = now - candidate.incompleteSince > GRACE_NANOS + candidate.bytes * MAX_NANOS_PER_BYTE;
            if (candidate != requester && candidate.bytes > 0 && (slow || candidate.bytes > messageBytes)) {
                victims.add(candidate);
                freedBytes += candidate.bytes;
                if (freedBytes >= requiredBytes) {
                    return victims;
                }
            }
        }
        return List.of();
    }

    /** The bytes that one message occupies. A reservation that is released or evicted cannot grow again. */
    final class Reservation {
        private long bytes;
        private long incompleteSince;
        private boolean released;

        /** Grows to at least {@code newBytes} if capacity allows, for a message of {@code messageBytes} when complete. */
        boolean tryGrow(long newBytes, long messageBytes) {
            List<Runnable> listeners = new ArrayList<>();
            synchronized (MemoryBudget.this) {
                long limit = messageBytes > ServerLimits.SMALL_BODY_BYTES ? capacity - capacity / 4 : capacity;
                long missingBytes = usedBytes + newBytes - bytes - limit;
                if (!released && newBytes > bytes && missingBytes > 0) {
                    for (Reservation victim : selectVictims(this, missingBytes, messageBytes)) {
                        listeners.add(requireNonNull(evictionListeners.get(victim)));
                        victim.release();
                    }
                    if (listeners.isEmpty()) {
                        return false;
                    }
                }
                if (!forceGrow(newBytes)) {
                    return false;
                }
            }
            listeners.forEach(Runnable::run);
            return true;
        }

        /** Grows to at least {@code newBytes} regardless of capacity. Returns false if already released. */
        boolean forceGrow(long newBytes) {
            synchronized (MemoryBudget.this) {
                if (!released && newBytes > bytes) {
                    usedBytes += newBytes - bytes;
                    bytes = newBytes;
                }
                return !released;
            }
        }

        /** Shrinks to at most {@code newBytes}. */
        void shrink(long newBytes) {
            synchronized (MemoryBudget.this) {
                usedBytes -= Math.max(0, bytes - newBytes);
                bytes = Math.min(bytes, newBytes);
            }
        }

        long bytes() {
            synchronized (MemoryBudget.this) {
                return bytes;
            }
        }

        boolean isReleased() {
            synchronized (MemoryBudget.this) {
                return released;
            }
        }

        /** Allows eviction. The {@code listener} runs on the evicting thread, and must free the memory. */
        void markIncomplete(Runnable listener) {
            synchronized (MemoryBudget.this) {
                if (!released && evictionListeners.putIfAbsent(this, listener) == null) {
                    incompleteSince = nanoTime.getAsLong();
                }
            }
        }

        void markComplete() {
            synchronized (MemoryBudget.this) {
                evictionListeners.remove(this);
            }
        }

        void release() {
            synchronized (MemoryBudget.this) {
                evictionListeners.remove(this);
                shrink(0);
                released = true;
            }
        }
    }
}

package dev.windlass.internal.store.workflow;

import dev.windlass.internal.util.Futures;
import dev.windlass.internal.util.Timers;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Delivers the outboxes that this client's calls report as having entries. It has no thread, and makes no call while there are
 * none. Each target has its own delivery in flight, so a target that is unavailable delays no other.
 */
public final class OutboxRelay {
    private static final Logger LOG = LoggerFactory.getLogger(OutboxRelay.class);

    /** Longer than the relay's lease, so that a process which can deliver takes over from one which cannot. */
    private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(2500);

    private final OutboxStore store;
    private final Map<String, Source> sourceByQueue = new ConcurrentHashMap<>();
    private int activeCallCount;
    private volatile boolean closed;

    public OutboxRelay(OutboxStore store) {
        this.store = store;
    }

    /** Starts to deliver the queue's entries, and does not block. */
    public void relayQueue(String queue) {
        sourceByQueue.computeIfAbsent(queue, Source::new).requestTake();
    }

    /** Lets the deliveries in progress finish, for at most {@code timeout}. Another process delivers what is left. */
    public synchronized void close(Duration timeout) {
        long deadlineNanos = System.nanoTime() + timeout.toNanos();
        try {
            for (long left = timeout.toNanos();
                    activeCallCount > 0 && left > 0;
                    left = deadlineNanos - System.nanoTime()) {
                TimeUnit.NANOSECONDS.timedWait(this, left);
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
        closed = true;
    }

    private synchronized void addActiveCalls(int count) {
        activeCallCount += count;
        if (activeCallCount == 0) {
            notifyAll();
        }
    }

    private <T> void trackCall(CompletableFuture<T> call, Consumer<T> onSuccess, Consumer<Throwable> onFailure) {
        addActiveCalls(1);
        call.whenComplete((value, error) -> {
            try {
                if (error == null) {
                    onSuccess.accept(value);
                } else if (!closed) {
                    onFailure.accept(Futures.cause(error));
                }
            } finally {
                addActiveCalls(-1);
            }
        });
    }

    /** The relay's state for one queue's outbox. */
    private final class Source {
        private final String queue;
        private final Map<String, Long> deliveredSequences = new HashMap<>();
        private final Set<String> busyTargets = new HashSet<>();
        private boolean takeInFlight;
        private boolean takeRequested;
        private boolean failing;

        Source(String queue) {
            this.queue = queue;
        }

        synchronized void requestTake() {
            takeRequested = takeInFlight;
            if (takeInFlight || closed) {
                return;
            }
            takeInFlight = true;
            Map<String, Long> acknowledged = Map.copyOf(deliveredSequences);
            trackCall(
                    store.takeForRelay(queue, acknowledged, busyTargets, false),
                    taken -> onTaken(acknowledged, taken),
                    error -> retryLater(error, this::retryTake));
        }

        private synchronized void retryTake() {
            takeInFlight = false;
            requestTake();
        }

        private synchronized void onTaken(Map<String, Long> acknowledged, OutboxStore.Taken taken) {
            takeInFlight = false;
            acknowledged.forEach(deliveredSequences::remove);
            for (OutboxStore.Entries entries : taken.streams()) {
                busyTargets.add(entries.target());
                trackCall(
                        store.deliver(entries),
                        _ -> onDelivered(entries),
                        error -> retryLater(error, () -> releaseTarget(entries.target())));
            }
            if (takeRequested || taken.hasMore()) {
                requestTake();
            }
        }

        private synchronized void onDelivered(OutboxStore.Entries entries) {
            failing &= busyTargets.size() > 1;
            deliveredSequences.put(entries.target(), entries.getLastSequence());
            releaseTarget(entries.target());
        }

        private synchronized void releaseTarget(String target) {
            busyTargets.remove(target);
            requestTake();
        }

        private synchronized void retryLater(Throwable error, Runnable retry) {
            if (!failing) {
                LOG.warn(
                        "Cannot deliver the workflow messages of queue {}, and keeps trying: {}",
                        queue,
                        error.toString());
            }
            failing = true;
            Timers.after(RETRY_NANOS, retry);
        }
    }
}

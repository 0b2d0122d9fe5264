package dev.windlass.scheduler.internal.tick;

import dev.windlass.scheduler.internal.support.IntervalTimer;
import dev.windlass.scheduler.internal.support.WakeupTimes;
import dev.windlass.spi.scheduler.LeaderLock;
import dev.windlass.spi.scheduler.SchedulerStore;
import dev.windlass.spi.scheduler.TickSequence;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** The loop that fires ticks. One thread calls {@link #runIteration} and owns all state; other threads post tasks to it. */
public final class TickDispatcher {
    /** A longer time in which no scheduler fires is downtime. A shorter one, such as a restart, only delays ticks. */
    public static final Duration MAX_GAP = Duration.ofSeconds(5);

    private static final long MAX_WAIT_MILLIS = 500;
    private static final Duration POLL_INTERVAL = Duration.ofSeconds(2);
    private static final long MAX_RETAINED_BYTES = 64 << 20;

    private final SchedulerStore store;
    private final Runnable waker;
    private final TickCounts counts = new TickCounts();
    private final Queue<Runnable> postedTasks = new ConcurrentLinkedQueue<>();
    private final WakeupTimes wakeupTimes = new WakeupTimes();
    private final Map<String, QueueTickDispatcher> dispatcherByQueue = new HashMap<>();
    private final Deque<QueueTickDispatcher> pollOrder = new ArrayDeque<>();
    private final IntervalTimer pollTimer = new IntervalTimer();
    private long lockExpiresAt;
    private long downtimeEndedAt;
    private volatile long progressAtNanos = System.nanoTime();
    private volatile @Nullable Throwable failure;

    public TickDispatcher(SchedulerStore store, Runnable waker) {
        this.store = store;
        this.waker = waker;
    }

    public SchedulerStore.Subscription subscribe() {
        return store.subscribe(
                SchedulerStore.Topic.TICK_DUE,
                (queue, dueAt) -> {
                    wakeupTimes.add(queue, dueAt);
                    waker.run();
                },
                () -> postTask(() -> pollOrder.forEach(dispatcher -> dispatcher.requestReread(0))));
    }

    /** Fires until the lock expires. */
    public void startFiring(LeaderLock.Leader lock) {
        postTask(() -> {
            if (!lock.renewed() || lock.downtimeEndedAt() != downtimeEndedAt) {
                pollOrder.forEach(dispatcher -> dispatcher.restart(lock.downtimeEndedAt()));
            }
            lockExpiresAt = lock.expiresAt();
            downtimeEndedAt = lock.downtimeEndedAt();
            lock.changedQueues().forEach(queue -> getDispatcher(queue).requestReread(0));
        });
    }

    public void stopFiring() {
        postTask(() -> {
            lockExpiresAt = 0;
            failure = null;
            dispatcherByQueue.clear();
            pollOrder.clear();
        });
    }

    /** Handles responses and notifications, and sends the calls that are due. Returns how long to wait. */
    public Duration runIteration() {
        // Only the tasks posted so far, so that a stream of responses cannot delay a tick.
        for (int remaining = postedTasks.size(); remaining > 0; remaining--) {
            postedTasks.remove().run();
            progressAtNanos = System.nanoTime();
        }
        wakeupTimes.drain((queue, dueAt) -> {
            if (lockExpiresAt > 0) {
                getDispatcher(queue).requestReread(dueAt);
            }
        });
        long now = store.nowMillis();
        long nextCallAt = now < lockExpiresAt ? sendDueCalls(now) : TickSequence.NEVER;
        progressAtNanos = System.nanoTime();
        return Duration.ofMillis(Math.clamp(nextCallAt - store.nowMillis(), 0, MAX_WAIT_MILLIS));
    }

    public Duration getTimeSinceProgress() {
        return Duration.ofNanos(System.nanoTime() - progressAtNanos);
    }

    /** Why some queue's schedules cannot be fired. */
    public Optional<Throwable> getFailure() {
        return Optional.ofNullable(failure);
    }

    public TickCounts getCounts() {
        return counts;
    }

    /** For the dispatcher's thread only. */
    public boolean hasCallInFlight() {
        return pollOrder.stream().anyMatch(QueueTickDispatcher::hasCallInFlight);
    }

    /** When the next schedule is due. For the dispatcher's thread only. */
    public long getNextDueAt() {
        return pollOrder.stream()
                .mapToLong(QueueTickDispatcher::getNextDueAt)
                .min()
                .orElse(TickSequence.NEVER);
    }

    private long sendDueCalls(long now) {
        pollNextQueue();
        long retainedBytes = pollOrder.stream()
                .mapToLong(QueueTickDispatcher::getRetainedBytes)
                .sum();
        long nextCallAt = TickSequence.NEVER;
        Throwable anyFailure = null;
        for (QueueTickDispatcher dispatcher : pollOrder) {
            nextCallAt = Math.min(nextCallAt, dispatcher.sendDueCall(now, retainedBytes < MAX_RETAINED_BYTES));
            anyFailure = dispatcher.getFailure().orElse(anyFailure);
            progressAtNanos = System.nanoTime();
        }
        failure = anyFailure;
        return nextCallAt;
    }

    /** Rereads one queue in round-robin order, in case a notification was lost. */
    private void pollNextQueue() {
        if (!pollOrder.isEmpty() && pollTimer.restartIfElapsed(POLL_INTERVAL)) {
            QueueTickDispatcher dispatcher = pollOrder.removeFirst();
            pollOrder.addLast(dispatcher);
            dispatcher.requestReread(0);
        }
    }

    private QueueTickDispatcher getDispatcher(String queue) {
        return dispatcherByQueue.computeIfAbsent(queue, _ -> {
            QueueTickDispatcher dispatcher = new QueueTickDispatcher(queue, store, this::postTask, counts);
            dispatcher.restart(downtimeEndedAt);
            pollOrder.addLast(dispatcher);
            return dispatcher;
        });
    }

    private void postTask(Runnable task) {
        postedTasks.add(task);
        waker.run();
    }
}

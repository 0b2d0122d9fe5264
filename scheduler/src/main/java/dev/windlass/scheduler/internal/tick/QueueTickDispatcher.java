package dev.windlass.scheduler.internal.tick;

import dev.windlass.error.StorageException;
import dev.windlass.internal.util.Futures;
import dev.windlass.scheduler.internal.support.RetryBackoff;
import dev.windlass.spi.scheduler.DueSchedule;
import dev.windlass.spi.scheduler.SchedulerStore;
import dev.windlass.spi.scheduler.TickSequence;
import dev.windlass.spi.scheduler.TickStep;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Fires one queue's schedules. It reads those that are due in the next few seconds and prepares their steps, so that only
 * the call remains at the due time. It has one call in flight, never blocks, and is confined to the dispatcher's thread.
 */
final class QueueTickDispatcher {
    private static final Logger LOG = LoggerFactory.getLogger(QueueTickDispatcher.class);
    private static final long PREFETCH_MILLIS = 3000;
    private static final long HORIZON_MILLIS = PREFETCH_MILLIS + 1000;

    /** A tick that is later than this counts as one in downtime, whatever delayed it. */
    private static final long MAX_LATENESS_MILLIS = 60_000;

    private final String queue;
    private final SchedulerStore store;
    private final Executor dispatcherThread;
    private final TickCounts counts;
    private final DueStepQueue dueSteps = new DueStepQueue();
    private final RetryBackoff backoff = new RetryBackoff(Duration.ofMillis(500), Duration.ofSeconds(2));

    // Every step that is due before both of these times is in dueSteps.
    private long unreadFrom;
    private long rereadFrom = TickSequence.NEVER;
    private @Nullable String lastReadId;

    private boolean callInFlight;
    private int generation;
    private long downtimeEndedAt;
    private long failingSince = TickSequence.NEVER;
    private @Nullable Throwable failure;

    QueueTickDispatcher(String queue, SchedulerStore store, Executor dispatcherThread, TickCounts counts) {
        this.queue = queue;
        this.store = store;
        this.dispatcherThread = dispatcherThread;
        this.counts = counts;
    }

    /** Records that a schedule may have become due at {@code dueAt}. */
    void requestReread(long dueAt) {
        rereadFrom = Math.min(rereadFrom, dueAt);
    }

    /** Discards all that was read and planned. Ticks before {@code downtimeEnd} then count as ticks in downtime. */
    void restart(long downtimeEnd) {
        downtimeEndedAt = Math.max(downtimeEndedAt, downtimeEnd);
        generation++;
        dueSteps.clear();
        requestReread(0);
    }

    /**
     * Sends the call that is due now, if any.
     *
     * @param mayPrefetch false while the prepared steps of all queues are at their memory limit
     * @return when to call again, unless a response or a notification comes first
     */
    long sendDueCall(long now, boolean mayPrefetch) {
        if (callInFlight || backoff.isBackingOff()) {
            return TickSequence.NEVER;
        }
        long readAt = Math.min(unreadFrom, rereadFrom) - (mayPrefetch ? PREFETCH_MILLIS : 0);
        if (dueSteps.getFirstDueAt() <= now) {
            fireDueSteps(now);
        } else if (readAt <= now) {
            readDueSchedules(now, mayPrefetch ? now + HORIZON_MILLIS : now);
        }
        return callInFlight ? TickSequence.NEVER : Math.min(dueSteps.getFirstDueAt(), readAt);
    }

    boolean hasCallInFlight() {
        return callInFlight;
    }

    long getNextDueAt() {
        return Math.min(dueSteps.getFirstDueAt(), Math.min(unreadFrom, rereadFrom));
    }

    long getRetainedBytes() {
        return dueSteps.getRetainedBytes();
    }

    Optional<Throwable> getFailure() {
        return Optional.ofNullable(failure);
    }

    private void readDueSchedules(long now, long to) {
        if (rereadFrom <= unreadFrom) {
            unreadFrom = rereadFrom;
            lastReadId = null;
        }
        rereadFrom = TickSequence.NEVER;
        if (now - failingSince > TickDispatcher.MAX_GAP.toMillis()) {
            downtimeEndedAt = now;
        }
        handleResponse(store.readDueSchedules(queue, unreadFrom, lastReadId, to), now, page -> {
            List<DueSchedule> schedules = page.schedules();
            schedules.forEach(stored -> addStep(new PendingStep(stored)));
            unreadFrom = page.nextDueAt();
            lastReadId = !schedules.isEmpty() && schedules.getLast().dueAt() == unreadFrom
                    ? schedules.getLast().id()
                    : null;
            // A Redis that is out of memory still serves reads, so a read proves nothing while a tick is due.
            if (getNextDueAt() > now) {
                clearFailure();
            }
        });
    }

    private void fireDueSteps(long now) {
        List<PendingStep> steps = dueSteps.takeDueSteps(now, getDowntimeEnd(now));
        List<TickStep> prepared = steps.stream()
                .map(step -> step.prepare(now, getDowntimeEnd(now)))
                .toList();
        handleResponse(store.fireTicks(queue, prepared), now, result -> {
            counts.add(result);
            clearFailure();
            for (int i = 0; i < steps.size(); i++) {
                if (i < result.steps().size()) {
                    scheduleNextStep(steps.get(i), result.steps().get(i), now);
                } else {
                    dueSteps.put(steps.get(i));
                }
            }
        });
    }

    private void scheduleNextStep(PendingStep step, SchedulerStore.StepResult result, long now) {
        boolean alreadyRead = result.dueAt() < unreadFrom && result.dueAt() <= now + HORIZON_MILLIS;
        Optional<PendingStep> next =
                result.applied() && alreadyRead ? step.findNextStep(result.dueAt()) : Optional.empty();
        next.ifPresentOrElse(this::addStep, () -> requestReread(result.dueAt()));
    }

    /** A step that is already due may be a long catch-up, so it is prepared only when it is sent. */
    private void addStep(PendingStep step) {
        long now = store.nowMillis();
        if (dueSteps.put(step) && step.dueAt() > now) {
            step.prepare(now, getDowntimeEnd(now));
        }
    }

    private long getDowntimeEnd(long now) {
        return Math.max(downtimeEndedAt, now - MAX_LATENESS_MILLIS);
    }

    /** Ignores a response to a call that was sent before the latest {@link #restart}. */
    private <T> void handleResponse(CompletableFuture<T> call, long sentAt, Consumer<T> onResponse) {
        callInFlight = true;
        int sentGeneration = generation;
        call.whenCompleteAsync(
                (response, error) -> {
                    callInFlight = false;
                    try {
                        if (error != null) {
                            recordFailure(Futures.cause(error), sentAt);
                        } else if (sentGeneration == generation) {
                            onResponse.accept(response);
                        }
                    } catch (RuntimeException e) {
                        recordFailure(e, sentAt);
                    }
                },
                dispatcherThread);
    }

    private void recordFailure(Throwable error, long sentAt) {
        if (failure == null) {
            Throwable unexpected = error instanceof StorageException ? null : error;
            LOG.warn(
                    "Cannot fire the schedules of queue {}, and keeps trying: {}",
                    queue,
                    error.getMessage(),
                    unexpected);
        }
        failure = error;
        failingSince = Math.min(failingSince, sentAt);
        backoff.recordFailure();
        restart(downtimeEndedAt);
    }

    private void clearFailure() {
        if (failure != null) {
            LOG.info("The schedules of queue {} fire again", queue);
        }
        failure = null;
        failingSince = TickSequence.NEVER;
        backoff.reset();
    }
}

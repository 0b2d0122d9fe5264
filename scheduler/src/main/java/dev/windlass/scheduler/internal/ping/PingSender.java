package dev.windlass.scheduler.internal.ping;

import static java.util.Objects.requireNonNull;

import dev.windlass.internal.util.Futures;
import dev.windlass.scheduler.internal.support.IntervalTimer;
import dev.windlass.scheduler.internal.support.RetryBackoff;
import dev.windlass.scheduler.internal.support.WakeupTimes;
import dev.windlass.spi.scheduler.PingCursor;
import dev.windlass.spi.scheduler.SchedulerStore;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Calls a schedule's URL after a success. One ping covers all unreported successes, and none is sent once a later run has
 * failed. The cursors are in Redis, so only a leader that dies between a ping and its cursor update causes a repeat.
 */
public final class PingSender {
    private static final Logger LOG = LoggerFactory.getLogger(PingSender.class);
    private static final Duration POLL_INTERVAL = Duration.ofSeconds(3);
    private static final Duration MAX_RETRY_DELAY = Duration.ofSeconds(30);

    private record PingInFlight(PingCursor cursor, CompletableFuture<Optional<String>> error) {}

    private final SchedulerStore store;
    private final Map<String, URI> urlById;
    private final BooleanSupplier isLeader;
    private final Runnable waker;
    private final PingClient client = new PingClient();
    private final long startedAtNanos = System.nanoTime();
    private final IntervalTimer pollTimer = new IntervalTimer();
    private final WakeupTimes queuesWithSuccess = new WakeupTimes();
    private final Map<String, PingInFlight> inFlightById = new HashMap<>();
    private final Map<String, PingCursor> unsavedCursorById = new HashMap<>();
    private final Map<String, RetryBackoff> backoffById = new HashMap<>();
    private Map<String, List<String>> idsByQueue = Map.of();

    public PingSender(SchedulerStore store, Map<String, URI> urlById, BooleanSupplier isLeader, Runnable waker) {
        this.store = store;
        this.urlById = urlById;
        this.isLeader = isLeader;
        this.waker = waker;
    }

    public SchedulerStore.Subscription subscribe() {
        return store.subscribe(
                SchedulerStore.Topic.RUN_SUCCEEDED,
                (queue, time) -> {
                    queuesWithSuccess.add(queue, time);
                    waker.run();
                },
                () -> {});
    }

    public synchronized Duration runIteration() {
        Set<String> queues = collectResponses();
        if (!isLeader.getAsBoolean()) {
            queuesWithSuccess.drain((_, _) -> {});
            pollTimer.reset();
        } else if (pollTimer.restartIfElapsed(POLL_INTERVAL.plusSeconds(idsByQueue.size()))) {
            idsByQueue = store.groupIdsByQueue(List.copyOf(urlById.keySet()));
            unsavedCursorById
                    .keySet()
                    .retainAll(
                            idsByQueue.values().stream().flatMap(List::stream).toList());
            queues.addAll(idsByQueue.keySet());
        } else {
            queuesWithSuccess.drain((queue, _) -> queues.add(queue));
        }
        updateCursors(queues, this::sendPingIfDue);
        return Duration.ofSeconds(1);
    }

    /** Waits for the pings in flight and saves their cursors, so that the next leader does not send them again. */
    public synchronized void flush() {
        inFlightById.values().forEach(ping -> ping.error().join());
        updateCursors(collectResponses(), _ -> {});
    }

    /** Returns the queues that have a cursor to save. */
    private Set<String> collectResponses() {
        for (PingInFlight ping : List.copyOf(inFlightById.values())) {
            String id = ping.cursor().scheduleId();
            if (ping.error().isDone()) {
                inFlightById.remove(id);
                ping.error().join().ifPresentOrElse(error -> recordFailure(id, error), () -> {
                    backoffById.remove(id);
                    unsavedCursorById.put(id, ping.cursor());
                });
            }
        }
        return idsByQueue.entrySet().stream()
                .filter(entry -> entry.getValue().stream().anyMatch(unsavedCursorById::containsKey))
                .map(Map.Entry::getKey)
                .collect(Collectors.toCollection(HashSet::new));
    }

    private void recordFailure(String id, String error) {
        if (!backoffById.containsKey(id)) {
            LOG.warn("The ping of schedule {} failed, and will be retried: {}", id, error);
        }
        backoffById
                .computeIfAbsent(id, _ -> new RetryBackoff(POLL_INTERVAL, MAX_RETRY_DELAY))
                .recordFailure();
    }

    /** The calls are concurrent, so all unavailable queues together cost one timeout. */
    private void updateCursors(Set<String> queues, Consumer<PingCursor> onCursor) {
        List<CompletableFuture<List<PingCursor>>> calls = new ArrayList<>();
        for (String queue : queues) {
            List<String> ids = idsByQueue.getOrDefault(queue, List.of());
            List<PingCursor> pinged = ids.stream()
                    .map(unsavedCursorById::get)
                    .filter(Objects::nonNull)
                    .toList();
            calls.add(store.updatePingCursors(queue, ids, pinged, store.getMillisAt(startedAtNanos)));
        }
        for (CompletableFuture<List<PingCursor>> call : calls) {
            for (PingCursor cursor : Futures.join(call.exceptionally(_ -> List.of()))) {
                unsavedCursorById.remove(cursor.scheduleId());
                onCursor.accept(cursor);
            }
        }
        calls.forEach(Futures::join);
    }

    private void sendPingIfDue(PingCursor cursor) {
        String id = cursor.scheduleId();
        RetryBackoff backoff = backoffById.get(id);
        boolean backingOff = backoff != null && backoff.isBackingOff();
        if (cursor.pingDue() && !inFlightById.containsKey(id) && !backingOff && isLeader.getAsBoolean()) {
            CompletableFuture<Optional<String>> error = client.sendPing(requireNonNull(urlById.get(id)));
            inFlightById.put(id, new PingInFlight(cursor, error));
            error.thenRun(waker);
        }
    }
}

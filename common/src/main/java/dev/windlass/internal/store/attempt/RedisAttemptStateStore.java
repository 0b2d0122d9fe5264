package dev.windlass.internal.store.attempt;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.store.job.AttemptData;
import dev.windlass.internal.util.Timers;
import dev.windlass.json.JsonText;
import dev.windlass.spi.worker.AttemptStateStore;
import dev.windlass.spi.worker.ClaimedJob;
import io.github.resilience4j.core.IntervalFunction;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An attempt's state in Redis. One update is in flight at a time, and what the handler writes meanwhile is merged into the
 * next, so a handler may report progress as often as it likes.
 */
final class RedisAttemptStateStore implements AttemptStateStore.Persistent {
    private static final int MAX_PENDING_LOG_CHARS = 64 * 1024;
    private static final IntervalFunction RETRY_MILLIS = IntervalFunction.ofRandomized(100);

    /** Progress and log lines are sent at most this often, unless they accompany a durable write. */
    private static final long MIN_INTERVAL_NANOS = MILLISECONDS.toNanos(100);

    /** What the next update will carry. */
    private static final class PendingUpdate {
        final List<byte[]> steps = new ArrayList<>(1);
        final StringBuilder log = new StringBuilder(0);
        final CompletableFuture<Void> stored = new CompletableFuture<>();
        byte @Nullable [] checkpoint;
        byte @Nullable [] progress;
        boolean confirm;
        boolean urgent;
    }

    private final ScriptExecutor executor;
    private final Consumer<AttemptDataUpdate> sender;
    private final ClaimedJob job;
    private final BooleanSupplier stopped;
    private @Nullable PendingUpdate pending;
    private @Nullable PendingUpdate inFlight;
    private long nextSendNanos = System.nanoTime();
    private boolean sendScheduled;

    RedisAttemptStateStore(
            ScriptExecutor executor, Consumer<AttemptDataUpdate> sender, ClaimedJob job, BooleanSupplier stopped) {
        this.executor = executor;
        this.sender = sender;
        this.job = job;
        this.stopped = stopped;
    }

    @Override
    public CompletableFuture<Saved> load() {
        return AttemptData.read(executor, job.id(), AttemptData.workNames(job.steps(), job.hasCheckpoint()))
                .thenApply(values -> {
                    byte[] checkpoint = values.get("checkpoint");
                    return new Saved(
                            AttemptData.steps(values, executor.cipher()),
                            checkpoint == null
                                    ? null
                                    : JsonText.trusted(executor.cipher().decrypt(checkpoint)));
                });
    }

    @Override
    public CompletableFuture<Void> confirmClaim() {
        return write(true, update -> update.confirm = true);
    }

    @Override
    public CompletableFuture<Void> saveStep(String name, JsonText value) {
        byte[] step = AttemptData.step(name, value, executor.cipher());
        return write(true, update -> update.steps.add(step));
    }

    @Override
    public CompletableFuture<Void> saveCheckpoint(JsonText value) {
        return write(true, update -> update.checkpoint = executor.cipher().encrypt(value.bytes()));
    }

    @Override
    public void progress(JsonText value) {
        write(false, update -> update.progress = executor.cipher().encrypt(value.bytes()));
    }

    @Override
    public void log(String message) {
        String line = AttemptData.logLine(executor.nowMillis(), message, executor.cipher());
        write(false, update -> {
            if (update.log.append(line).length() > 2 * MAX_PENDING_LOG_CHARS) {
                update.log.delete(0, update.log.indexOf("\n", MAX_PENDING_LOG_CHARS) + 1);
            }
        });
    }

    @Override
    public synchronized CompletableFuture<Void> flush() {
        PendingUpdate last = pending != null ? pending : inFlight;
        if (last == null) {
            return completedFuture(null);
        }
        last.urgent = true;
        sendPending();
        return last.stored.handle((_, _) -> null);
    }

    private synchronized CompletableFuture<Void> write(boolean urgent, Consumer<PendingUpdate> change) {
        PendingUpdate update = pending == null ? new PendingUpdate() : pending;
        pending = update;
        change.accept(update);
        update.urgent |= urgent;
        sendPending();
        return update.stored;
    }

    private synchronized void sendPending() {
        PendingUpdate update = pending;
        if (update == null || inFlight != null) {
            return;
        }
        long delayNanos = update.urgent ? 0 : nextSendNanos - System.nanoTime();
        if (delayNanos <= 0) {
            pending = null;
            inFlight = update;
            sendUpdate(update);
        } else if (!sendScheduled) {
            sendScheduled = true;
            Timers.after(delayNanos, this::sendAfterInterval);
        }
    }

    private synchronized void sendAfterInterval() {
        sendScheduled = false;
        sendPending();
    }

    private void sendUpdate(PendingUpdate values) {
        AttemptDataUpdate update = new AttemptDataUpdate(
                job,
                values.confirm,
                values.steps,
                values.checkpoint,
                values.progress,
                values.log.toString(),
                new CompletableFuture<>());
        update.saved().whenComplete((saved, error) -> {
            if (error != null && update.isDurable() && !stopped.getAsBoolean()) {
                Timers.after(MILLISECONDS.toNanos(RETRY_MILLIS.apply(1)), () -> sendUpdate(values));
                return;
            }
            finishUpdate();
            if (error == null && saved) {
                values.stored.complete(null);
            } else {
                values.stored.completeExceptionally(error != null ? error : new StaleClaimException());
            }
        });
        sender.accept(update);
    }

    private synchronized void finishUpdate() {
        inFlight = null;
        nextSendNanos = System.nanoTime() + MIN_INTERVAL_NANOS;
        sendPending();
    }
}

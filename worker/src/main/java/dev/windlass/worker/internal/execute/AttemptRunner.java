package dev.windlass.worker.internal.execute;

import static java.util.Objects.requireNonNull;

import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.payload.PayloadCodec;
import dev.windlass.json.JsonText;
import dev.windlass.retry.Failure;
import dev.windlass.retry.Outcome;
import dev.windlass.worker.handler.Attempt;
import dev.windlass.worker.handler.Middleware;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs attempts of one handler: decodes the payload, calls the middleware and the handler, and yields the outcome. */
public final class AttemptRunner<T> {
    private final HandlerRegistration<T> registration;
    private final PayloadCodec codec;
    private final List<Middleware> middleware;

    public AttemptRunner(HandlerRegistration<T> registration, PayloadCodec codec, List<Middleware> middleware) {
        this.registration = registration;
        this.codec = codec;
        this.middleware = middleware;
    }

    /**
     * Calls the handler on this thread. {@code onOutcome} runs once the handler has ended and its writes are stored, on
     * whichever thread that happens.
     */
    public void runAttempt(RunningAttempt attempt, Consumer<Outcome> onOutcome) {
        if (registration.isBlocking()) {
            attempt.interruptCurrentThreadOnStop();
        }
        CompletionStage<?> stage;
        try (var _ = AttemptMdc.open(attempt)) {
            attempt.throwIfStopRequested();
            stage = invokeChain(decodePayload(attempt), attempt);
        } catch (Throwable thrown) {
            stage = CompletableFuture.failedFuture(thrown);
        }
        stage.handle((_, thrown) -> completeAttempt(attempt, thrown, onOutcome));
    }

    private Outcome completeAttempt(RunningAttempt attempt, @Nullable Throwable thrown, Consumer<Outcome> onOutcome) {
        if (registration.isBlocking()) {
            attempt.finishWorkflow(thrown);
        }
        Outcome outcome = attempt.resolveOutcome(thrown);
        CompletableFuture<Void> flushed = attempt.flushWrites();
        if (flushed == null) {
            onOutcome.accept(outcome);
        } else {
            flushed.thenRun(() -> onOutcome.accept(outcome));
        }
        return outcome;
    }

    private T decodePayload(RunningAttempt attempt) {
        var record = attempt.job().record();
        if (record == null) {
            throw attempt.endWith(Outcome.GaveUp.CORRUPT_RECORD);
        }
        try {
            return codec.decodePayload(
                    JsonText.trusted(record.payload()),
                    registration.type(),
                    attempt.origin().eventType());
        } catch (InvalidInputException e) {
            throw attempt.endWith(new Outcome.GaveUp(Failure.of(String.valueOf(e.getMessage())), "bad-payload"));
        } catch (PayloadCodec.UnknownNameException e) {
            // Version skew: a worker with newer code may get the retry.
            throw attempt.fail(String.valueOf(e.getMessage()), null);
        }
    }

    private CompletionStage<?> invokeChain(T job, RunningAttempt attempt) throws Exception {
        if (middleware.isEmpty()) {
            return invokeHandler(job, attempt);
        }
        AtomicReference<CompletionStage<?>> stage = new AtomicReference<>(HandlerRegistration.COMPLETED);
        try {
            invokeMiddleware(0, job, attempt, () -> stage.set(invokeHandler(job, attempt)));
        } catch (Throwable thrown) {
            // A loop handler that has started has to end before its attempt does.
            return requireNonNull(stage.get())
                    .handle((value, _) -> value)
                    .thenCompose(_ -> CompletableFuture.failedFuture(thrown));
        }
        return requireNonNull(stage.get());
    }

    private void invokeMiddleware(int index, T job, RunningAttempt attempt, Attempt.Work handler) throws Exception {
        if (index == middleware.size()) {
            handler.run();
        } else {
            middleware.get(index).around(job, attempt, () -> invokeMiddleware(index + 1, job, attempt, handler));
        }
    }

    private CompletionStage<?> invokeHandler(T job, RunningAttempt attempt) throws Exception {
        return requireNonNull(registration.handler().handle(job, attempt), "a loop handler must return a stage");
    }
}

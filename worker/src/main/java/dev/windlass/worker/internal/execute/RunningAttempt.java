package dev.windlass.worker.internal.execute;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.windlass.error.InvalidInputException;
import dev.windlass.error.TooLargeException;
import dev.windlass.internal.json.Durations;
import dev.windlass.internal.payload.PayloadCodec;
import dev.windlass.job.Origin;
import dev.windlass.json.JsonText;
import dev.windlass.retry.Failure;
import dev.windlass.retry.Outcome;
import dev.windlass.spi.worker.AttemptStateStore;
import dev.windlass.spi.worker.ClaimedJob;
import dev.windlass.spi.workflow.WorkflowStore;
import dev.windlass.worker.handler.Attempt;
import dev.windlass.worker.handler.LoopAttempt;
import dev.windlass.worker.loop.Loop;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The attempt that a handler receives. It collects the handler's outcome, and writes through an AttemptStateStore. */
public final class RunningAttempt extends AttemptWorkflow implements LoopAttempt {

    /**
     * The services that all attempts of one worker share.
     *
     * @param saveGuard throws if the calling thread must not call the named method, which saves a step or a checkpoint
     */
    public record Services(
            PayloadCodec codec,
            Loop loop,
            Function<RunningAttempt, AttemptStateStore> stateStores,
            Function<RunningAttempt, WorkflowStore> workflowStores,
            BiConsumer<Attempt, String> saveGuard) {}

    /** Unwinds a handler whose attempt has been ended. The outcome is recorded already. */
    private static final class AttemptEndedException extends RuntimeException {
        private final transient Outcome outcome;

        AttemptEndedException(Outcome outcome) {
            super("the attempt has ended as " + outcome.word(), null, false, false);
            this.outcome = outcome;
        }
    }

    private final ClaimedJob job;
    private final int maxAttempts;
    private final Services services;
    private final StopSignal signal = new StopSignal();
    private AttemptStateStore.Saved saved = AttemptStateStore.Saved.NOTHING;
    private @Nullable StepState stepState;
    private @Nullable AttemptStateStore stateStore;
    private volatile @Nullable Outcome explicitOutcome;
    private volatile @Nullable JsonText result;
    private volatile List<Consumer<Outcome>> endActions = List.of();

    public RunningAttempt(ClaimedJob job, int maxAttempts, Services services) {
        this.job = job;
        this.maxAttempts = maxAttempts;
        this.services = services;
    }

    public ClaimedJob job() {
        return job;
    }

    @Override
    RunningAttempt getAttempt() {
        return this;
    }

    Services services() {
        return services;
    }

    @Nullable
    Outcome getExplicitOutcome() {
        return explicitOutcome;
    }

    /** Returns whether this call stopped the attempt. Thread-safe. */
    public boolean requestStop(Outcome reason) {
        return signal.requestStop(reason);
    }

    void interruptCurrentThreadOnStop() {
        signal.interruptCurrentThreadOnStop();
    }

    /** Sets the state that earlier attempts saved. Call it before the handler starts. */
    public synchronized void restoreState(AttemptStateStore.Saved earlier) {
        saved = earlier;
    }

    @Override
    public String jobId() {
        return job.id().toString();
    }

    @Override
    public String queue() {
        return job.id().queue();
    }

    @Override
    public String idempotencyKey() {
        return job.idempotencyKey();
    }

    @Override
    public int number() {
        return job.failures() + 1;
    }

    @Override
    public int maxAttempts() {
        return maxAttempts;
    }

    @Override
    public Optional<OffsetDateTime> scheduledFor() {
        return Optional.ofNullable(origin().scheduledFor());
    }

    @Override
    public Optional<String> group() {
        return Optional.ofNullable(job.options().group());
    }

    @Override
    public Origin origin() {
        return job.options().origin();
    }

    @Override
    public Loop loop() {
        return services.loop();
    }

    @Override
    public <T extends @Nullable Object> T step(String name, Class<T> type, Callable<T> work) throws Exception {
        requireBlockingSaveAllowed("step");
        WorkflowState workflow = findWorkflowState();
        if (workflow != null) {
            workflow.advance();
        }
        JsonText savedValue = beginStep(name, type);
        if (savedValue == null) {
            flushWorkflow();
            savedValue = encodeStep(work.call(), type);
            flushWorkflow();
            awaitSave(finishStep(name, savedValue));
        }
        return decode("step", savedValue, type);
    }

    @Override
    public void step(String name, Work work) throws Exception {
        step(name, Boolean.class, () -> {
            work.run();
            return true;
        });
    }

    @Override
    public <T extends @Nullable Object> CompletionStage<T> stepAsync(
            String name, Class<T> type, Supplier<? extends CompletionStage<T>> work) {
        JsonText savedValue = beginStep(name, type);
        CompletionStage<JsonText> value = savedValue != null
                ? CompletableFuture.completedFuture(savedValue)
                : work.get()
                        .thenApply(done -> encodeStep(done, type))
                        .thenCompose(json -> finishStep(name, json).thenApply(_ -> json));
        return value.whenCompleteAsync((_, _) -> {}, loop()).thenApply(json -> decode("step", json, type));
    }

    private @Nullable JsonText beginStep(String name, Class<?> type) {
        throwIfStopRequested();
        return giveUpIfInvalid(() -> {
            services.codec().checkType("step", type);
            return getStepState().beginStep(name);
        });
    }

    private CompletableFuture<Void> finishStep(String name, JsonText value) {
        return giveUpIfInvalid(() -> {
            getStepState().finishStep(name, value);
            return getStateStore().saveStep(name, value);
        });
    }

    @Override
    public void checkpoint(Object position) {
        requireBlockingSaveAllowed("checkpoint");
        flushWorkflow();
        awaitSave(saveCheckpoint(position));
        throwIfStopRequested();
    }

    @Override
    public CompletionStage<Void> checkpointAsync(Object position) {
        return saveCheckpoint(position).whenCompleteAsync((_, _) -> throwIfStopRequested(), loop());
    }

    private CompletableFuture<Void> saveCheckpoint(Object position) {
        JsonText json = giveUpIfInvalid(() -> services.codec().encode("checkpoint", position));
        return giveUpIfInvalid(() -> {
            getStepState().setCheckpoint(json);
            return getStateStore().saveCheckpoint(json);
        });
    }

    @Override
    public <T> Optional<T> lastCheckpoint(Class<T> type) {
        return Optional.ofNullable(getStepState().getCheckpoint()).map(json -> decode("checkpoint", json, type));
    }

    /** Completed work is saved even while the attempt is being stopped, so this wait is uninterruptible. */
    static void awaitSave(CompletableFuture<Void> save) {
        try {
            save.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException failure ? failure : e;
        }
    }

    @Override
    public void progress(long done, long total) {
        getStateStore().progress(JsonText.trusted(("{\"done\":" + done + ",\"total\":" + total + "}").getBytes(UTF_8)));
    }

    @Override
    public void progress(Object value) {
        JsonText json = services.codec().encode("progress", value);
        if (json.bytes().length > AttemptStateStore.MAX_PROGRESS_BYTES) {
            throw new TooLargeException("progress", "is " + json.bytes().length + " bytes, and the limit is 16 KiB");
        }
        getStateStore().progress(json);
    }

    @Override
    public void result(@Nullable Object value) {
        result = Results.encodeResult(value, services.codec());
    }

    @Override
    public void log(String message) {
        getStateStore().log(message);
    }

    @Override
    public RuntimeException snooze(Duration delay) {
        throw endWith(new Outcome.Snoozed(Durations.check("snooze", delay), false));
    }

    @Override
    public RuntimeException throttle(Duration delay) {
        throw endWith(new Outcome.Snoozed(Durations.check("throttle", delay), true));
    }

    @Override
    public RuntimeException fail(String error, @Nullable Duration retryAfter) {
        throw endWith(new Outcome.Failed(
                Failure.of(error), retryAfter == null ? null : Durations.check("retryAfter", retryAfter)));
    }

    @Override
    public RuntimeException giveUp(String error) {
        throw endWith(Outcome.GaveUp.permanently(Failure.of(error)));
    }

    RuntimeException endWith(Outcome outcome) {
        explicitOutcome = requireNonNullElse(explicitOutcome, outcome);
        return new AttemptEndedException(outcome);
    }

    @Override
    public boolean stopRequested() {
        return signal.reason() != null;
    }

    @Override
    public void throwIfStopRequested() {
        Outcome reason = signal.reason();
        if (reason != null) {
            throw new CancellationException("the attempt was stopped: " + reason.word());
        }
    }

    @Override
    public void onStop(Runnable action) {
        signal.addAction(action);
    }

    @Override
    public synchronized void onEnd(Consumer<Outcome> action) {
        endActions = Stream.concat(endActions.stream(), Stream.of(action)).toList();
    }

    /**
     * Called on a blocking handler's thread once the handler has ended. It stores the buffered workflow updates, and lets the
     * job's suspension or its children decide the outcome.
     */
    void finishWorkflow(@Nullable Throwable thrown) {
        if (findWorkflowState() == null && (job.workflowKeys().isEmpty() || thrown != null)) {
            return;
        }
        try {
            if (!stopRequested()) {
                explicitOutcome = WorkflowOutcomes.resolve(loadWorkflowState(), getHandlerOutcome(thrown), thrown);
            }
            if (!(explicitOutcome instanceof Outcome.Suspended)) {
                flushWorkflow();
            }
        } catch (AttemptEndedException e) {
            explicitOutcome = e.outcome;
        } catch (RuntimeException e) {
            explicitOutcome = ExceptionOutcomes.classifyException(e);
        }
    }

    private Outcome getHandlerOutcome(@Nullable Throwable thrown) {
        Outcome explicit = explicitOutcome;
        if (explicit != null) {
            return explicit;
        }
        return thrown == null ? new Outcome.Succeeded(result) : ExceptionOutcomes.classifyException(thrown);
    }

    /** Called once the handler has ended. A stop overrides the handler's explicit outcome, which overrides an exception. */
    Outcome resolveOutcome(@Nullable Throwable thrown) {
        Outcome stopped = signal.close();
        Outcome outcome = stopped != null ? stopped : getHandlerOutcome(thrown);
        for (Consumer<Outcome> action : endActions) {
            StopSignal.runCallback(() -> action.accept(outcome));
        }
        return outcome;
    }

    /** Completes once the attempt's writes are stored; null if there were none. */
    synchronized @Nullable CompletableFuture<Void> flushWrites() {
        return stateStore == null ? null : stateStore.flush();
    }

    private synchronized AttemptStateStore getStateStore() {
        if (stateStore == null) {
            stateStore = services.stateStores().apply(this);
        }
        return stateStore;
    }

    private synchronized StepState getStepState() {
        if (stepState == null) {
            stepState = new StepState(saved);
        }
        return stepState;
    }

    private JsonText encodeStep(@Nullable Object value, Class<?> type) {
        return giveUpIfInvalid(() -> services.codec().encode("step", value, type));
    }

    @SuppressWarnings("NullAway") // A step whose work returned null gives null again.
    <T extends @Nullable Object> T decode(String field, JsonText json, Class<T> type) {
        return giveUpIfInvalid(() -> services.codec().decode(field, json, type));
    }

    /** Every retry would repeat a step that cannot be saved or read, so the failure is permanent. */
    <T extends @Nullable Object> T giveUpIfInvalid(Supplier<T> action) {
        try {
            return action.get();
        } catch (InvalidInputException e) {
            throw endWith(Outcome.GaveUp.permanently(Failure.of(e)));
        }
    }

    private void requireBlockingSaveAllowed(String method) {
        if (loop().inLoop()) {
            throw new IllegalStateException(method + "() would block the event loop; use " + method + "Async()");
        }
        services.saveGuard().accept(this, method);
    }
}

package dev.windlass.worker.internal.execute;

import dev.windlass.error.MissingKeyException;
import dev.windlass.error.StorageException;
import dev.windlass.internal.json.Durations;
import dev.windlass.internal.json.Validation;
import dev.windlass.internal.payload.PayloadCodec;
import dev.windlass.internal.text.Strings;
import dev.windlass.job.Job;
import dev.windlass.job.NewJob;
import dev.windlass.json.ResultsField;
import dev.windlass.retry.Failure;
import dev.windlass.retry.Outcome;
import dev.windlass.retry.RetryPolicy;
import dev.windlass.spi.workflow.WorkflowEntry;
import dev.windlass.spi.workflow.WorkflowEntry.ChildKind;
import dev.windlass.spi.workflow.WorkflowKeys;
import dev.windlass.spi.workflow.WorkflowStore;
import dev.windlass.spi.workflow.WorkflowUpdate;
import dev.windlass.worker.handler.Awaitable;
import dev.windlass.worker.handler.Batch;
import dev.windlass.worker.handler.Child;
import dev.windlass.worker.handler.SignalWait;
import dev.windlass.worker.handler.WorkflowOperations;
import dev.windlass.workflow.WorkflowInfo;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Implements the workflow operations of an attempt. They run on the handler's thread, and load the state at their first use. */
abstract sealed class AttemptWorkflow implements WorkflowOperations permits RunningAttempt {
    private static final Duration LOAD_RETRY_DELAY = Duration.ofSeconds(5);

    private volatile @Nullable WorkflowState state;
    private @Nullable Map<String, Integer> callCounts;

    abstract RunningAttempt getAttempt();

    /** Null if the attempt has used no workflow operation. */
    final @Nullable WorkflowState findWorkflowState() {
        return state;
    }

    final WorkflowState loadWorkflowState() {
        WorkflowState loaded = state;
        if (loaded == null) {
            RunningAttempt attempt = getAttempt();
            try {
                loaded = new WorkflowState(
                        attempt, attempt.services().workflowStores().apply(attempt));
            } catch (WorkflowStore.CorruptStateException e) {
                throw attempt.endWith(new Outcome.GaveUp(Failure.of(String.valueOf(e.getMessage())), "corrupt"));
            } catch (MissingKeyException | StorageException e) {
                throw attempt.endWith(new Outcome.Interrupted(String.valueOf(e.getMessage()), LOAD_RETRY_DELAY));
            }
            state = loaded;
        }
        return loaded;
    }

    /** A step or a checkpoint lets later attempts skip code, so the decisions and spawns before it are stored first. */
    final void flushWorkflow() {
        WorkflowState loaded = state;
        if (loaded != null) {
            getAttempt().giveUpIfInvalid(() -> {
                RunningAttempt.awaitSave(loaded.store().flush());
                return loaded;
            });
        }
    }

    private WorkflowState beginCall(String method) {
        RunningAttempt attempt = getAttempt();
        if (attempt.loop().inLoop()) {
            throw attempt.giveUp(
                    "attempt." + method + "() would block the event loop; use a blocking handler for a workflow");
        }
        attempt.services().saveGuard().accept(attempt, method);
        return loadWorkflowState();
    }

    /** Returns {@code name} for the first call with this method and name in the attempt, and then name#2, name#3 and so on. */
    private String numberCall(String method, String name) {
        callCounts = callCounts == null ? new HashMap<>() : callCounts;
        int number = callCounts.merge(method + " " + name, 1, Integer::sum);
        return number == 1 ? name : name + "#" + number;
    }

    private long getTimeAfter(WorkflowState workflow, String field, Duration duration) {
        return workflow.store().nowMillis()
                + getAttempt()
                        .giveUpIfInvalid(() -> Durations.check(field, duration))
                        .toMillis();
    }

    @Override
    public void sleepUntil(String name, Instant time) {
        WorkflowState workflow = beginCall("sleepUntil");
        Instant checked = getAttempt().giveUpIfInvalid(() -> Durations.checkTime("time", time));
        workflow.awaitAny(List.of(
                TimerHandle.start(workflow, name, checked.plusNanos(999_999).toEpochMilli())));
    }

    @Override
    public Awaitable startTimer(String name, Duration duration) {
        WorkflowState workflow = beginCall("sleep");
        return TimerHandle.start(workflow, name, getTimeAfter(workflow, "duration", duration));
    }

    @Override
    public <T> Optional<T> awaitSignal(String name, Class<T> type, Duration timeout) {
        return expectSignal(numberCall("awaitSignal", name), name, type, timeout)
                .join();
    }

    @Override
    public <T> T awaitSignal(String name, Class<T> type) {
        return expectSignal(numberCall("awaitSignal", name), name, type, null)
                .join()
                .orElseThrow();
    }

    @Override
    public <T> SignalWait<T> expectSignal(
            String waitName, String signalName, Class<T> type, @Nullable Duration timeout) {
        WorkflowState workflow = beginCall("awaitSignal");
        PayloadCodec codec = getAttempt().services().codec();
        getAttempt().giveUpIfInvalid(() -> {
            codec.checkType("signal", type);
            return Validation.key("signalName", signalName);
        });
        long deadline = timeout == null ? WorkflowEntry.NO_DEADLINE : getTimeAfter(workflow, "timeout", timeout);
        return new SignalHandle<>(workflow, codec, waitName, signalName, type, deadline);
    }

    @Override
    public <T> Child<T> spawn(String name, Job job, Class<T> resultType) {
        WorkflowState workflow = beginCall("spawn");
        String key = ChildrenHandle.spawnOnce(workflow, name, ChildKind.SINGLE, Stream.of(job));
        return new ChildrenHandle.OfChild<>(workflow, key, json -> getAttempt().decode("result", json, resultType));
    }

    @Override
    public String spawnDetached(String name, Job job) {
        WorkflowState workflow = beginCall("spawnDetached");
        String key = ChildrenHandle.spawnOnce(workflow, name, ChildKind.DETACHED, Stream.of(job));
        return new ChildrenHandle.OfChild<>(workflow, key, json -> json).id();
    }

    @Override
    public Batch spawnAll(String name, Stream<? extends Job> jobs) {
        WorkflowState workflow = beginCall("spawnAll");
        return new ChildrenHandle.OfBatch(workflow, ChildrenHandle.spawnOnce(workflow, name, ChildKind.BATCH, jobs));
    }

    @Override
    public Batch openBatch(String name, Stream<? extends Job> initialJobs) {
        WorkflowState workflow = beginCall("openBatch");
        return new ChildrenHandle.OfBatch(
                workflow, ChildrenHandle.spawnOnce(workflow, name, ChildKind.OPEN_BATCH, initialJobs));
    }

    @Override
    public Awaitable awaitFirst(String name, Awaitable... candidates) {
        WorkflowState workflow = beginCall("awaitFirst");
        List<WorkflowState.Handle> handles = toHandles(List.of(candidates));
        String key = WorkflowKeys.createKey("first", name);
        WorkflowEntry.Decision saved = workflow.beginOperation(key, name, WorkflowEntry.Decision.class);
        if (saved != null) {
            return handles.stream()
                    .filter(handle -> handle.getWaitKeys().getFirst().equals(saved.choice()))
                    .findFirst()
                    .orElseThrow(() -> getAttempt()
                            .giveUp("the saved winner of awaitFirst " + Strings.quote(name)
                                    + " is not among its candidates; give the changed wait a new name"));
        }
        workflow.awaitAny(handles);
        WorkflowState.Handle winner =
                Collections.min(handles, Comparator.comparingLong(WorkflowState.Handle::getCompletionTime));
        workflow.saveEntry(
                key, new WorkflowEntry.Decision(name, winner.getWaitKeys().getFirst()));
        return winner;
    }

    @Override
    public void awaitAny(Collection<? extends Awaitable> candidates) {
        beginCall("awaitAny").awaitAny(toHandles(candidates));
    }

    private List<WorkflowState.Handle> toHandles(Collection<? extends Awaitable> candidates) {
        if (candidates.isEmpty()) {
            throw getAttempt().giveUp("candidates: expected at least one timer, signal wait, child or batch, got none");
        }
        return candidates.stream().map(WorkflowState.Handle.class::cast).toList();
    }

    @Override
    public void compensate(String name, Job job) {
        WorkflowState workflow = beginCall("compensate");
        addCompensation(workflow, WorkflowKeys.createKey("compensation", name), name, job, null, null);
        flushWorkflow();
    }

    static void addCompensation(
            WorkflowState workflow,
            String key,
            String name,
            Job job,
            @Nullable String childKey,
            @Nullable String resultsField) {
        if (workflow.beginOperation(key, name, WorkflowEntry.Children.class) == null) {
            NewJob newJob = workflow.attempt().giveUpIfInvalid(() -> NewJob.of(job));
            if (resultsField != null) {
                // The result is added when the job dies, which is too late to reject a payload that is not an object.
                PayloadCodec codec = workflow.attempt().services().codec();
                workflow.attempt()
                        .giveUpIfInvalid(() ->
                                ResultsField.inject(codec.encode("payload", newJob.payload()), resultsField, Map.of()));
            }
            String idPrefix = WorkflowKeys.createUniqueKey();
            workflow.applyUpdate(
                    new WorkflowUpdate.AddCompensation(key, name, idPrefix, newJob, childKey, resultsField), null);
        }
    }

    @Override
    public void clearCompensations() {
        WorkflowState workflow = beginCall("clearCompensations");
        String name = numberCall("clearCompensations", "clearCompensations");
        String key = WorkflowKeys.createKey("clear", name);
        if (workflow.beginOperation(key, name, WorkflowEntry.Decision.class) == null) {
            var marker = new WorkflowEntry.Decision(name, "");
            workflow.applyUpdate(new WorkflowUpdate.ClearCompensations(key, marker), marker);
            flushWorkflow();
        }
    }

    @Override
    public <T extends @Nullable Object> T step(String name, Class<T> type, RetryPolicy policy, Callable<T> work)
            throws Exception {
        WorkflowState workflow = beginCall("step");
        return getAttempt().step(name, type, () -> StepRetries.callWithPolicy(workflow, name, policy, work));
    }

    @Override
    public WorkflowInfo getWorkflow() {
        return beginCall("getWorkflow").snapshot().toInfo(List.of(), false);
    }
}

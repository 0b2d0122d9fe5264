package dev.windlass.testkit;

import static java.util.Objects.requireNonNullElse;

import dev.windlass.error.ConflictException;
import dev.windlass.flow.Flow;
import dev.windlass.internal.payload.PayloadCodec;
import dev.windlass.internal.util.Ids;
import dev.windlass.job.Job;
import dev.windlass.job.JobKind;
import dev.windlass.job.JobState;
import dev.windlass.job.NewJob;
import dev.windlass.json.JsonText;
import dev.windlass.queue.QueueSettings;
import dev.windlass.retry.Failure;
import dev.windlass.retry.Outcome;
import dev.windlass.retry.RetryDecision;
import dev.windlass.retry.RetryPolicy;
import dev.windlass.spi.testkit.TestKitStore;
import dev.windlass.spi.worker.ClaimedJob;
import dev.windlass.worker.handler.Handler;
import dev.windlass.worker.handler.LoopHandler;
import dev.windlass.worker.handler.Middleware;
import dev.windlass.worker.spi.FlowHandler;
import dev.windlass.worker.spi.StandaloneAttemptRunner;
import dev.windlass.workflow.WorkflowInfo;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JacksonModule;

/**
 * One job and its handler, run by the worker's own code with no Redis. The payload and each step go through JSON, as they
 * do in production. Nothing waits for a delay, a backoff or a sleep. The test ends the job's children and sends its signals.
 */
public final class TestJob {
    private static final int MAX_RUNS = 1000;

    private final NewJob job;
    private final String localId = Ids.next();
    private final StandaloneAttemptRunner runner;
    private final MemoryJournal journal;
    private final MemoryWorkflow workflow;
    private final List<JacksonModule> modules = new ArrayList<>();
    private final Random jitter = new Random(0);
    private PayloadCodec codec = new PayloadCodec(List.of());
    private QueueSettings settings = QueueSettings.NONE;
    private JobState state = JobState.WAITING;
    private int failures;
    private @Nullable Failure failure;
    private @Nullable String reason;
    private @Nullable JsonText result;
    private Duration wait = Duration.ZERO;

    private TestJob(NewJob job, MemoryJournal journal, StandaloneAttemptRunner runner) {
        this.job = job;
        this.journal = journal;
        this.runner = runner;
        this.workflow = new MemoryWorkflow(journal, this::encodeJob);
    }

    /** The job may carry options, or be a {@link NewJob} with any JSON as its payload. */
    public static <T> TestJob of(Job job, Class<T> type, Handler<T> handler) {
        NewJob newJob = NewJob.of(job);
        MemoryJournal journal = new MemoryJournal();
        Handler<T> observed = (payload, attempt) -> handler.handle(payload, journal.observeSteps(attempt));
        return new TestJob(newJob, journal, StandaloneAttemptRunner.ofBlocking(newJob.queue(), type, observed));
    }

    /** A declared flow, run by the built-in handler. Each job or batch node is a {@link #children child} of that name. */
    public static TestJob of(Flow flow) {
        return of(flow, JsonText.class, FlowHandler::handle);
    }

    public static <T> TestJob onLoop(Job job, Class<T> type, LoopHandler<T> handler) {
        NewJob newJob = NewJob.of(job);
        MemoryJournal journal = new MemoryJournal();
        LoopHandler<T> observed = (payload, attempt) -> handler.handle(payload, journal.observeSteps(attempt));
        return new TestJob(newJob, journal, StandaloneAttemptRunner.ofLoop(newJob.queue(), type, observed));
    }

    /** Sets the queue's {@code maxAttempts}, {@code backoff} and {@code timeout}. A timeout passes in real time. */
    public TestJob settings(UnaryOperator<QueueSettings> change) {
        settings = change.apply(settings);
        return this;
    }

    public TestJob use(Middleware middleware) {
        runner.addMiddleware(middleware);
        return this;
    }

    public TestJob jsonModule(JacksonModule module) {
        modules.add(module);
        codec = new PayloadCodec(modules);
        runner.setJsonModules(modules);
        return this;
    }

    /**
     * Runs one attempt. If the job is suspended, time first skips to the end of its sleep or to the timeout of its wait.
     *
     * @throws AssertionError if the job is suspended with no deadline
     */
    public TestJob run() {
        ClaimedJob claimed = claim();
        RetryPolicy policy = claimed.retryPolicy(settings);
        Outcome outcome = attempt(claimed, null);
        record(outcome, policy.decide(outcome, failures + 1, jitter));
        return this;
    }

    /**
     * Runs one attempt whose worker dies. As in production, that uses none of the job's attempts, unless it has only one.
     *
     * @throws AssertionError if the attempt never gets to that point
     */
    public TestJob crash(Crash crash) {
        ClaimedJob claimed = claim();
        Outcome outcome = attempt(claimed, crash);
        if (!journal.crashedBy(Crash.Moment.AT_END, "")) {
            throw new AssertionError("the attempt never reached the crash " + crash + "; it saved the steps " + steps()
                    + " and ended as " + outcome);
        }
        boolean atMostOnce = claimed.retryPolicy(settings).maxAttempts() == 1;
        record(
                outcome,
                atMostOnce
                        ? new RetryDecision.Die("worker-lost", Failure.of("the worker crashed"))
                        : new RetryDecision.Return());
        return this;
    }

    /** Runs attempts until the job has succeeded or is dead. */
    public TestJob runToEnd() {
        for (int runs = 0; !state.finished(); runs++) {
            if (runs == MAX_RUNS) {
                throw new AssertionError("the job has not ended after " + MAX_RUNS + " attempts: " + this);
            }
            run();
        }
        return this;
    }

    /** Sends the job a signal, which it keeps until its handler waits for it. */
    public TestJob signal(String name, Object value) {
        requireUnfinished();
        workflow.addSignal(name, codec.encode("signal", value));
        return this;
    }

    /**
     * The child or the batch that the handler has spawned under this name.
     *
     * @throws AssertionError if it has not
     */
    public TestChildren children(String name) {
        return workflow.streamSpawnedChildren()
                .filter(children -> children.name.equals(name))
                .findFirst()
                .map(children -> new TestChildren(workflow, children, codec))
                .orElseThrow(() -> new AssertionError(
                        "the job has not spawned \"" + name + "\"; it has spawned " + spawned() + ", and " + this));
    }

    /** The names of the children and batches that the handler has spawned, in order. */
    public List<String> spawned() {
        return workflow.streamSpawnedChildren().map(children -> children.name).toList();
    }

    /** Adds jobs to an open batch, which holds them until the handler opens it. */
    public TestJob addToBatch(String name, Collection<? extends Job> jobs) {
        MemoryChildren batch = workflow.getOpenBatch(name);
        if (!batch.open) {
            throw new ConflictException("batch \"" + name + "\" is closed");
        }
        batch.addJobs(workflow.encodeJobs(jobs.stream().map(NewJob::of).toList()));
        return this;
    }

    public TestJob closeBatch(String name) {
        MemoryChildren batch = workflow.getOpenBatch(name);
        batch.open = false;
        workflow.recordChange(batch);
        return this;
    }

    /** Cancels the job and its unfinished children, and enqueues its compensations. */
    public TestJob cancel() {
        requireUnfinished();
        state = JobState.CANCELLED;
        workflow.unwind(true);
        return this;
    }

    /**
     * Replays the dead job with its dead children, as an operator would.
     *
     * @throws ConflictException if the job is not dead, or its compensations have been enqueued
     */
    public TestJob replay() {
        if (state != JobState.DEAD || !compensations().isEmpty()) {
            throw new ConflictException("only a dead job whose compensations have not run can be replayed: " + this);
        }
        workflow.replayDeadChildren();
        state = JobState.WAITING;
        failures = 0;
        reason = null;
        return this;
    }

    /** The compensations that the job's death or cancellation has enqueued, in the order in which they run. */
    public List<NewJob> compensations() {
        return workflow.getEnqueuedCompensations();
    }

    /** The payloads of the {@link #compensations()} on the queue of {@code type}. */
    public <J extends Job> List<J> compensations(Class<J> type) {
        return compensations().stream()
                .filter(compensation ->
                        compensation.queue().equals(JobKind.of(type).queue()))
                .map(compensation -> codec.decodePayload((JsonText) compensation.payload(), type, null))
                .toList();
    }

    /** What the job waits for, and its children, signals and compensations. */
    public WorkflowInfo workflow() {
        return workflow.describe();
    }

    public JobState state() {
        return workflow.isSuspended() ? JobState.SUSPENDED : state;
    }

    /** How many attempts have failed. */
    public int failures() {
        return failures;
    }

    /** How long the job would wait for its next attempt, after a failure, a snooze, a sleep or a wait with a timeout. */
    public Duration nextWait() {
        return workflow.isSuspended() ? workflow.getTimeToDeadline() : wait;
    }

    /** Why the latest attempt failed, if it did. */
    public @Nullable String error() {
        return failure == null ? null : failure.error();
    }

    /** Why the job is dead, if it is. */
    public @Nullable String reason() {
        return reason;
    }

    /**
     * The result that the handler set, if it set one.
     *
     * @throws AssertionError unless the job has succeeded
     */
    public <R> @Nullable R result(Class<R> type) {
        if (state != JobState.SUCCEEDED) {
            throw new AssertionError(
                    "the job has no result: " + this + (failure == null ? "" : "\n" + failure.stackTrace()));
        }
        return result == null ? null : codec.decode("result", result, type);
    }

    /** The names of the saved steps, in order. */
    public List<String> steps() {
        return journal.steps();
    }

    public List<String> log() {
        return journal.log();
    }

    public @Nullable JsonText progress() {
        return journal.progress();
    }

    @Override
    public String toString() {
        return "the job on " + job.queue() + " is " + state() + (failure == null ? "" : " after " + failure.error());
    }

    private void requireUnfinished() {
        if (state.finished()) {
            throw new IllegalStateException("the job does not run again: " + this);
        }
    }

    private NewJob encodeJob(NewJob child) {
        NewJob encoded = new NewJob(child.queue(), codec.encode("payload", child.payload()), child.options());
        TestKitStore.simulateClaim(encoded, localId, 0, codec);
        return encoded;
    }

    private ClaimedJob claim() {
        requireUnfinished();
        if (workflow.isSuspended() && !workflow.hasDeadline()) {
            throw new AssertionError("the job is suspended, and waits for "
                    + workflow().waits().stream()
                            .map(waitInfo -> waitInfo.kind() + " \"" + waitInfo.name() + "\"")
                            .toList()
                    + "; send the signal or end the children first");
        }
        workflow.beginAttempt();
        ClaimedJob claimed = TestKitStore.simulateClaim(job, localId, failures, codec);
        // With these keys, a handler that returns before it reaches its spawns still waits for its children.
        String workflowKeys = String.join("", workflow.load().entries().keySet());
        return new ClaimedJob(
                claimed.id(),
                claimed.token(),
                claimed.record(),
                claimed.options(),
                failures,
                0,
                0,
                false,
                false,
                workflowKeys);
    }

    private Outcome attempt(ClaimedJob claimed, @Nullable Crash crash) {
        Duration timeout = requireNonNullElse(claimed.options().timeout(), settings.timeout());
        return runner.runAttempt(
                claimed,
                claimed.retryPolicy(settings).maxAttempts(),
                timeout,
                journal,
                journal.begin(crash),
                () -> workflow);
    }

    private void record(Outcome outcome, RetryDecision verdict) {
        state = JobState.WAITING;
        failure = null;
        wait = Duration.ZERO;
        if (verdict instanceof RetryDecision.Succeed succeed) {
            state = JobState.SUCCEEDED;
            result = succeed.result();
        } else if (verdict instanceof RetryDecision.Retry retry) {
            state = JobState.RETRYING;
            failures++;
            failure = retry.failure();
            wait = retry.delay();
        } else if (verdict instanceof RetryDecision.Die die) {
            state = JobState.DEAD;
            failures++;
            failure = die.failure();
            reason = die.reason();
            workflow.unwind(false);
        } else if (verdict instanceof RetryDecision.Postpone postpone && !(outcome instanceof Outcome.Suspended)) {
            state = JobState.SCHEDULED;
            wait = postpone.delay();
        }
    }
}

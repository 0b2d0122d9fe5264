package dev.windlass.internal.client.job;

import static java.util.Objects.requireNonNullElse;

import dev.windlass.audit.Audit;
import dev.windlass.error.ConflictException;
import dev.windlass.error.NotFoundException;
import dev.windlass.flow.Flow;
import dev.windlass.flow.FlowNode;
import dev.windlass.internal.client.JobCompletionWatcher;
import dev.windlass.internal.client.JobSearch;
import dev.windlass.internal.client.bulk.DefaultBulkChanges;
import dev.windlass.internal.client.bulk.JobEraser;
import dev.windlass.internal.json.Durations;
import dev.windlass.internal.json.Validation;
import dev.windlass.internal.payload.PayloadCodec;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.store.job.JobStore;
import dev.windlass.internal.store.workflow.WorkflowSender;
import dev.windlass.internal.text.Strings;
import dev.windlass.internal.util.Futures;
import dev.windlass.job.Bulk;
import dev.windlass.job.BulkChanges;
import dev.windlass.job.Erasure;
import dev.windlass.job.JobAction;
import dev.windlass.job.JobFilter;
import dev.windlass.job.JobInfo;
import dev.windlass.job.JobState;
import dev.windlass.job.Jobs;
import dev.windlass.job.Page;
import dev.windlass.job.Signal;
import dev.windlass.job.Signalled;
import dev.windlass.job.internal.Pages;
import dev.windlass.spi.worker.JobId;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Implements {@link Jobs} on the store. */
public final class RedisJobs implements Jobs {
    private final ScriptExecutor redis;
    private final JobStore store;
    private final JobCompletionWatcher completionWatcher;
    private final PayloadCodec codec;
    private final WorkflowSender workflowSender;
    private final Audit audit;
    private final DefaultBulkChanges bulkChanges;

    public RedisJobs(
            ScriptExecutor redis,
            JobCompletionWatcher completionWatcher,
            PayloadCodec codec,
            WorkflowSender workflowSender,
            Audit audit) {
        this.workflowSender = workflowSender;
        this.redis = redis;
        this.store = new JobStore(redis);
        this.completionWatcher = completionWatcher;
        this.codec = codec;
        this.audit = audit;
        this.bulkChanges = new DefaultBulkChanges(redis, audit.actor());
    }

    @Override
    public JobInfo get(String id) {
        JobId job = JobId.parse(id);
        return Futures.join(store.find(job)).orElseThrow(job::notFound);
    }

    @Override
    public Optional<JobInfo> withUniqueKey(String queue, String uniqueKey) {
        return Futures.join(
                store.findByUniqueKey(Validation.name("queue", queue), Validation.key("uniqueKey", uniqueKey)));
    }

    @Override
    public Page<JobInfo> list(JobFilter filter, int limit, @Nullable String cursor) {
        return list(filter, limit, cursor, queue -> true);
    }

    @Override
    public Page<JobInfo> list(JobFilter filter, int limit, @Nullable String cursor, Predicate<String> queues) {
        // A plain listing has the time to fill its page; a search returns what it has.
        Duration timeBudget = Duration.ofMillis(filter.searches() ? 40 : 1000);
        return new JobSearch(redis, filter, limit, timeBudget).readPage(cursor, queues);
    }

    @Override
    public Page<JobInfo> glance(JobFilter filter, int limit, @Nullable String cursor, Predicate<String> queues) {
        return new JobSearch(redis, filter, limit, Duration.ofMillis(20)).readPage(cursor, queues);
    }

    @Override
    public Stream<JobInfo> stream(JobFilter filter) {
        return Pages.stream(cursor -> list(filter, ScriptExecutor.BATCH, cursor));
    }

    @Override
    public Optional<JobInfo> await(String id, Duration timeout) {
        return Futures.join(completionWatcher.await(JobId.parse(id), Durations.check("wait", timeout)));
    }

    @Override
    public CompletableFuture<Optional<JobInfo>> awaitAsync(String id, Duration timeout) {
        return completionWatcher.await(JobId.parse(id), Durations.check("wait", timeout));
    }

    @Override
    public <T> @Nullable T awaitResult(String id, Class<T> type, Duration timeout) throws TimeoutException {
        JobInfo job = await(id, timeout)
                .orElseThrow(() ->
                        new TimeoutException("job \"" + id + "\" has not ended within " + Durations.format(timeout)));
        if (job.state() != JobState.SUCCEEDED) {
            throw new ConflictException(
                    "job \"" + id + "\" is " + job.state() + ": " + requireNonNullElse(job.error(), job.reason()));
        }
        return job.result() == null ? null : codec.decode("result", job.result(), type);
    }

    @Override
    public Signalled signal(String id, Signal signal) {
        JobId jobId = JobId.parse(id);
        if (jobId.queue().equals(Flow.QUEUE)) {
            checkFlowAwaits(get(id), signal.name());
        }
        return workflowSender.sendSignal(jobId, signal);
    }

    /** A flow declares its signals, so any other name is a mistake that would leave it waiting. */
    private static void checkFlowAwaits(JobInfo flow, String signalName) {
        List<String> names = Flow.read(flow.payload().bytes()).nodes().values().stream()
                .flatMap(node -> node instanceof FlowNode.Signal wait ? Stream.of(wait.signal()) : Stream.empty())
                .toList();
        if (!names.contains(signalName)) {
            throw new NotFoundException(
                    "flow \"" + flow.id() + "\" waits for no signal " + Strings.quote(signalName),
                    Strings.nearest(signalName, names).orElse(null));
        }
    }

    @Override
    public Signalled signalByUniqueKey(String queue, String uniqueKey, Signal signal) {
        return workflowSender.sendSignalByUniqueKey(
                Validation.name("queue", queue), Validation.key("uniqueKey", uniqueKey), signal);
    }

    @Override
    public void cancel(String id) {
        apply(JobAction.CANCEL, id);
    }

    @Override
    public Bulk.Result cancel(JobFilter filter, Bulk bulk) {
        return apply(JobAction.CANCEL, filter, bulk);
    }

    @Override
    public void runNow(String id) {
        apply(JobAction.RUN_NOW, id);
    }

    @Override
    public Bulk.Result runNow(JobFilter filter, Bulk bulk) {
        return apply(JobAction.RUN_NOW, filter, bulk);
    }

    @Override
    public void delete(String id) {
        apply(JobAction.DELETE, id);
    }

    @Override
    public Bulk.Result delete(JobFilter filter, Bulk bulk) {
        return apply(JobAction.DELETE, filter, bulk);
    }

    @Override
    public void apply(JobAction action, String id) {
        JobId job = JobId.parse(id);
        switch (action) {
            case REPLAY -> store.amend(JobStore.Action.REPLAY, job, null);
            case RUN_NOW -> store.amend(JobStore.Action.RUN_NOW, job, null);
            case CANCEL -> store.amend(JobStore.Action.CANCEL, job, null);
            case DELETE -> store.amend(JobStore.Action.DELETE, job, null);
            case DELETE_DEAD -> store.deleteDead(job);
        }
        audit.record("job." + (action == JobAction.DELETE_DEAD ? JobAction.DELETE : action), id, "");
    }

    @Override
    public Bulk.Result apply(JobAction action, JobFilter filter, Bulk bulk) {
        return bulkChanges.apply(action, filter, bulk);
    }

    @Override
    public Erasure erase(String tag, Predicate<String> queues, boolean dryRun) {
        JobEraser eraser = new JobEraser(redis, tag, queues);
        if (dryRun) {
            return eraser.count();
        }
        Erasure erasure = eraser.erase(JobEraser.HANDLER_TIMEOUT);
        audit.record("jobs.erase", JobFilter.ANY.tag(tag).toString(), erasure.erased() + " jobs");
        return erasure;
    }

    @Override
    public BulkChanges bulk() {
        return bulkChanges;
    }
}

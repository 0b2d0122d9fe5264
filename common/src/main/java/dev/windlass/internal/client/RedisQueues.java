package dev.windlass.internal.client;

import dev.windlass.audit.Audit;
import dev.windlass.error.ConflictException;
import dev.windlass.event.Subscription;
import dev.windlass.internal.json.Validation;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.store.namespace.QueueRegistry;
import dev.windlass.internal.store.namespace.SubscriptionStore;
import dev.windlass.internal.store.namespace.UpdateMode;
import dev.windlass.internal.store.namespace.WorkerRegistry;
import dev.windlass.internal.store.queue.QueueStore;
import dev.windlass.internal.store.queue.QueueStore.ConfigureRequest;
import dev.windlass.internal.store.queue.QueueStore.ConfigureResponse;
import dev.windlass.internal.store.workflow.OutboxStore;
import dev.windlass.internal.util.Futures;
import dev.windlass.job.Bulk;
import dev.windlass.job.JobFilter;
import dev.windlass.job.JobState;
import dev.windlass.job.Jobs;
import dev.windlass.queue.QueueInfo;
import dev.windlass.queue.QueueSetting;
import dev.windlass.queue.QueueSettings;
import dev.windlass.queue.QueueSources;
import dev.windlass.queue.Queues;
import dev.windlass.schedule.ScheduleInfo;
import dev.windlass.schedule.Schedules;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Implements {@link Queues}. It keeps the registry consistent with the queues, and records each change in the audit log. */
public final class RedisQueues implements Queues {
    private static final Logger LOG = LoggerFactory.getLogger(RedisQueues.class);

    /** In the order in which a job passes through them, so that a job that becomes due during a purge is still found. */
    private static final List<JobState> PURGED_STATES =
            List.of(JobState.RETRYING, JobState.SCHEDULED, JobState.WAITING);

    private final QueueStore store;
    private final QueueRegistry registry;
    private final OutboxStore outboxes;
    private final WorkerRegistry workers;
    private final SubscriptionStore subscriptions;
    private final Schedules schedules;
    private final Jobs jobs;
    private final Audit audit;

    public RedisQueues(ScriptExecutor redis, Jobs jobs, Schedules schedules, Audit audit) {
        this.store = new QueueStore(redis);
        this.outboxes = new OutboxStore(redis);
        this.registry = new QueueRegistry(redis);
        this.workers = new WorkerRegistry(redis);
        this.subscriptions = new SubscriptionStore(redis);
        this.schedules = schedules;
        this.jobs = jobs;
        this.audit = audit;
    }

    @Override
    public List<String> names() {
        return registry.names();
    }

    @Override
    public List<QueueInfo> list() {
        return describeQueues(registry.names());
    }

    @Override
    public QueueInfo get(String queue) {
        return describeQueues(registry.select(queue)).getFirst();
    }

    @Override
    public QueueSources listSources(String queue) {
        Validation.name("queue", queue);
        return new QueueSources(
                schedules.stream()
                        .filter(schedule -> schedule.queue().equals(queue))
                        .map(ScheduleInfo::id)
                        .toList(),
                subscriptions.list().stream()
                        .filter(subscription -> subscription.queues().contains(queue))
                        .map(Subscription::type)
                        .toList());
    }

    @Override
    public QueueInfo update(String queue, QueueSettings settings) {
        configure(queue, new ConfigureRequest(settings, UpdateMode.SET, null));
        return get(queue);
    }

    @Override
    public List<String> declare(String queue, QueueSettings settings, @Nullable String owner) {
        return configure(queue, new ConfigureRequest(settings, UpdateMode.DECLARE, owner));
    }

    @Override
    public List<String> apply(String queue, QueueSettings settings, @Nullable String owner) {
        return configure(queue, new ConfigureRequest(settings, UpdateMode.APPLY, owner));
    }

    @Override
    public QueueInfo pause(String queue) {
        return setPaused(queue, true);
    }

    @Override
    public QueueInfo resume(String queue) {
        return setPaused(queue, false);
    }

    @Override
    public long purge(String queue) {
        registry.select(queue);
        return deletePendingJobs(JobFilter.ANY.queue(queue).until(registry.now()));
    }

    @Override
    public long purgeConfirmed(String queue, long confirmedJobCount, long confirmedEnqueuedTotal) {
        // The time is read before the count, so every job that the filter matches has been counted.
        JobFilter filter = JobFilter.ANY.queue(queue).until(registry.now());
        QueueInfo info = get(queue);
        long jobCount = info.counts().pending();
        if (jobCount > confirmedJobCount || (jobCount > 0 && info.totals().enqueued() != confirmedEnqueuedTotal)) {
            throw createCountChangedError(queue, jobCount, confirmedJobCount);
        }
        return deletePendingJobs(filter);
    }

    private long deletePendingJobs(JobFilter filter) {
        return PURGED_STATES.stream()
                .mapToLong(state -> jobs.delete(filter.state(state), Bulk.NOW).changed())
                .sum();
    }

    @Override
    public void delete(String queue, boolean force) {
        registry.select(queue);
        QueueSources sources = force ? null : listSources(queue);
        if (sources != null && !sources.isEmpty()) {
            throw new ConflictException("queue \"" + queue + "\" receives jobs from " + sources.describe()
                    + ", which would recreate it; remove those first, or force the deletion");
        }
        store.delete(queue, force ? OptionalLong.empty() : OptionalLong.of(0), OptionalLong.empty())
                .ifPresent(jobCount -> {
                    throw new ConflictException("queue \"" + queue + "\" has " + jobCount
                            + " unfinished or dead jobs; force deletes them too");
                });
        completeDeletion(queue, force);
    }

    @Override
    public void deleteConfirmed(String queue, long confirmedJobCount, long confirmedEnqueuedTotal) {
        registry.select(queue);
        store.delete(queue, OptionalLong.of(confirmedJobCount), OptionalLong.of(confirmedEnqueuedTotal))
                .ifPresent(jobCount -> {
                    throw createCountChangedError(queue, jobCount, confirmedJobCount);
                });
        completeDeletion(queue, confirmedJobCount > 0);
    }

    @Override
    public boolean runMaintenance(String queue) {
        return Futures.join(store.maintain(Validation.name("queue", queue))).hasMoreWork();
    }

    private void completeDeletion(String queue, boolean withJobs) {
        // No role sweeps the outbox of a queue that is not registered.
        outboxes.drain(queue);
        registry.remove(queue);
        // A job that arrived between the deletion and the removal must not stay in an unregistered queue.
        registerIf(store.read(List.of(queue)).getFirst().registered(), queue);
        audit.record("queue.delete", queue, withJobs ? "with its jobs" : "");
    }

    private QueueInfo setPaused(String queue, boolean paused) {
        registry.select(queue);
        registerIf(store.setPaused(queue, paused), queue);
        audit.record(paused ? "queue.pause" : "queue.resume", queue, "");
        return get(queue);
    }

    private List<String> configure(String queue, ConfigureRequest request) {
        Validation.name("queue", queue);
        // A declaration that changes nothing must not register a deleted queue again.
        registerIf(request.mode() != UpdateMode.DECLARE, queue);
        ConfigureResponse response = store.configure(queue, request);
        registerIf(response.needsRegistration(), queue);
        if (request.mode() == UpdateMode.SET || !response.changedSettings().isEmpty()) {
            audit.record("queue.set", queue, request.settings().toString());
        }
        if (response.changedSettings().contains(QueueSetting.HISTORY.jsonName())) {
            request.settings().findWarning().ifPresent(warning -> LOG.warn("Queue {}: {}", queue, warning));
        }
        return response.changedSettings();
    }

    private void registerIf(boolean condition, String queue) {
        if (condition) {
            Futures.join(registry.add(queue));
        }
    }

    private List<QueueInfo> describeQueues(List<String> names) {
        Map<String, Integer> workerCounts = new HashMap<>();
        workers.list()
                .forEach(worker -> worker.queues().forEach(load -> workerCounts.merge(load.name(), 1, Integer::sum)));
        return store.read(names).stream()
                .map(snapshot -> snapshot.toInfo(workerCounts.getOrDefault(snapshot.name(), 0)))
                .toList();
    }

    private static ConflictException createCountChangedError(String queue, long jobCount, long confirmedJobCount) {
        return new ConflictException(
                "queue \"" + queue + "\" now has " + jobCount + " jobs to delete, and not all are among the "
                        + confirmedJobCount + " that were confirmed; nothing was deleted");
    }
}

package dev.windlass.api.auth;

import dev.windlass.Windlass;
import dev.windlass.dlq.Cause;
import dev.windlass.job.Erasure;
import dev.windlass.job.JobAction;
import dev.windlass.job.JobFilter;
import dev.windlass.job.JobInfo;
import dev.windlass.job.Page;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The operations on stored jobs, dead ones included, limited to the permitted queues. */
public final class AuthorizedJobs {
    private final Windlass windlass;
    private final QueuePermission permission;

    AuthorizedJobs(Windlass windlass, QueuePermission permission) {
        this.windlass = windlass;
        this.permission = permission;
    }

    public JobInfo get(String id) {
        return windlass.jobs().get(checkJob(id));
    }

    public Page<JobInfo> list(JobFilter filter, int limit, @Nullable String cursor) {
        return windlass.jobs().list(checkFilter(filter), limit, cursor, permission::allows);
    }

    public Page<JobInfo> glance(JobFilter filter, int limit, @Nullable String cursor, Predicate<String> queues) {
        return windlass.jobs().glance(checkFilter(filter), limit, cursor, queues.and(permission::allows));
    }

    public CompletableFuture<Optional<JobInfo>> awaitAsync(String id, Duration timeout) {
        return windlass.jobs().awaitAsync(checkJob(id), timeout);
    }

    public void apply(JobAction action, String id) {
        switch (action) {
            case REPLAY -> replay(id);
            case RUN_NOW -> runNow(id);
            case CANCEL -> cancel(id);
            case DELETE -> delete(id);
            case DELETE_DEAD -> deleteDead(id);
        }
    }

    public void cancel(String id) {
        windlass.jobs().cancel(checkJob(id));
    }

    public void runNow(String id) {
        windlass.jobs().runNow(checkJob(id));
    }

    public void delete(String id) {
        windlass.jobs().delete(checkJob(id));
    }

    /** Erases in {@code queue}, or with null in every permitted queue. */
    public Erasure erase(String tag, @Nullable String queue, boolean dryRun) {
        String checkedQueue = queue == null
                ? null
                : new AuthorizedQueues(windlass, permission).get(queue).name();
        return windlass.jobs().erase(tag, checkedQueue == null ? permission::allows : checkedQueue::equals, dryRun);
    }

    public void replay(String id) {
        windlass.dlq().replay(checkJob(id));
    }

    /** A new payload could give a flow other queues, so a restricted permission cannot replace a flow's. */
    public void replay(String id, Object payload) {
        windlass.dlq().replay(permission.checkJob(id), payload);
    }

    public void deleteDead(String id) {
        windlass.dlq().delete(checkJob(id));
    }

    /** Counters are read for all queues in one call, but a search scans only the permitted queues. */
    public List<Cause> summarizeDead(JobFilter filter) {
        List<JobFilter> filters = filter.searches() ? splitFilter(filter) : List.of(checkFilter(filter));
        return filters.stream()
                .flatMap(part -> windlass.dlq().summary(part).stream())
                .filter(cause -> permission.allows(cause.queue()))
                .toList();
    }

    /** Rejects a filter that names a forbidden queue. */
    public JobFilter checkFilter(JobFilter filter) {
        if (filter.queue() != null) {
            permission.checkQueue(filter.queue());
        }
        return filter;
    }

    private String checkJob(String id) {
        return new AuthorizedFlows(windlass, permission).checkJob(id);
    }

    /** Returns {@code filter} if it can match only permitted queues, or else one copy per permitted queue, sorted by name. */
    private List<JobFilter> splitFilter(JobFilter filter) {
        if (filter.queue() != null || !permission.isRestricted()) {
            return List.of(checkFilter(filter));
        }
        return new AuthorizedQueues(windlass, permission)
                .names().stream().map(filter::queue).toList();
    }
}

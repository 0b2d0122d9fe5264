package dev.windlass.api.auth;

import dev.windlass.job.Bulk;
import dev.windlass.job.BulkChange;
import dev.windlass.job.BulkChanges;
import dev.windlass.job.JobAction;
import dev.windlass.job.JobFilter;
import dev.windlass.queue.Rate;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The operations of {@link BulkChanges}, limited to the changes whose queues are all permitted. */
public final class AuthorizedBulk {
    private final AuthorizedClient client;
    private final BulkChanges changes;

    private AuthorizedBulk(AuthorizedClient client) {
        this.client = client;
        this.changes = client.windlass().jobs().bulk();
    }

    public static AuthorizedBulk of(AuthorizedClient client) {
        return new AuthorizedBulk(client);
    }

    public BulkChange select(JobAction action, JobFilter filter) {
        return changes.select(action, client.jobs().checkFilter(filter), client.permission()::allows);
    }

    public BulkChange select(JobAction action, Collection<String> jobIds) {
        jobIds.forEach(client.permission()::checkJob);
        return changes.select(action, jobIds);
    }

    public BulkChange select(JobAction action, JobFilter filter, Consumer<Bulk.Result> onProgress) {
        return changes.select(action, client.jobs().checkFilter(filter), client.permission()::allows, onProgress);
    }

    public Bulk.Result count(JobAction action, JobFilter filter, Consumer<Bulk.Result> onProgress) {
        return changes.count(action, client.jobs().checkFilter(filter), client.permission()::allows, onProgress);
    }

    public BulkChange run(String id, @Nullable Rate rate, Consumer<BulkChange> onProgress) {
        return changes.run(get(id).id(), rate, onProgress);
    }

    public List<BulkChange> list() {
        return changes.list().stream()
                .filter(change -> client.permission().allowsAll(change.queues()))
                .toList();
    }

    public BulkChange get(String id) {
        BulkChange change = changes.get(id);
        client.permission().checkResource("this bulk change", change.queues());
        return change;
    }

    public BulkChange start(String id, @Nullable Rate rate) {
        return changes.start(get(id).id(), rate);
    }

    public BulkChange stop(String id) {
        return changes.stop(get(id).id());
    }

    public BulkChange await(String id, Duration timeout) {
        return changes.await(get(id).id(), timeout);
    }
}

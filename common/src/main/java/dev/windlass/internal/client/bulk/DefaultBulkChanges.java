package dev.windlass.internal.client.bulk;

import static java.util.Objects.requireNonNull;

import dev.windlass.error.ConflictException;
import dev.windlass.error.StorageException;
import dev.windlass.internal.json.Durations;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.store.bulk.BulkCounts;
import dev.windlass.internal.store.bulk.BulkRecord;
import dev.windlass.internal.store.bulk.BulkStore;
import dev.windlass.internal.util.Ids;
import dev.windlass.job.Bulk;
import dev.windlass.job.BulkChange;
import dev.windlass.job.BulkChanges;
import dev.windlass.job.BulkExecutor;
import dev.windlass.job.JobAction;
import dev.windlass.job.JobFilter;
import dev.windlass.queue.Rate;
import dev.windlass.spi.worker.JobId;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Implements {@link BulkChanges}. */
public final class DefaultBulkChanges implements BulkChanges {
    private static final int MAX_BACKGROUND_CHANGES = 100;
    private static final int MAX_IDS_IN_TARGET = 3;

    private final ScriptExecutor redis;
    private final BulkStore store;
    private final String actor;

    public DefaultBulkChanges(ScriptExecutor redis, String actor) {
        this.redis = redis;
        this.store = new BulkStore(redis);
        this.actor = actor;
    }

    /** Counts, or selects and runs, as {@code options} say. */
    public Bulk.Result apply(JobAction action, JobFilter filter, Bulk options) {
        if (options.dryRun()) {
            return count(action, filter, queue -> true, options.progress());
        }
        BulkChange selected = select(action, filter, queue -> true);
        AtomicLong lastRemaining = new AtomicLong(selected.remaining());
        return run(selected.id(), options.rate(), change -> {
                    if (lastRemaining.getAndSet(change.remaining()) != change.remaining()) {
                        options.progress().accept(change.toResult());
                    }
                })
                .requireCompleted()
                .toResult();
    }

    @Override
    public BulkChange select(
            JobAction action, JobFilter filter, Predicate<String> queues, Consumer<Bulk.Result> onProgress) {
        JobSelector selector = new JobSelector(redis, action);
        JobFilter resolved = selector.resolveFilter(filter);
        SelectionWriter writer = createWriter(action, resolved.toString(), resolved.state() != null, onProgress);
        selector.selectByFilter(resolved, queues, writer);
        return writer.complete(filter.queue());
    }

    @Override
    public BulkChange select(JobAction action, Collection<String> ids) {
        List<JobId> jobIds = ids.stream().distinct().map(JobId::parse).toList();
        String target =
                jobIds.stream().limit(MAX_IDS_IN_TARGET).map(JobId::toString).collect(Collectors.joining(", "))
                        + (jobIds.size() > MAX_IDS_IN_TARGET
                                ? " and " + (jobIds.size() - MAX_IDS_IN_TARGET) + " more"
                                : "");
        SelectionWriter writer = createWriter(action, target, action.requiresDeadJob(), counts -> {});
        new JobSelector(redis, action).selectByIds(jobIds, writer);
        return writer.complete(null);
    }

    private SelectionWriter createWriter(
            JobAction action, String target, boolean stateRequired, Consumer<Bulk.Result> onProgress) {
        BulkRetention.purge(store);
        var selection = new BulkRecord.Selection(Ids.next(), action, target, stateRequired, actor, store.nowMillis());
        return new SelectionWriter(store, selection, onProgress);
    }

    @Override
    public Bulk.Result count(
            JobAction action, JobFilter filter, Predicate<String> queues, Consumer<Bulk.Result> onProgress) {
        JobSelector selector = new JobSelector(redis, action);
        AtomicReference<BulkCounts> total = new AtomicReference<>(BulkCounts.ZERO);
        selector.selectByFilter(
                selector.resolveFilter(filter),
                queues,
                (chunk, counts) -> onProgress.accept(
                        total.accumulateAndGet(counts, BulkCounts::plus).toDryRunResult()));
        return requireNonNull(total.get()).toDryRunResult();
    }

    @Override
    public BulkChange start(String id, @Nullable Rate rate) {
        boolean unconfirmed = readUnexpired(id).start() == null;
        if (unconfirmed && store.readAll().stream().filter(BulkRecord::isActive).count() >= MAX_BACKGROUND_CHANGES) {
            throw new ConflictException(MAX_BACKGROUND_CHANGES
                    + " bulk changes are running, which is the limit; stop one, or wait until one finishes");
        }
        return toBulkChange(store.update(id, (record, now) -> record.confirm(actor, rate, now)));
    }

    @Override
    public BulkChange run(String id, @Nullable Rate rate, Consumer<BulkChange> onProgress) {
        List<String> queues = get(id).queues();
        Predicate<BulkRecord> reportProgress = record -> {
            try {
                onProgress.accept(record.toBulkChange(queues, store.nowMillis()));
                return true;
            } catch (RuntimeException | Error e) {
                stop(id);
                throw e;
            }
        };
        BulkRun run = new BulkRun(redis, id);
        try {
            run.confirm(actor, rate);
            BulkRecord record = run.execute(reportProgress);
            // While another process holds the lease, this one watches, and takes over if the lease expires.
            while (record.isActive() && reportProgress.test(record)) {
                BulkRun.sleep(BulkRun.POLL_INTERVAL.toNanos());
                record = run.execute(reportProgress);
            }
            return record.toBulkChange(queues, store.nowMillis());
        } catch (StorageException e) {
            if (!Thread.interrupted()) {
                throw new StorageException(
                        "bulk change " + id + " was interrupted, and an API process resumes it unless it is stopped: "
                                + e.getMessage(),
                        e);
            }
            try {
                return stop(id);
            } finally {
                Thread.currentThread().interrupt();
            }
        }
    }

    @Override
    public BulkChange get(String id) {
        return toBulkChange(readUnexpired(id));
    }

    @Override
    public List<BulkChange> list() {
        return BulkRetention.purge(store).stream()
                .filter(record -> record.start() != null)
                .map(this::toBulkChange)
                .sorted(Comparator.comparing((BulkChange change) -> requireNonNull(change.startedAt()))
                        .thenComparing(BulkChange::id)
                        .reversed())
                .toList();
    }

    @Override
    public BulkChange stop(String id) {
        return toBulkChange(store.update(id, (record, now) -> record.stop(actor, now)));
    }

    @Override
    public BulkChange await(String id, Duration timeout) {
        long deadlineNanos =
                System.nanoTime() + Durations.check("timeout", timeout).toNanos();
        long delayNanos = TimeUnit.MILLISECONDS.toNanos(5);
        BulkRecord record = readUnexpired(id);
        while (record.end() == null && deadlineNanos - System.nanoTime() > 0) {
            BulkRun.sleep(Math.min(delayNanos, deadlineNanos - System.nanoTime()));
            delayNanos = Math.min(2 * delayNanos, BulkRun.POLL_INTERVAL.toNanos());
            record = store.read(id);
        }
        return toBulkChange(record);
    }

    @Override
    public BulkExecutor startExecutor() {
        return new DefaultBulkExecutor(redis);
    }

    private BulkRecord readUnexpired(String id) {
        BulkRecord record = store.read(id);
        if (BulkRetention.isPastTtl(record, store.nowMillis())) {
            throw BulkStore.createNotFoundError(id);
        }
        return record;
    }

    private BulkChange toBulkChange(BulkRecord record) {
        return record.toBulkChange(store.readQueues(record.id()), store.nowMillis());
    }
}

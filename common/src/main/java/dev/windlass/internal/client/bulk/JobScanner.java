package dev.windlass.internal.client.bulk;

import dev.windlass.internal.client.JobMatcher;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.store.bulk.SelectionChunk;
import dev.windlass.internal.store.job.IndexScan;
import dev.windlass.internal.store.job.JobStore;
import dev.windlass.internal.store.job.StoredJob;
import dev.windlass.internal.store.namespace.QueueRegistry;
import dev.windlass.internal.util.Futures;
import dev.windlass.job.JobFilter;
import dev.windlass.job.JobState;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Scans the jobs that match a filter, a batch at a time and in bounded memory. */
public final class JobScanner {
    private final ScriptExecutor redis;
    private final JobStore store;
    private final JobFilter filter;
    private final JobMatcher matcher;
    private final List<String> queues;

    public JobScanner(ScriptExecutor redis, JobFilter filter, Predicate<String> queueFilter) {
        this.redis = redis;
        this.store = new JobStore(redis);
        this.filter = filter;
        this.matcher = new JobMatcher(filter);
        this.queues = new QueueRegistry(redis)
                .select(filter.queue()).stream().filter(queueFilter).toList();
    }

    /** Passes each batch of matching index entries, which may be empty, to {@code onBatch}. */
    void scanEntries(JobState state, Consumer<SelectionChunk> onBatch) {
        // The history holds jobs in two states, so each job there has to be read.
        boolean inHistory = state == JobState.SUCCEEDED || state == JobState.CANCELLED;
        boolean readsJobs = inHistory || filter.cause() != null || chooseDetail(state) != JobStore.Detail.STATUS;
        scanIndexes(state, page -> {
            List<String> matches = new ArrayList<>();
            if (readsJobs) {
                readMatches(page, state, (entry, job) -> matches.add(entry));
            }
            onBatch.accept(readsJobs ? new SelectionChunk(page.queue(), state, matches) : page);
        });
    }

    /** Passes each matching job to {@code onJob}, with only the parts that the filter needs. */
    public void scanJobs(JobState state, Consumer<StoredJob> onJob) {
        scanIndexes(state, page -> readMatches(page, state, (entry, job) -> onJob.accept(job)));
    }

    private void scanIndexes(JobState state, Consumer<SelectionChunk> onPage) {
        List<IndexScan> scans = state == JobState.DEAD
                ? createDeadScans()
                : queues.stream()
                        .flatMap(queue -> IndexScan.indexesOf(state).stream()
                                .map(index -> new IndexScan(redis, queue, index, null)))
                        .toList();
        for (IndexScan scan : scans) {
            while (!scan.ended()) {
                List<IndexScan.Entry> page = Futures.join(scan.next(ScriptExecutor.BATCH));
                if (!page.isEmpty()) {
                    onPage.accept(new SelectionChunk(
                            page.getFirst().queue(),
                            state,
                            page.stream().map(IndexScan.Entry::text).toList()));
                }
            }
        }
    }

    /** Each scan goes from the oldest death to the newest one so far, so it ends even while jobs keep dying. */
    private List<IndexScan> createDeadScans() {
        return Futures.join(Futures.all(queues.stream()
                        .map(queue -> new IndexScan(redis, queue, "dead", null)
                                .within(filter)
                                .next(1))
                        .toList()))
                .stream()
                .flatMap(List::stream)
                .map(newest -> new IndexScan(redis, newest.queue(), "dead", null)
                        .within(filter)
                        .oldestFirstUpTo(newest.text()))
                .toList();
    }

    private JobStore.Detail chooseDetail(JobState state) {
        boolean byCreationTime = state != JobState.DEAD && (filter.since() != null || filter.until() != null);
        if (filter.contains() != null || filter.group() != null || filter.tag() != null || byCreationTime) {
            return JobStore.Detail.SEARCH;
        }
        return filter.error() != null ? JobStore.Detail.ERROR : JobStore.Detail.STATUS;
    }

    private void readMatches(SelectionChunk page, JobState state, BiConsumer<String, StoredJob> onMatch) {
        List<String> entries = page.entries();
        for (int index = 0; index < entries.size(); ) {
            for (Optional<StoredJob> job :
                    store.read(page.queue(), entries.subList(index, entries.size()), chooseDetail(state), state)) {
                String entry = entries.get(index++);
                job.filter(stored -> stored.state() == state && matcher.matches(stored))
                        .ifPresent(stored -> onMatch.accept(entry, stored));
            }
        }
    }
}

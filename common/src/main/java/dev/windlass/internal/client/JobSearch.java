package dev.windlass.internal.client;

import static java.util.Objects.requireNonNullElse;

import dev.windlass.internal.json.Validation;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.store.job.IndexScan;
import dev.windlass.internal.store.job.JobStore;
import dev.windlass.internal.store.job.StoredJob;
import dev.windlass.internal.store.namespace.QueueRegistry;
import dev.windlass.internal.util.Futures;
import dev.windlass.job.JobFilter;
import dev.windlass.job.JobInfo;
import dev.windlass.job.JobState;
import dev.windlass.job.Page;
import dev.windlass.spi.worker.JobId;
import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds one page of jobs. Dead jobs come newest first across all queues; others come queue by queue, in the passes of
 * {@link JobCursor#listPasses}.
 * A page ends early, with a cursor, once it exceeds its time budget or {@link #MAX_PAGE_BYTES}.
 */
public final class JobSearch {
    private static final int MAX_PAGE_BYTES = 8 << 20;

    /** However slow Redis is, a page does this much work, so that a short list comes whole and a long one progresses. */
    private static final int MIN_CALLS = 64;

    private static final int MIN_BYTES_READ = 1 << 20;

    private final ScriptExecutor redis;
    private final JobStore store;
    private final JobFilter filter;
    private final JobMatcher matcher;
    private final int limit;
    private final int batchSize;
    private final long deadlineNanos;
    private final Map<JobId, StoredJob> matches = new LinkedHashMap<>();
    private long pageBytes;
    private int callCount;
    private int jobsRead;
    private long bytesRead;
    private JobCursor cursor = JobCursor.START;

    public JobSearch(ScriptExecutor redis, JobFilter filter, int limit, Duration timeBudget) {
        this.redis = redis;
        this.store = new JobStore(redis);
        this.filter = filter;
        this.matcher = new JobMatcher(filter);
        this.limit = Validation.range("limit", limit, 1, Page.MAX_LIMIT);
        this.batchSize = filter.searches() ? ScriptExecutor.BATCH / 2 : Math.min(limit + 1, ScriptExecutor.BATCH / 2);
        this.deadlineNanos = System.nanoTime() + timeBudget.toNanos();
    }

    public Page<JobInfo> readPage(@Nullable String encodedCursor, Predicate<String> queueFilter) {
        List<String> queues = new QueueRegistry(redis)
                .select(filter.queue()).stream().filter(queueFilter).toList();
        JobCursor from = encodedCursor == null ? JobCursor.START : JobCursor.decode(encodedCursor);
        long startedAt = redis.nowMillis();
        cursor = from;
        boolean hasMore = filter.state() == JobState.DEAD ? searchDead(queues) : searchEachQueue(queues, from);
        List<JobInfo> jobs =
                Futures.join(Futures.all(matches.values().stream()
                                .map(job -> store.complete(job, true))
                                .toList()))
                        .stream()
                        .filter(job -> filter.state() == null
                                || !job.queue().equals(from.queue())
                                || !from.listed().mayContain(job))
                        .toList();
        Stream<String> movableIds = jobs.stream()
                .filter(job -> filter.state() != null
                        && !job.state().finished()
                        && job.queue().equals(cursor.queue()))
                .map(JobInfo::id);
        return new Page<>(
                jobs,
                hasMore
                        ? cursor.withListed(cursor.listed().add(movableIds, startedAt))
                                .encode()
                        : null);
    }

    /** Whether a listing of all states is still reading the state indexes, whose jobs the pass over the records must skip. */
    private boolean isBeforeRecords(String index) {
        return filter.state() == null && !index.equals(IndexScan.RECORDS);
    }

    private boolean shouldSkipToRecords(String queue, String index) {
        return isBeforeRecords(index)
                && cursor.queue().equals(queue)
                && cursor.listed().isFull();
    }

    /** Returns whether the page ended before the last index did. */
    private boolean searchEachQueue(List<String> queues, JobCursor from) {
        List<String> indexes = JobCursor.listPasses(filter.state());
        for (String queue : queues.stream()
                .filter(name -> name.compareTo(from.queue()) >= 0)
                .toList()) {
            boolean resuming = queue.equals(from.queue());
            for (String index :
                    indexes.subList(resuming ? Math.max(0, indexes.indexOf(from.index())) : 0, indexes.size())) {

                String position = resuming && index.equals(from.index()) ? from.position() : "";
                IndexScan scan =
                        new IndexScan(redis, queue, index, position.isEmpty() ? null : position).within(filter);
                while (!scan.ended() && !shouldSkipToRecords(queue, index)) {
                    cursor = cursor.moveTo(queue, index, requireNonNullElse(scan.cursor(), ""));
                    if (isOverBudget() || !addMatches(index, Futures.join(scan.next(batchSize)))) {
                        return true;
                    }
                    callCount++;
                }
            }
        }
        return false;
    }

    /** Entries of {@code dead} begin with the time, so one position serves every queue. */
    private boolean searchDead(List<String> queues) {
        String position = cursor.position();
        List<String> remainingQueues = queues;
        while (!remainingQueues.isEmpty()) {
            if (jobsRead > 0 && isOverBudget()) {
                return true;
            }
            String after = position.isEmpty() ? null : position;
            int entriesPerQueue = Math.max(Math.min(batchSize, 8), batchSize / remainingQueues.size());
            List<IndexScan> scans = remainingQueues.stream()
                    .map(queue -> new IndexScan(redis, queue, "dead", after).within(filter))
                    .toList();
            List<IndexScan.Entry> entries =
                    Futures.join(Futures.all(scans.stream()
                                    .map(scan -> scan.next(entriesPerQueue))
                                    .toList()))
                            .stream()
                            .flatMap(List::stream)
                            .sorted(Comparator.comparing(IndexScan.Entry::text).reversed())
                            .toList();
            // Below the newest position at which a queue's page ended, that queue may have entries that were not read.
            String lowerBound = scans.stream()
                    .map(IndexScan::cursor)
                    .filter(Objects::nonNull)
                    .max(Comparator.naturalOrder())
                    .orElse("");
            if (!addMatches(
                    "dead",
                    entries.stream()
                            .filter(entry -> entry.text().compareTo(lowerBound) >= 0)
                            .toList())) {
                return true;
            }
            position = lowerBound;
            remainingQueues = lowerBound.isEmpty()
                    ? List.of()
                    : entries.stream().map(IndexScan.Entry::queue).distinct().toList();
        }
        return false;
    }

    /** Adds the entries' jobs that match. Returns false if the page ended before the last entry. */
    private boolean addMatches(String index, List<IndexScan.Entry> entries) {
        for (int next = 0; next < entries.size(); ) {
            String queue = entries.get(next).queue();
            List<String> queueEntries = entries.subList(next, entries.size()).stream()
                    .takeWhile(entry -> entry.queue().equals(queue))
                    .map(IndexScan.Entry::text)
                    .toList();
            for (Optional<StoredJob> job : store.read(
                    queue,
                    queueEntries,
                    JobStore.Detail.ALL,
                    index.equals(IndexScan.RECORDS) ? null : IndexScan.stateOf(index))) {
                if (shouldSkipToRecords(queue, index)) {
                    return true;
                }
                jobsRead++;
                bytesRead += job.map(StoredJob::bytes).orElse(0);
                if (job.isPresent()
                        && matcher.matches(job.get())
                        && !cursor.listed().contains(job.get().id().toString())) {
                    if (matches.size() == limit || pageBytes > MAX_PAGE_BYTES) {
                        return false;
                    }
                    matches.put(job.get().id(), job.get());
                    pageBytes += job.get().bytes();
                }
                cursor = cursor.moveTo(queue, index, entries.get(next++).cursor());
                if (job.isPresent() && isBeforeRecords(index)) {
                    cursor = cursor.withListed(
                            cursor.listed().add(Stream.of(job.get().id().toString()), 0));
                }
            }
            callCount++;
            if (next < entries.size() && isOverBudget()) {
                return false;
            }
        }
        return true;
    }

    private boolean isOverBudget() {
        return (callCount >= MIN_CALLS || jobsRead >= batchSize || bytesRead >= MIN_BYTES_READ)
                && System.nanoTime() - deadlineNanos > 0;
    }
}

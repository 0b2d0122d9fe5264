package dev.windlass.internal.client.bulk;

import dev.windlass.internal.json.Tags;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.store.job.ErasureStore;
import dev.windlass.internal.store.job.ErasureStore.Result;
import dev.windlass.internal.store.job.ErasureStore.Target;
import dev.windlass.internal.store.job.IndexScan;
import dev.windlass.internal.store.job.JobStore;
import dev.windlass.internal.store.job.StoredJob;
import dev.windlass.internal.store.namespace.QueueRegistry;
import dev.windlass.internal.store.workflow.OutboxStore;
import dev.windlass.internal.store.workflow.RunLogStore;
import dev.windlass.internal.util.Futures;
import dev.windlass.job.Erasure;
import dev.windlass.spi.worker.JobId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** One erasure of the jobs that have a tag. It stores no selection, so it is safe to repeat after any failure. */
public final class JobEraser {
    /** How long cancelled handlers get to return, so that the next job of their group or unique key does not overlap them. */
    public static final Duration HANDLER_TIMEOUT = Duration.ofSeconds(10);

    private static final Duration POLL_INTERVAL = Duration.ofMillis(25);
    private static final int MAX_FAILED_IDS = 100;

    /** Bounds the passes while a producer keeps enqueueing jobs with the tag. */
    private static final int MAX_PASSES = 3;

    private final ScriptExecutor redis;
    private final ErasureStore store;
    private final String tag;
    private final Predicate<String> queueFilter;
    private final Map<String, Long> countByQueue = new TreeMap<>();
    private final Map<String, Long> countByState = new TreeMap<>();
    private final Map<String, List<Target>> runningByQueue = new HashMap<>();
    private final Set<String> failedIds = new LinkedHashSet<>();
    private long erasedCount;
    private long forcedCount;

    public JobEraser(ScriptExecutor redis, String tag, Predicate<String> queueFilter) {
        this.redis = redis;
        this.store = new ErasureStore(redis);
        this.tag = Tags.normalize("tag", tag);
        this.queueFilter = queueFilter;
    }

    public Erasure count() {
        for (String queue : listQueues()) {
            scanMatches(queue, targets -> targets.forEach(target -> addToCounts(queue, target)));
        }
        return createReport(true);
    }

    /** A job can create others with its tags before it is erased, so passes repeat until one finds nothing. */
    public Erasure erase(Duration handlerTimeout) {
        long previousCount = -1;
        for (int pass = 0; pass < MAX_PASSES && erasedCount > previousCount; pass++) {
            previousCount = erasedCount;
            for (String queue : listQueues()) {
                scanMatches(queue, targets -> eraseMatches(queue, targets));
            }
            eraseRunningJobs(handlerTimeout);
            // Children that an erased job has spawned may still be in its queue's outbox.
            countByQueue.keySet().forEach(new OutboxStore(redis)::drain);
        }
        new RunLogStore(redis).eraseTag(listQueues(), tag);
        return createReport(false);
    }

    private List<String> listQueues() {
        return new QueueRegistry(redis)
                .select(null).stream().filter(queueFilter).toList();
    }

    private void scanMatches(String queue, Consumer<List<Target>> onMatches) {
        IndexScan scan = new IndexScan(redis, queue, IndexScan.RECORDS, null);
        while (!scan.ended()) {
            List<String> ids = Futures.join(scan.next(ScriptExecutor.BATCH / 2)).stream()
                    .map(IndexScan.Entry::text)
                    .toList();
            for (int index = 0; index < ids.size(); ) {
                List<Optional<StoredJob>> jobs =
                        new JobStore(redis).read(queue, ids.subList(index, ids.size()), JobStore.Detail.SEARCH);
                index += jobs.size();
                onMatches.accept(jobs.stream()
                        .flatMap(Optional::stream)
                        .filter(job -> job.options().tags().contains(tag))
                        .map(Target::of)
                        .toList());
            }
        }
    }

    private void eraseMatches(String queue, List<Target> targets) {
        List<Result> results = store.erase(queue, targets, false);
        for (int i = 0; i < targets.size(); i++) {
            Target target = targets.get(i);
            switch (results.get(i)) {
                case ERASED -> addToCounts(queue, target);
                case RUNNING -> {
                    addToCounts(queue, target);
                    runningByQueue
                            .computeIfAbsent(queue, _ -> new ArrayList<>())
                            .add(target);
                }
                case CORRUPT -> {
                    if (failedIds.size() < MAX_FAILED_IDS) {
                        failedIds.add(new JobId(queue, target.localId()).toString());
                    }
                }
                case MISSING -> {}
            }
        }
    }

    private void eraseRunningJobs(Duration handlerTimeout) {
        long deadlineNanos = System.nanoTime() + handlerTimeout.toNanos();
        while (!runningByQueue.isEmpty() && deadlineNanos - System.nanoTime() > 0) {
            BulkRun.sleep(POLL_INTERVAL.toNanos());
            runningByQueue.replaceAll((queue, targets) -> {
                List<Result> results = store.erase(queue, targets, false);
                return IntStream.range(0, targets.size())
                        .filter(i -> results.get(i) == Result.RUNNING)
                        .mapToObj(targets::get)
                        .toList();
            });
            runningByQueue.values().removeIf(List::isEmpty);
        }
        runningByQueue.forEach((queue, targets) ->
                forcedCount += store.erase(queue, targets, true).size());
        runningByQueue.clear();
    }

    private void addToCounts(String queue, Target target) {
        erasedCount++;
        countByQueue.merge(queue, 1L, Long::sum);
        countByState.merge(target.state().toString(), 1L, Long::sum);
    }

    private Erasure createReport(boolean dryRun) {
        return new Erasure(erasedCount, countByQueue, countByState, forcedCount, List.copyOf(failedIds), dryRun);
    }
}

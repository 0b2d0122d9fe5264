package dev.windlass.internal.client.bulk;

import static java.util.Objects.requireNonNullElse;

import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.store.bulk.BulkCounts;
import dev.windlass.internal.store.bulk.SelectionChunk;
import dev.windlass.internal.store.job.JobStore;
import dev.windlass.internal.store.job.StoredJob;
import dev.windlass.job.JobAction;
import dev.windlass.job.JobFilter;
import dev.windlass.job.JobState;
import dev.windlass.spi.worker.JobId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Finds the jobs that a bulk change applies to, by filter or by id. */
final class JobSelector {
    /** Receives a selection in batches. */
    @FunctionalInterface
    interface Sink {
        /** {@code chunk} holds the jobs to change, and {@code counts} also covers the matches that are skipped. */
        void accept(SelectionChunk chunk, BulkCounts counts);
    }

    /** In the order that jobs pass through them, so that a job which advances during the scan is not missed. */
    private static final List<JobState> SCAN_ORDER = List.of(
            JobState.SCHEDULED,
            JobState.RETRYING,
            JobState.SUSPENDED,
            JobState.WAITING,
            JobState.RUNNING,
            JobState.SUCCEEDED,
            JobState.DEAD,
            JobState.CANCELLED);

    private final ScriptExecutor redis;
    private final JobAction action;

    JobSelector(ScriptExecutor redis, JobAction action) {
        this.redis = redis;
        this.action = action;
    }

    /** Validates {@code filter} for the action, and returns it with the state that the action implies. */
    JobFilter resolveFilter(JobFilter filter) {
        if (action.requiresDeadJob()) {
            // The dead state is implied, so it does not count as a condition.
            if (filter.queue() == null && !filter.searches()) {
                (filter.all() ? JobFilter.ALL : JobFilter.ANY).requireCondition();
            }
            return filter.state(JobState.DEAD);
        }
        if (filter.state() != null && !action.fits(filter.state())) {
            throw new InvalidInputException(
                    "state",
                    "expected one of "
                            + SCAN_ORDER.stream().filter(action::fits).toList() + ", got " + filter.state());
        }
        return filter.requireCondition();
    }

    void selectByFilter(JobFilter filter, Predicate<String> queues, Sink sink) {
        JobScanner scanner = new JobScanner(redis, filter, queues);
        for (JobState state : filter.state() == null ? SCAN_ORDER : List.of(filter.state())) {
            if (action.fits(state)) {
                scanner.scanEntries(state, chunk -> emit(sink, chunk, List.of()));
            } else if (action == JobAction.DELETE) {
                // A running match outlives the delete, so the caller is told of it.
                scanner.scanEntries(
                        state,
                        chunk -> emit(
                                sink,
                                chunk.slice(0, 0),
                                chunk.entries().stream()
                                        .map(entry -> describeState(JobId.ofEntry(chunk.queue(), entry), state))
                                        .toList()));
            }
        }
    }

    void selectByIds(Collection<JobId> ids, Sink sink) {
        Map<String, List<JobId>> idsByQueue =
                ids.stream().collect(Collectors.groupingBy(JobId::queue, LinkedHashMap::new, Collectors.toList()));
        idsByQueue.forEach((queue, queueIds) -> {
            for (int from = 0; from < queueIds.size(); ) {
                from += selectBatch(
                        queue, queueIds.subList(from, Math.min(from + ScriptExecutor.BATCH, queueIds.size())), sink);
            }
        });
    }

    /** Returns how many of {@code ids} were read. */
    private int selectBatch(String queue, List<JobId> ids, Sink sink) {
        List<Optional<StoredJob>> jobs =
                new JobStore(redis).read(queue, ids.stream().map(JobId::local).toList(), JobStore.Detail.STATUS);
        List<String> entries = new ArrayList<>();
        List<String> skipReasons = new ArrayList<>();
        for (int index = 0; index < jobs.size(); index++) {
            JobId id = ids.get(index);
            StoredJob job = jobs.get(index).orElse(null);
            if (job == null) {
                skipReasons.add(String.valueOf(id.notFound().getMessage()));
            } else if (!action.accepts(job.state())) {
                skipReasons.add(describeState(id, job.state()));
            } else {
                // A dead job's entry identifies this death, so the job is skipped if it is replayed and dies again.
                entries.add(action.requiresDeadJob() ? requireNonNullElse(job.entry(), id.local()) : id.local());
            }
        }
        emit(sink, new SelectionChunk(queue, action.requiresDeadJob() ? JobState.DEAD : null, entries), skipReasons);
        return jobs.size();
    }

    private static void emit(Sink sink, SelectionChunk chunk, List<String> skipReasons) {
        sink.accept(
                chunk, new BulkCounts(chunk.entries().size() + skipReasons.size(), 0, skipReasons.size(), skipReasons));
    }

    private static String describeState(JobId id, JobState state) {
        return "job \"" + id + "\" is " + state;
    }
}

package dev.windlass.internal.store.pull;

import dev.windlass.queue.WorkerInfo;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The pull workers of one queue that this process has served recently, and for which it sends heartbeats. Thread-safe. */
final class PullWorkers {
    /** Clients choose the names, so their number needs a bound. Further workers are served, and not listed. */
    private static final int MAX_WORKERS = 1000;

    private static final Duration INACTIVITY_TIMEOUT = Duration.ofSeconds(30);

    private static final class Worker {
        final Instant startedAt;
        Instant seenAt;
        int maxJobs;
        int runningCount;
        boolean listed;

        Worker(Instant now) {
            startedAt = now;
            seenAt = now;
        }
    }

    private final String queue;
    private final Map<String, Worker> workerById = new HashMap<>();
    private boolean countRequired;

    PullWorkers(String queue) {
        this.queue = queue;
    }

    /** {@code maxJobs} is that of a claim, or 0. */
    synchronized void recordActivity(String workerId, int maxJobs, Instant now) {
        Worker worker = workerById.size() < MAX_WORKERS
                ? workerById.computeIfAbsent(workerId, _ -> new Worker(now))
                : workerById.get(workerId);
        if (worker != null) {
            worker.seenAt = now;
            worker.maxJobs = Math.max(worker.maxJobs, maxJobs);
        }
    }

    /** Makes the next call read every worker's number of jobs, which other processes and expiry also change. */
    synchronized void requireCount() {
        countRequired = true;
    }

    synchronized List<String> takeIdsToCount() {
        List<String> ids = countRequired ? List.copyOf(workerById.keySet()) : List.of();
        countRequired = false;
        return ids;
    }

    synchronized void setRunningCount(String workerId, int runningCount) {
        Worker worker = workerById.get(workerId);
        if (worker != null) {
            worker.runningCount = runningCount;
        }
    }

    /** Removes the workers that hold no job and have stopped calling. Returns whether none is left. */
    synchronized boolean removeInactive(Instant now) {
        Instant threshold = now.minus(INACTIVITY_TIMEOUT);
        workerById.values().removeIf(worker -> worker.runningCount == 0 && worker.seenAt.isBefore(threshold));
        return workerById.isEmpty();
    }

    /** Returns the heartbeats of all workers, or only of those that have had none. */
    synchronized List<WorkerInfo> createHeartbeats(boolean includeListed) {
        return workerById.entrySet().stream()
                .filter(entry -> includeListed || !entry.getValue().listed)
                .map(entry -> createHeartbeat(entry.getKey(), entry.getValue()))
                .toList();
    }

    private WorkerInfo createHeartbeat(String id, Worker worker) {
        worker.listed = true;
        var load = new WorkerInfo.Load(queue, Math.max(worker.maxJobs, worker.runningCount), worker.runningCount);
        String name = id.substring(0, id.indexOf('@'));
        return new WorkerInfo(
                id, name, 0, worker.startedAt, worker.seenAt, false, worker.runningCount, 0, List.of(load), List.of());
    }
}

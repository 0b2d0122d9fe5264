package dev.windlass.model;

import static dev.windlass.job.JobState.CANCELLED;
import static dev.windlass.job.JobState.DEAD;
import static dev.windlass.job.JobState.RETRYING;
import static dev.windlass.job.JobState.RUNNING;
import static dev.windlass.job.JobState.SCHEDULED;

import dev.windlass.job.JobState;
import dev.windlass.testing.HandWorker;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What the model expects the passing of time to do. The store does it in every enqueue, exchange and tend. */
final class Upkeep {
    private static final long LEASE = HandWorker.LEASE.toMillis();

    private final Model model;
    private final Map<String, Long> leaseEnds = new HashMap<>();
    private final Map<String, Long> seenLapsed = new HashMap<>();

    Upkeep(Model model) {
        this.model = model;
    }

    void renew(String worker) {
        leaseEnds.put(worker, model.now() + LEASE);
        seenLapsed.remove(worker);
    }

    void run() {
        long now = model.now();
        model.inAnyOrder(model.where(job -> job.is(RUNNING) && isLost(job.worker)), this::lose);
        model.inAnyOrder(
                model.where(job -> !job.is(RUNNING) && job.expires <= now),
                job -> model.end(job, CANCELLED, "expired"));
        for (JobState state : List.of(RETRYING, SCHEDULED)) {
            Map<ModelJob, List<ModelJob>> together = new TreeMap<>(
                    Comparator.<ModelJob>comparingLong(job -> job.due).thenComparingLong(job -> job.dueOrder));
            model.where(job -> job.is(state) && job.due <= now)
                    .forEach(job -> together.computeIfAbsent(job, first -> new ArrayList<>())
                            .add(job));
            together.values().forEach(due -> model.inAnyOrder(due, this::promoteDueJob));
        }
    }

    private void promoteDueJob(ModelJob job) {
        if (job.behind) {
            model.reserveOrder(job);
        } else {
            model.makeWaiting(job, false);
        }
    }

    private boolean isLost(String worker) {
        long now = model.now();
        return leaseEnds.get(worker) <= now && now >= seenLapsed.computeIfAbsent(worker, first -> now) + LEASE / 5;
    }

    private void lose(ModelJob job) {
        job.attempts++;
        job.losses++;
        job.expires = Long.MAX_VALUE;
        if (job.cancelling) {
            model.end(job, CANCELLED, "cancelled");
        } else if (job.losses >= 5 || model.atMostOnce(job)) {
            model.end(job, DEAD, "worker-lost");
        } else {
            job.suspect = job.losses >= 2;
            model.makeWaiting(job, true);
        }
    }
}

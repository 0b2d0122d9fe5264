package dev.windlass.bench.faults.check;

import static java.util.stream.Collectors.groupingBy;

import dev.windlass.bench.faults.check.Batch.Answer;
import dev.windlass.bench.faults.check.Verdict.Toll;
import dev.windlass.bench.faults.handlers.FlowPlan;
import dev.windlass.bench.faults.handlers.Journal.Ending;
import dev.windlass.bench.faults.handlers.Kind;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Compares what was accepted with what handlers saw. */
public final class Checker {
    /** Redis counts in milliseconds of the wall clock, which can drift from the monotonic one. */
    static final long CLOCKS_AGREE_WITHIN = Causes.SECOND / 20;

    private final Evidence evidence;
    private final Causes causes;
    private final Map<Job, List<Seen>> attempts;
    private final Verdict verdict = new Verdict();

    private Checker(Evidence evidence) {
        this.evidence = evidence;
        causes = new Causes(evidence.strikes());
        attempts = evidence.attempts().stream()
                .map(seen -> causes.killOf(seen)
                        .map(kill -> seen.ended(kill.to(), Ending.NONE))
                        .orElse(seen))
                .sorted(Comparator.comparingLong(Seen::start))
                .collect(groupingBy(Seen::job));
    }

    public static Verdict check(Evidence evidence) {
        return new Checker(evidence).check();
    }

    private Verdict check() {
        Set<Job> unasked = new HashSet<>(attempts.keySet());
        FlowChecker flows = new FlowChecker(attempts, verdict);
        for (Batch batch : evidence.batches()) {
            for (int i = 0; i < batch.size(); i++) {
                Job job = new Job(batch.kind(), batch.first() + i);
                List<Job> createdJobs = List.of();
                if (job.kind().isFlow()) {
                    FlowPlan plan = new FlowPlan(job.kind(), job.number());
                    flows.checkFlow(plan, batch.answer());
                    createdJobs = FlowChecker.listJobs(plan);
                } else {
                    checkFate(job, batch);
                }
                if (batch.answer() != Answer.REFUSED) {
                    unasked.remove(job);
                    createdJobs.forEach(unasked::remove);
                }
            }
        }
        // Schedules tick before the load begins and after it ends.
        unasked.stream()
                .filter(job -> job.kind() != Kind.TICK)
                .forEach(job -> verdict.add(Finding.UNASKED, () -> story(job)));
        attempts.forEach(this::checkAttempts);
        for (long index = 0; index < evidence.unfinishedFlowCount(); index++) {
            verdict.add(Finding.FLOW_UNFINISHED);
        }
        evidence.crashes().forEach(crash -> verdict.add(Finding.CRASHED, () -> crash));
        new Recovery(causes, attempts, verdict).measure(evidence);
        return verdict;
    }

    private void checkFate(Job job, Batch batch) {
        boolean tick = job.kind() == Kind.TICK;
        verdict.add(
                switch (batch.answer()) {
                    case ACCEPTED -> tick ? Finding.TICKS : Finding.ACCEPTED;
                    case REFUSED -> Finding.REFUSED;
                    case UNKNOWN -> Finding.UNKNOWN;
                });
        Supplier<String> story = () -> story(job) + ", sent at " + batch.sentAt();
        long due = batch.sentAt() + (job.kind() == Kind.DELAYED ? Kind.DELAY.toNanos() / 1000 : 0);
        if (attemptsOf(job).stream().anyMatch(seen -> seen.start() < due - CLOCKS_AGREE_WITHIN)) {
            verdict.add(Finding.EARLY, story);
        }
        if (batch.answer() != Answer.ACCEPTED || attemptsOf(job).stream().anyMatch(Seen::succeeded)) {
            return;
        }
        if (tick) {
            verdict.add(Finding.TICK_DROPPED, story);
        } else if (job.kind() == Kind.ONCE
                && evidence.dead().contains(job)
                && causes.ofInterruption(batch.sentAt()).isPresent()) {
            verdict.add(Finding.ONCE_DEAD);
        } else {
            verdict.add(Finding.LOST, story);
            causes.ofLoss(batch.sentAt()).ifPresent(strike -> verdict.charge(strike, new Toll(1, 0, List.of())));
        }
    }

    private void checkAttempts(Job job, List<Seen> all) {
        if (job.kind() == Kind.ORDERED && job.number() >= Kind.GROUPS) {
            Job before = new Job(job.kind(), job.number() - Kind.GROUPS);
            long start = all.get(0).start();
            if (attemptsOf(before).stream().noneMatch(seen -> seen.succeeded() && seen.end() <= start)) {
                verdict.add(Finding.OVERTAKEN, () -> story(job) + " after " + story(before));
            }
        }
        if (job.kind() == Kind.PULLED && all.stream().anyMatch(causes::spansApiKill)) {
            verdict.add(Finding.PULLED_ACROSS_API_KILL);
        }
        for (int i = 1; i < all.size(); i++) {
            Seen later = all.get(i);
            all.subList(0, i).forEach(earlier -> checkOverlap(earlier, later));
            checkRepeat(all.get(i - 1), later);
        }
    }

    private void checkOverlap(Seen earlier, Seen later) {
        if (later.start() >= earlier.end()) {
            return;
        }
        if (causes.ofOverlap(earlier, later).isPresent()) {
            verdict.add(Finding.OVERLAP);
        } else {
            verdict.add(Finding.OVERLAP_UNEXPLAINED, () -> story(later.job()));
        }
    }

    private void checkRepeat(Seen earlier, Seen later) {
        Job job = later.job();
        boolean sameId = earlier.id().equals(later.id());
        if (job.kind() == Kind.ONCE) {
            verdict.add(Finding.ONCE_REPEATED, () -> story(job));
        } else if (earlier.ending() != Ending.FAILED || !sameId) {
            Optional<Strike> cause = causes.ofRepeat(earlier, later);
            if (job.kind() == Kind.TICK && (cause.isEmpty() || !sameId)) {
                verdict.add(Finding.TICK_DOUBLED, () -> story(job));
            } else if (cause.isEmpty()) {
                verdict.add(Finding.REPEATED_UNEXPLAINED, () -> story(job));
            } else {
                countExplained(earlier, later, cause.get());
            }
        }
    }

    private void countExplained(Seen earlier, Seen later, Strike cause) {
        Job job = later.job();
        verdict.add(Finding.REPEATED);
        verdict.charge(cause, new Toll(0, 1, List.of()));
        if (earlier.succeeded()) {
            verdict.add(Finding.REPEATED_SUCCESS);
        }
        if (job.kind() == Kind.TICK) {
            verdict.add(Finding.REPEATED_TICK);
        }
        if (job.kind() == Kind.ORDERED
                && attemptsOf(new Job(job.kind(), job.number() + Kind.GROUPS)).stream()
                        .anyMatch(next -> next.start() < later.start())) {
            verdict.add(Finding.REPEATED_OUT_OF_ORDER);
        }
    }

    private List<Seen> attemptsOf(Job job) {
        return attempts.getOrDefault(job, List.of());
    }

    private String story(Job job) {
        return job + " "
                + attemptsOf(job).stream()
                        .map(seen -> "%s on %s from %d to %d %s"
                                .formatted(seen.id(), seen.worker(), seen.start(), seen.end(), seen.ending()))
                        .toList();
    }
}

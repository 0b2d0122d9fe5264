package dev.windlass.bench.faults.check;

import dev.windlass.bench.faults.check.Batch.Answer;
import dev.windlass.bench.faults.handlers.FlowPlan;
import dev.windlass.bench.faults.handlers.Kind;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Checks that the jobs of each flow ran as its {@link FlowPlan} says. {@link Checker} checks repeated attempts. */
record FlowChecker(Map<Job, List<Seen>> attempts, Verdict verdict) {
    private static final long NEVER = Long.MAX_VALUE;

    /** The jobs that the flow may create. */
    static List<Job> listJobs(FlowPlan plan) {
        Stream<Job> others = Stream.of(Kind.SIGNAL_SENDER, Kind.CONTINUATION, Kind.COMPENSATION)
                .map(kind -> new Job(kind, plan.key()));
        return Stream.concat(streamChildren(plan), others).toList();
    }

    void checkFlow(FlowPlan plan, Answer answer) {
        Job continuation = new Job(Kind.CONTINUATION, plan.key());
        Job compensation = new Job(Kind.COMPENSATION, plan.key());
        Supplier<String> example = () ->
                plan + " " + listJobs(plan).stream().map(this::getAttempts).toList();
        boolean accepted = answer == Answer.ACCEPTED;
        boolean continued = getFirstSuccess(continuation) != NEVER;

        if (accepted) {
            verdict.add(Finding.FLOWS_ACCEPTED);
        }
        if (accepted && !continued) {
            verdict.add(Finding.FLOW_STUCK, example);
        }
        if (getFirstStart(continuation) < getReadyTime(plan)) {
            verdict.add(Finding.FLOW_CONTINUED_EARLY, example);
        }
        if (countIds(continuation) > 1 || streamChildren(plan).anyMatch(child -> countIds(child) > 1)) {
            verdict.add(Finding.FLOW_CONTINUED_TWICE, example);
        }

        if (getFirstSuccess(compensation) != NEVER) {
            verdict.add(Finding.COMPENSATIONS);
        } else if (accepted && continued && plan.fails()) {
            verdict.add(Finding.COMPENSATION_LOST, example);
        }
        if (countIds(compensation) > 1) {
            verdict.add(Finding.COMPENSATION_DOUBLED, example);
        }
        if (getFirstStart(compensation) < (plan.fails() ? getFirstSuccess(continuation) : NEVER)) {
            verdict.add(Finding.COMPENSATION_UNEXPECTED, example);
        }
    }

    /** The earliest time at which the continuation may start. */
    private long getReadyTime(FlowPlan plan) {
        long readyTime =
                streamChildren(plan).mapToLong(this::getFirstSuccess).max().orElseThrow();
        if (plan.sleeps() && readyTime != NEVER) {
            readyTime += FlowPlan.SLEEP.toNanos() / 1000 - Checker.CLOCKS_AGREE_WITHIN;
        }
        return plan.awaitsSignal()
                ? Math.max(readyTime, getFirstStart(new Job(Kind.SIGNAL_SENDER, plan.key())))
                : readyTime;
    }

    private static Stream<Job> streamChildren(FlowPlan plan) {
        return IntStream.range(0, FlowPlan.CHILD_COUNT)
                .mapToObj(index -> new Job(Kind.CHILD, plan.getChildNumber(index)));
    }

    private long getFirstStart(Job job) {
        return getAttempts(job).stream().mapToLong(Seen::start).min().orElse(NEVER);
    }

    private long getFirstSuccess(Job job) {
        return getAttempts(job).stream()
                .filter(Seen::succeeded)
                .mapToLong(Seen::end)
                .min()
                .orElse(NEVER);
    }

    /** A second id is a second job with another idempotency key, which no fault excuses. */
    private long countIds(Job job) {
        return getAttempts(job).stream().map(Seen::id).distinct().count();
    }

    private List<Seen> getAttempts(Job job) {
        return attempts.getOrDefault(job, List.of());
    }
}

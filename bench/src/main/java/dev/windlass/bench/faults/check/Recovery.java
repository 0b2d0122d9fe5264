package dev.windlass.bench.faults.check;

import static dev.windlass.bench.faults.check.Causes.SECOND;
import static java.util.stream.Collectors.groupingBy;

import dev.windlass.bench.faults.check.Verdict.Restart;
import dev.windlass.bench.faults.check.Verdict.Toll;
import dev.windlass.bench.faults.handlers.Journal.Ending;
import dev.windlass.bench.faults.handlers.Kind;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;

/** Times how soon a killed worker's jobs start again, and how soon new jobs flow after each fault. */
record Recovery(Causes causes, Map<Job, List<Seen>> attempts, Verdict verdict) {
    private static final long LIMIT = 20 * SECOND;

    /** A lease of 15 seconds may have been renewed this little before the kill. */
    private static final long EARLIEST_LAPSE = 12 * SECOND;

    /** When a batch was sent, and when the first of its jobs started. */
    private record Flow(Kind kind, long sentAt, long startedAt) {}

    void measure(Evidence evidence) {
        attempts.values().forEach(this::timeRestarts);
        Collection<List<Flow>> queues = evidence.batches().stream()
                // A delay holds a job back by design, and so does the group of a lost worker's job.
                .filter(batch -> batch.kind() != Kind.DELAYED && batch.kind() != Kind.ORDERED)
                // The built-in handler of a declared flow writes no journal.
                .filter(batch -> batch.kind() != Kind.DECLARED_FLOW)
                .map(batch -> new Flow(batch.kind(), batch.sentAt(), firstStart(batch)))
                .collect(groupingBy(Flow::kind))
                .values();
        evidence.strikes().forEach(strike -> timeFlow(strike, queues));
    }

    private void timeRestarts(List<Seen> all) {
        boolean suspect = false;
        for (int i = 0; i + 1 < all.size(); i++) {
            Optional<Strike> kill = causes.killOf(all.get(i));
            if (kill.isPresent()) {
                timeRestart(kill.get(), all.get(i + 1), suspect);
            }
            suspect |= all.get(i).ending() != Ending.FAILED;
        }
    }

    private void timeRestart(Strike kill, Seen next, boolean suspect) {
        Optional<Strike> trouble = next.start() - kill.from() <= LIMIT
                ? Optional.empty()
                : causes.redisTrouble(kill.from() + EARLIEST_LAPSE, next.start());
        Restart circumstances = suspect ? Restart.SUSPECT : trouble.isPresent() ? Restart.AFTER_REDIS : Restart.USUAL;
        long since =
                circumstances == Restart.AFTER_REDIS ? trouble.orElseThrow().to() : kill.from();
        long took = Math.max(0, next.start() - since);
        verdict.restarted(circumstances, seconds(took));
        if (took > LIMIT && !suspect) {
            verdict.add(Finding.RESTARTED_LATE, () -> next.job() + " took " + seconds(took) + " s after " + kill);
        }
    }

    /** Work has recovered when every queue has started a job that was sent after the fault. */
    private void timeFlow(Strike strike, Collection<List<Flow>> queues) {
        long since = strike.fault().lastsUntilLifted() ? strike.to() : strike.from();
        // A primary goes on serving while its replica falls behind, which is no recovery.
        long notBefore = strike.fault() == Fault.KILL_PRIMARY_AHEAD ? strike.to() : since;
        long flowing = queues.stream()
                .mapToLong(flows -> flows.stream()
                        .filter(flow -> flow.sentAt() >= since && flow.startedAt() >= notBefore)
                        .mapToLong(Flow::startedAt)
                        .min()
                        .orElse(Long.MAX_VALUE))
                .max()
                .orElse(Long.MAX_VALUE);
        boolean obscured = strike.role() != Role.REDIS
                && causes.redisTrouble(since - 2 * SECOND, flowing).isPresent();
        double took = flowing == Long.MAX_VALUE ? Double.POSITIVE_INFINITY : seconds(flowing - since);
        verdict.charge(strike, obscured ? Toll.NONE : new Toll(0, 0, List.of(took)));
        if (!obscured && flowing - since > LIMIT) {
            verdict.add(Finding.RECOVERED_LATE, () -> took + " s after " + strike);
        }
    }

    private long firstStart(Batch batch) {
        return LongStream.range(batch.first(), batch.first() + batch.size())
                .mapToObj(number -> attempts.getOrDefault(new Job(batch.kind(), number), List.of()))
                .flatMap(List::stream)
                .mapToLong(Seen::start)
                .min()
                .orElse(Long.MAX_VALUE);
    }

    private static double seconds(long micros) {
        return (double) micros / SECOND;
    }
}

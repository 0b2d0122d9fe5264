package dev.windlass.bench;

import static dev.windlass.bench.contestant.Request.Operation.ENQUEUE_BULK;
import static dev.windlass.bench.contestant.Request.Operation.RUN;
import static java.util.Objects.requireNonNull;

import dev.windlass.bench.Contestant.Measurement;
import dev.windlass.bench.contestant.Request;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/** One kind of timed work, repeated for a median. */
@FunctionalInterface
interface Trial {
    /**
     * The result of a run.
     *
     * @param redisMicros Redis's CPU time per job
     */
    record Result(double value, double redisMicros) {
        static Result ofRate(int jobCount, Measurement... measurements) {
            double seconds =
                    Stream.of(measurements).mapToDouble(Measurement::seconds).sum();
            double redisSeconds = Stream.of(measurements)
                    .mapToDouble(Measurement::redisSeconds)
                    .sum();
            return new Result(jobCount / seconds, redisSeconds * 1e6 / jobCount);
        }

        static Result median(List<Result> results) {
            return new Result(
                    Trial.median(results.stream().map(Result::value).toList()),
                    Trial.median(results.stream().map(Result::redisMicros).toList()));
        }

        static Map<Library, Double> toValues(Map<Library, Result> results) {
            Map<Library, Double> values = new EnumMap<>(Library.class);
            results.forEach((library, result) -> values.put(library, result.value()));
            return values;
        }
    }

    /** The bounds of a run's job count. */
    record JobCountRange(int min, int max) {
        static final JobCountRange STANDARD = new JobCountRange(1000, 1_000_000);
    }

    Result run(Contestant contestant, int jobCount);

    /** Times the running of jobs that are already waiting. */
    static Trial ofBacklog(Request request) {
        return (contestant, jobCount) -> {
            contestant.send(request.withOperation(ENQUEUE_BULK, jobCount));
            return of(request, RUN).run(contestant, jobCount);
        };
    }

    /** Times these operations, one after another. An operation that responds with a value has timed itself. */
    static Trial of(Request request, Request.Operation... operations) {
        return (contestant, jobCount) -> Result.ofRate(
                jobCount,
                Stream.of(operations)
                        .map(operation -> contestant.send(request.withOperation(operation, jobCount)))
                        .map(sent -> sent.value() > 0
                                ? new Measurement(sent.value(), 0, sent.redisSeconds(), sent.redisBytes())
                                : sent)
                        .toArray(Measurement[]::new));
    }

    /** Warms each contestant up, fits the job count to its rate, and returns its median. */
    default Map<Library, Result> measureRates(List<Contestant> contestants, Settings settings, JobCountRange range) {
        Map<Contestant, Integer> jobCounts = new HashMap<>();
        for (Contestant contestant : contestants) {
            int jobCount = range.min();
            long deadlineNanos = contestant.startWarmUp(settings);
            for (int iteration = 0; iteration < 2 || System.nanoTime() < deadlineNanos; iteration++) {
                double jobsPerSecond = runAndClear(contestant, jobCount).value();
                jobCount = Math.clamp((long) (jobsPerSecond * settings.seconds()), range.min(), range.max());
            }
            jobCounts.put(contestant, jobCount);
        }
        return measureMedians(contestants, settings.runs(), contestant -> requireNonNull(jobCounts.get(contestant)));
    }

    /** Interleaves the contestants' runs, so that a change in the machine's speed affects all of them. */
    default Map<Library, Result> measureMedians(
            List<Contestant> contestants, int runCount, ToIntFunction<Contestant> jobCount) {
        Map<Library, List<Result>> results = new EnumMap<>(Library.class);
        for (int run = 0; run < runCount; run++) {
            for (Contestant contestant : contestants) {
                results.computeIfAbsent(contestant.library(), _ -> new ArrayList<>())
                        .add(runAndClear(contestant, jobCount.applyAsInt(contestant)));
            }
        }
        Map<Library, Result> medians = new EnumMap<>(Library.class);
        results.forEach((library, runs) -> medians.put(library, Result.median(runs)));
        return medians;
    }

    private Result runAndClear(Contestant contestant, int jobCount) {
        Result result = run(contestant, jobCount);
        // An idle backend must have nothing to vacuum or expire while another contestant is timed.
        contestant.clearBackend();
        return result;
    }

    static double median(List<Double> values) {
        return values.stream().sorted().toList().get(values.size() / 2);
    }
}

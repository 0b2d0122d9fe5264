package dev.windlass.bench;

import static java.time.Duration.ofDays;
import static java.time.Duration.ofSeconds;

import dev.windlass.Windlass;
import dev.windlass.bench.contestant.Welcome;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.util.Ids;
import dev.windlass.job.JobOptions;
import dev.windlass.job.NewJob;
import dev.windlass.localredis.LocalRedis;
import dev.windlass.retry.Backoff;
import dev.windlass.retry.Outcome;
import dev.windlass.retry.RetryPolicy;
import dev.windlass.spi.worker.AckAndClaimRequest;
import dev.windlass.spi.worker.AttemptReport;
import dev.windlass.spi.worker.ClaimedJob;
import dev.windlass.spi.worker.WorkerSession;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A Redis and a client of their own, for a measurement that is made in this process. */
public final class Lab implements AutoCloseable {
    private static final int CLAIM_BATCH_SIZE = 500;

    final LocalRedis redis = LocalRedis.builder()
            .option("latency-tracking-info-percentiles", "99", "100")
            .start();
    final Windlass windlass = Windlass.connect(redis.url(), options -> options.timeout(ofSeconds(30)));

    static double millis(Runnable work) {
        long started = System.nanoTime();
        work.run();
        return (System.nanoTime() - started) / 1e6;
    }

    public static double percentile(Collection<Double> samples, int percent) {
        return samples.stream().sorted().toList().get(Math.min(samples.size() - 1, samples.size() * percent / 100));
    }

    public static void pause(Duration time) {
        new CompletableFuture<Boolean>()
                .completeOnTimeout(true, time.toNanos(), TimeUnit.NANOSECONDS)
                .join();
    }

    void enqueue(String queue, int jobs, IntFunction<JobOptions> options) {
        for (int first = 0; first < jobs; first += 10_000) {
            windlass.enqueueAll(IntStream.range(first, Math.min(first + 10_000, jobs))
                    .mapToObj(n -> new NewJob(queue, Welcome.of(n), options.apply(n)))
                    .toList());
        }
    }

    /** Claims jobs and ends each as the outcome says, or with none leaves them running, quicker than a handler could. */
    void settle(String queue, int jobs, @Nullable Outcome outcome) {
        WorkerSession claims = windlass.runtime().createWorkerStore().openSession(queue, Ids.next(), ofDays(1));
        RetryPolicy policy = new RetryPolicy(10, Backoff.of(ofDays(1)));
        // A worker reports fewer failures than successes in one call.
        int batchSize = outcome == null || outcome instanceof Outcome.Succeeded
                ? CLAIM_BATCH_SIZE
                : CLAIM_BATCH_SIZE / ScriptExecutor.SLOW_PATH_COST;
        List<AttemptReport> reports = List.of();
        for (int left = jobs; left > 0 || !reports.isEmpty(); ) {
            List<ClaimedJob> claimed = claims.ackAndClaim(
                            new AckAndClaimRequest(reports, Math.min(left, batchSize), 0, false, true))
                    .join()
                    .jobs();
            long now = windlass.runtime().now().toEpochMilli();
            left -= claimed.size();
            reports = outcome == null
                    ? List.of()
                    : claimed.stream()
                            .map(job ->
                                    new AttemptReport(job, outcome, policy.decide(outcome, 1, new Random(1)), now, now))
                            .toList();
        }
    }

    /** How many calls of scripts, and how many commands in all, Redis gets in a second while this process only waits. */
    String idleRate() {
        pause(ofSeconds(2));
        double calls = calls(() -> pause(ofSeconds(10))) / 10;
        return Table.number(calls) + " calls/s, of "
                + Table.number(RedisStats.of(redis, "total_commands_processed") / 10) + " commands";
    }

    /** How many scripts Redis runs during the work. */
    double calls(Runnable work) {
        redis.command("CONFIG", "RESETSTAT");
        work.run();
        return statistic("commandstats", "cmdstat_evalsha:calls=(\\d+)");
    }

    /** The longest duration of a script since {@link #calls} last reset the statistics. */
    double getMaxScriptMillis() {
        return statistic("latencystats", "usec_evalsha:.*p100=([\\d.]+)") / 1000;
    }

    /** The 99th percentile of how long a script holds Redis during the work. */
    double holdMillis(Runnable work) {
        calls(work);
        return statistic("latencystats", "usec_evalsha:.*p99=([\\d.]+)") / 1000;
    }

    private double statistic(String section, String pattern) {
        Matcher found = Pattern.compile(pattern).matcher(redis.command("INFO", section));
        return found.find() ? Double.parseDouble(found.group(1)) : 0;
    }

    @Override
    public void close() {
        windlass.close();
        redis.close();
    }
}

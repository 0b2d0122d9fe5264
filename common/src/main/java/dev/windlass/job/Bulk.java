package dev.windlass.job;

import dev.windlass.queue.Rate;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * How to go about a change to many jobs.
 *
 * @param dryRun only count the jobs that match
 * @param rate change no more than this many in a given time
 * @param progress hears the counts so far after each batch; it may throw to stop the change
 */
public record Bulk(boolean dryRun, @Nullable Rate rate, Consumer<Result> progress) {
    /** Changes the jobs as fast as Redis allows. */
    public static final Bulk NOW = new Bulk(false, null, result -> {});

    /** Only counts. */
    public static final Bulk DRY_RUN = new Bulk(true, null, result -> {});

    /**
     * What a bulk change has done.
     *
     * @param skipped jobs that matched but had moved on, or whose unique key a newer job holds
     */
    public record Result(long matched, long changed, long skipped, boolean dryRun) {}

    public Bulk rate(@Nullable Rate limit) {
        return new Bulk(dryRun, limit, progress);
    }

    public Bulk progress(Consumer<Result> listener) {
        return new Bulk(dryRun, rate, listener);
    }
}

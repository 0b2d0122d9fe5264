package dev.windlass.internal.store.job;

import dev.windlass.internal.redis.LuaTable;
import dev.windlass.internal.redis.Script;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.store.queue.QueueScripts;
import dev.windlass.job.JobOptions;
import dev.windlass.job.JobState;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Removes jobs in any state, with all that is stored of them. */
public final class ErasureStore {
    private static final Script UPDATE = QueueScripts.writing("job/update_jobs");

    /** The script may search the waiting list for each job, so its batches are small. */
    private static final int BATCH_SIZE = 20;

    /** A job to erase, without its payload. {@code keyDigest} locates its idempotency key. */
    public record Target(
            String localId, JobState state, @Nullable String keyDigest) {
        public static Target of(StoredJob job) {
            JobOptions options = job.options();
            return new Target(job.id().local(), job.state(), PreparedJob.digestIdempotencyKey(options));
        }
    }

    /** What became of one job. */
    public enum Result {
        ERASED,
        /** The job no longer existed. */
        MISSING,
        /** The job has been cancelled, and its handler has yet to return. */
        RUNNING,
        CORRUPT
    }

    private final ScriptExecutor redis;

    public ErasureStore(ScriptExecutor redis) {
        this.redis = redis;
    }

    /** Returns a result for each target. With {@code force}, a running job is taken from its worker and erased. */
    public List<Result> erase(String queue, List<Target> targets, boolean force) {
        List<Result> results = new ArrayList<>();
        while (results.size() < targets.size()) {
            List<Target> batch = targets.subList(results.size(), Math.min(results.size() + BATCH_SIZE, targets.size()));
            LuaTable keyDigests = new LuaTable();
            batch.forEach(target -> keyDigests.put(target.localId(), target.keyDigest()));
            LuaTable request = new LuaTable()
                    .put("action", "erase")
                    .put("targets", batch.stream().map(Target::localId).toList())
                    .put("keyDigests", keyDigests)
                    .flag("force", force);
            redis.runDurably(UPDATE, queue, request)
                    .texts("results")
                    .forEach(result -> results.add(decodeResult(result)));
        }
        return results;
    }

    private static Result decodeResult(String result) {
        return switch (result) {
            case "done" -> Result.ERASED;
            case "missing" -> Result.MISSING;
            case "running" -> Result.RUNNING;
            default -> Result.CORRUPT;
        };
    }
}

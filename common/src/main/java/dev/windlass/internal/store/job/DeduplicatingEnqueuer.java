package dev.windlass.internal.store.job;

import static java.util.Objects.requireNonNull;

import dev.windlass.error.WindlassException;
import dev.windlass.internal.redis.LuaTable;
import dev.windlass.internal.redis.Script;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.store.queue.QueueScripts;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Moves jobs into Redis from another store, such as an outbox. A job is added once however often and however late it is
 * sent again, until it is settled. The jobs of one call are {@link PreparedJob#forwarded} ones of one queue, and fit one
 * script.
 */
public final class DeduplicatingEnqueuer {
    /** How long a settled job is still known, for a sender that was frozen or a store that failed over. */
    public static final Duration SETTLED_FOR = Duration.ofHours(1);

    private static final Script SETTLE = QueueScripts.writing("job/expire_dedup_markers");

    /** How many jobs the queue has now, from the first, and what stopped the next. */
    public record Sent(int accepted, @Nullable WindlassException refusal) {}

    private final ScriptExecutor redis;
    private final Enqueuer enqueuer;

    public DeduplicatingEnqueuer(ScriptExecutor redis, Enqueuer enqueuer) {
        this.redis = redis;
        this.enqueuer = enqueuer;
    }

    public CompletableFuture<Sent> send(String queue, List<PreparedJob> jobs) {
        int bytes = jobs.stream().mapToInt(job -> job.record().length).sum();
        return enqueuer.writer(queue)
                .write(jobs, bytes)
                .thenApply(written -> new Sent(written.accepted().size(), written.refusal()));
    }

    /** Says that the other store no longer has these jobs, so that Redis need not remember them. */
    public CompletableFuture<LuaTable> settle(String queue, List<PreparedJob> jobs) {
        List<String> marks =
                jobs.stream().map(job -> requireNonNull(job.mark())).toList();
        return redis.send(SETTLE, queue, new LuaTable().put("marks", marks).put("millis", SETTLED_FOR.toMillis()));
    }
}

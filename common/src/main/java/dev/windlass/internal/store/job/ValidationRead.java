package dev.windlass.internal.store.job;

import dev.windlass.internal.redis.Batcher;
import dev.windlass.internal.redis.ConnectionRole;
import dev.windlass.internal.redis.LuaTable;
import dev.windlass.internal.redis.MultiQueueBatcher;
import dev.windlass.internal.redis.Script;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.store.queue.QueueScripts;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A read of a queue's limits, and of the idempotency keys of at most {@link ScriptExecutor#BATCH} jobs. */
record ValidationRead(String queue, List<PreparedJob> keyedJobs, CompletableFuture<Result> result)
        implements MultiQueueBatcher.Item {
    private static final Script VALIDATE = QueueScripts.reading("job/validate_batch");

    /** Opening a queue costs Redis about as much as reading this many keys. */
    private static final int QUEUE_COST_IN_KEYS = 3;

    /**
     * What the queue responds.
     *
     * @param keyStates for each job, {@code new}, {@code duplicate} or {@code key-reused}
     * @param capacity how many more jobs {@code maxWaiting} admits, or null if the queue has no such limit
     */
    record Result(
            List<String> keyStates,
            boolean groupOrdered,
            long maxWaiting,
            @Nullable Long capacity) {}

    static MultiQueueBatcher<ValidationRead> createBatcher(ScriptExecutor executor) {
        return new MultiQueueBatcher<>(
                executor,
                executor::send,
                VALIDATE,
                ConnectionRole.WORK,
                new Batcher.Options(ScriptExecutor.BATCH, false),
                Request::new);
    }

    @Override
    public int count() {
        return keyedJobs.size() + QUEUE_COST_IN_KEYS;
    }

    @Override
    public int bytes() {
        return 0;
    }

    @Override
    public void fail(Throwable error) {
        result.completeExceptionally(error);
    }

    private record Request(List<ValidationRead> reads) implements MultiQueueBatcher.QueueRequest {
        @Override
        public LuaTable encode() {
            List<LuaTable> keys = reads.stream()
                    .flatMap(read -> read.keyedJobs().stream())
                    .map(job -> new LuaTable()
                            .put("key", job.key())
                            .put("contentDigest", job.content())
                            .put("equalDigests", job.equalDigests()))
                    .toList();
            return new LuaTable().put("keys", keys);
        }

        @Override
        public void complete(Object response, LuaTable callResponse) {
            LuaTable queue = LuaTable.of(response);
            List<String> keyStates = queue.texts("keyStates");
            int offset = 0;
            for (ValidationRead read : reads) {
                int end = offset + read.keyedJobs().size();
                read.result()
                        .complete(new Result(
                                keyStates.subList(offset, end),
                                queue.is("ordered"),
                                queue.number("maxWaiting"),
                                queue.has("capacity") ? queue.number("capacity") : null));
                offset = end;
            }
        }
    }
}

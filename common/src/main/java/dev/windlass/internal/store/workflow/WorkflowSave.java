package dev.windlass.internal.store.workflow;

import dev.windlass.internal.redis.Batcher;
import dev.windlass.internal.redis.ConnectionRole;
import dev.windlass.internal.redis.LuaTable;
import dev.windlass.internal.redis.MultiQueueBatcher;
import dev.windlass.internal.redis.Script;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.store.queue.QueueScripts;
import dev.windlass.spi.worker.ClaimedJob;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * One attempt's updates in one call of {@code workflow/save_updates.lua}.
 *
 * @param count the cost of the updates, in jobs
 */
record WorkflowSave(ClaimedJob job, List<LuaTable> updates, int count, int bytes, CompletableFuture<String> result)
        implements MultiQueueBatcher.Item {
    private static final Script SAVE_UPDATES = QueueScripts.writing("workflow/save_updates");

    private record QueueSaves(List<WorkflowSave> saves) implements MultiQueueBatcher.QueueRequest {
        @Override
        public LuaTable encode() {
            return new LuaTable()
                    .put("attempts", saves.stream().map(WorkflowSave::encode).toList());
        }

        @Override
        public void complete(Object response, LuaTable callResponse) {
            for (int i = 0; i < saves.size(); i++) {
                saves.get(i).result.complete(LuaTable.text(((List<?>) response).get(i)));
            }
        }
    }

    static MultiQueueBatcher<WorkflowSave> createBatcher(ScriptExecutor redis) {
        return new MultiQueueBatcher<>(
                redis,
                redis::send,
                SAVE_UPDATES,
                ConnectionRole.DURABLE,
                new Batcher.Options(ScriptExecutor.BATCH, true),
                QueueSaves::new);
    }

    @Override
    public String queue() {
        return job.id().queue();
    }

    @Override
    public void fail(Throwable error) {
        result.completeExceptionally(error);
    }

    private LuaTable encode() {
        return new LuaTable()
                .put("id", job.id().local())
                .put("token", job.token())
                .put("updates", updates);
    }
}

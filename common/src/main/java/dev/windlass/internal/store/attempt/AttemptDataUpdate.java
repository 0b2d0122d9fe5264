package dev.windlass.internal.store.attempt;

import dev.windlass.internal.redis.LuaTable;
import dev.windlass.internal.redis.MultiQueueBatcher;
import dev.windlass.spi.worker.ClaimedJob;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * What one attempt saves in one call of {@code attempt/save_attempt_data.lua}.
 *
 * @param confirm whether to mark the claim as confirmed, before the job's only attempt
 * @param saved completes with false if the job is no longer this attempt's
 */
public record AttemptDataUpdate(
        ClaimedJob job,
        boolean confirm,
        List<byte[]> steps,
        byte @Nullable [] checkpoint,
        byte @Nullable [] progress,
        String log,
        CompletableFuture<Boolean> saved)
        implements MultiQueueBatcher.Item {
    /** The request for the updates of one queue. */
    static MultiQueueBatcher.QueueRequest combine(List<AttemptDataUpdate> updates) {
        return new MultiQueueBatcher.QueueRequest() {
            @Override
            public LuaTable encode() {
                return new LuaTable()
                        .put(
                                "updates",
                                updates.stream().map(AttemptDataUpdate::encode).toList());
            }

            @Override
            public void complete(Object response, LuaTable callResponse) {
                for (int i = 0; i < updates.size(); i++) {
                    updates.get(i).saved.complete((Boolean) ((List<?>) response).get(i));
                }
            }
        };
    }

    /** Whether the update must be as safe as an accepted job before the attempt continues. */
    public boolean isDurable() {
        return confirm || !steps.isEmpty() || checkpoint != null;
    }

    @Override
    public String queue() {
        return job.id().queue();
    }

    @Override
    public int count() {
        return Math.max(1, steps.size());
    }

    @Override
    public int bytes() {
        int bytes =
                log.length() + (checkpoint == null ? 0 : checkpoint.length) + (progress == null ? 0 : progress.length);
        for (byte[] step : steps) {
            bytes += step.length;
        }
        return bytes;
    }

    @Override
    public void fail(Throwable error) {
        saved.completeExceptionally(error);
    }

    public LuaTable encode() {
        return new LuaTable()
                .put("id", job.id().local())
                .put("token", job.token())
                .put("recordSize", job.record() == null ? null : job.record().size())
                .flag("confirm", confirm)
                .put("steps", steps.isEmpty() ? null : steps)
                .put("checkpoint", checkpoint)
                .put("progress", progress)
                .put("log", log.isEmpty() ? null : log);
    }
}

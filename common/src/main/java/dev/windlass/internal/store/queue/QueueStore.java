package dev.windlass.internal.store.queue;

import dev.windlass.internal.redis.LuaTable;
import dev.windlass.internal.redis.Script;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.store.namespace.QueueRegistry;
import dev.windlass.internal.store.namespace.UpdateMode;
import dev.windlass.queue.QueueSettings;
import java.time.Instant;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads, configures, maintains and deletes the state in a queue's own keys. */
public final class QueueStore {
    static final Script CONFIGURE = QueueScripts.writing("queue/configure_queue");
    private static final Script DELETE = QueueScripts.writing("queue/delete_queue");

    public record ConfigureRequest(
            QueueSettings settings,
            UpdateMode mode,
            @Nullable String owner) {}

    /**
     * The outcome of a {@link ConfigureRequest}.
     *
     * @param needsRegistration whether the caller must add the queue to the registry
     */
    public record ConfigureResponse(List<String> changedSettings, boolean needsRegistration) {}

    /**
     * The outcome of one batch of maintenance.
     *
     * @param hasMoreWork whether more maintenance is due now
     */
    public record MaintenanceResponse(
            boolean hasMoreWork, @Nullable Instant nextMaintenanceAt) {}

    private final ScriptExecutor redis;

    public QueueStore(ScriptExecutor redis) {
        this.redis = redis;
    }

    public List<QueueSnapshot> read(List<String> queues) {
        List<LuaTable> responses = new QueueRegistry(redis).runOnEach(queues, QueueScripts.READ_QUEUE, new LuaTable());
        return IntStream.range(0, queues.size())
                .mapToObj(i -> QueueSnapshot.decode(queues.get(i), responses.get(i)))
                .toList();
    }

    public ConfigureResponse configure(String queue, ConfigureRequest request) {
        boolean declaring = request.mode() == UpdateMode.DECLARE;
        LuaTable response = redis.runDurably(
                CONFIGURE,
                queue,
                new LuaTable()
                        .put("fields", StoredSettings.encodeFields(request.settings()))
                        .put("owner", request.owner())
                        .flag("declaring", declaring)
                        .flag("applying", request.mode() == UpdateMode.APPLY));
        return new ConfigureResponse(response.texts("changed"), response.is(declaring ? "listed" : "unlisted"));
    }

    /** Returns whether the caller must add the queue to the registry. */
    public boolean setPaused(String queue, boolean paused) {
        return redis.runDurably(
                        CONFIGURE,
                        queue,
                        new LuaTable().put("fields", List.of()).put("paused", paused))
                .is("unlisted");
    }

    /**
     * Deletes the queue unless it has more than {@code maxJobCount} unfinished and dead jobs.
     *
     * @return the queue's job count if that prevented the deletion
     */
    public OptionalLong delete(String queue, OptionalLong maxJobCount, OptionalLong expectedEnqueuedTotal) {
        LuaTable response;
        do {
            // Only Java can derive the rules from the declared settings. The script rejects a declaration that has
            // changed since.
            LuaTable stored = redis.run(QueueScripts.READ_QUEUE, queue, new LuaTable().flag("declared", true));
            response = redis.runDurably(
                    DELETE,
                    queue,
                    new LuaTable()
                            .put("maxJobCount", maxJobCount.isPresent() ? maxJobCount.getAsLong() : null)
                            .put(
                                    "expectedEnqueuedTotal",
                                    expectedEnqueuedTotal.isPresent() ? expectedEnqueuedTotal.getAsLong() : null)
                            .put("declared", stored.bytes("declared"))
                            .put(
                                    "declaredFields",
                                    StoredSettings.encodeFields(StoredSettings.decode(stored.packed("declared")))));
        } while (response.is("declarationChanged"));
        return response.has("jobCount") ? OptionalLong.of(response.number("jobCount")) : OptionalLong.empty();
    }

    /** The future completes on the I/O thread. */
    public CompletableFuture<MaintenanceResponse> maintain(String queue) {
        return redis.send(QueueScripts.MAINTAIN_QUEUE, queue, new LuaTable())
                .thenCompose(response -> new SeriesStore(redis)
                        .addWorkerLostDeaths(queue, response.number("workerLostDeaths"))
                        .thenApply(_ -> new MaintenanceResponse(response.is("more"), response.time("alarm"))));
    }
}

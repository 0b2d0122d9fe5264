package dev.windlass.internal.redis;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.windlass.internal.util.Futures;
import dev.windlass.internal.util.Ids;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Sends the pending items of many queues in one call of a script built on {@code lib/multi_queue.lua}, so that they share
 * the call's fixed cost. A queue's items keep their order.
 *
 * <p>On a cluster, a script can use only one slot, so each queue has its own calls, and an unavailable node delays only
 * its own queues.
 */
public final class MultiQueueBatcher<T extends MultiQueueBatcher.Item> {
    private static final int MAX_CLUSTER_BATCHERS = 20_000;

    /** ARGV counts from 1, and begins with the envelope and the request. */
    private static final int FIRST_ATTACHMENT_INDEX = 3;

    /** An item for one queue. */
    public interface Item extends Batcher.Item {
        String queue();
    }

    /** One queue's part of a call. All methods run on the I/O thread. */
    public interface QueueRequest {
        /** What must complete before the request is sent. If it fails, so do this queue's items. */
        default CompletableFuture<?> prepare() {
            return completedFuture(null);
        }

        /** Called once, when Redis's clock is known. */
        LuaTable encode();

        /**
         * The values to pass in ARGV, outside the MessagePack. The script finds their range in the request's {@code firstField}
         * and {@code lastField}. Called after {@link #encode}.
         */
        default List<byte[]> getAttachments() {
            return List.of();
        }

        /** {@code callResponse} is the response of the whole call, which has its times and attachments. */
        void complete(Object response, LuaTable callResponse);
    }

    private final class PendingRequest {
        final String queue;
        final List<T> items;
        final QueueRequest request;

        @Nullable
        LuaTable encoded;

        PendingRequest(String queue, List<T> items) {
            this.queue = queue;
            this.items = items;
            this.request = requestFactory.apply(items);
        }

        LuaTable encode() {
            if (encoded == null) {
                encoded = request.encode().put("queue", queue);
            }
            return encoded;
        }

        void fail(Throwable error) {
            items.forEach(item -> item.fail(Futures.cause(error)));
        }
    }

    private final ScriptExecutor executor;
    private final Function<ScriptCall, CompletableFuture<LuaTable>> transport;
    private final Script script;
    private final ConnectionRole role;
    private final Batcher.Options options;
    private final Function<List<T>, QueueRequest> requestFactory;
    private final Batcher<T> sharedBatcher;
    private final Map<String, Batcher<T>> clusterBatchers = new HashMap<>();
    private final String sender = Ids.next();
    private long callCount;

    /**
     * Creates a batcher.
     *
     * @param transport sends a call. It is {@link ScriptExecutor#send}, except in tests that repeat calls
     * @param requestFactory creates the request for some items of one queue
     */
    public MultiQueueBatcher(
            ScriptExecutor executor,
            Function<ScriptCall, CompletableFuture<LuaTable>> transport,
            Script script,
            ConnectionRole role,
            Batcher.Options options,
            Function<List<T>, QueueRequest> requestFactory) {
        this.executor = executor;
        this.transport = transport;
        this.script = script;
        this.role = role;
        this.options = options;
        this.requestFactory = requestFactory;
        this.sharedBatcher = new Batcher<>(executor, options, this::dispatchBatch);
    }

    public void add(T item) {
        sharedBatcher.add(item);
    }

    private CompletableFuture<?> dispatchBatch(List<T> items) {
        if (executor.getTopology() != Topology.CLUSTER) {
            return sendBatch(items);
        }
        // Queue names come from users, who can name any number of queues that do not exist.
        if (clusterBatchers.size() > MAX_CLUSTER_BATCHERS) {
            clusterBatchers.values().removeIf(Batcher::isIdle);
        }
        for (T item : items) {
            clusterBatchers
                    .computeIfAbsent(item.queue(), _ -> new Batcher<>(executor, options, this::sendBatch))
                    .add(item);
        }
        return completedFuture(null);
    }

    /** Completes or fails every item. The future fails only if all of them failed, which means that Redis is unavailable. */
    private CompletableFuture<?> sendBatch(List<T> items) {
        Map<String, List<T>> itemsByQueue = new LinkedHashMap<>();
        for (T item : items) {
            itemsByQueue.computeIfAbsent(item.queue(), _ -> new ArrayList<>()).add(item);
        }
        List<PendingRequest> requests = new ArrayList<>(itemsByQueue.size());
        itemsByQueue.forEach((queue, queueItems) -> requests.add(new PendingRequest(queue, queueItems)));
        return prepareRequests(requests).thenCompose(this::sendRequests);
    }

    private CompletableFuture<List<PendingRequest>> prepareRequests(List<PendingRequest> requests) {
        List<PendingRequest> prepared = new ArrayList<>(requests.size());
        List<CompletableFuture<?>> preparations = new ArrayList<>(requests.size());
        for (PendingRequest pending : requests) {
            preparations.add(pending.request.prepare().whenComplete((_, error) -> {
                if (error == null) {
                    prepared.add(pending);
                } else {
                    pending.fail(error);
                }
            }));
        }
        return prepared.size() == requests.size()
                ? completedFuture(prepared)
                : failIfAllFail(preparations).thenApply(_ -> prepared);
    }

    private CompletableFuture<?> sendRequests(List<PendingRequest> requests) {
        if (executor.getTopology() == Topology.SINGLE_NODE) {
            return sendCall(requests, true);
        }
        return failIfAllFail(requests.stream()
                .<CompletableFuture<?>>map(request -> sendCall(List.of(request), false))
                .toList());
    }

    /** A shared call caches its outcome in the namespace's keys, so that it depends on no one queue's keys. */
    private CompletableFuture<?> sendCall(List<PendingRequest> requests, boolean shared) {
        List<String> scopes = new ArrayList<>(requests.size() + 1);
        if (shared) {
            scopes.add(RedisKeys.SHARED);
        }
        requests.forEach(request -> scopes.add(request.queue));
        ScriptCall call = new ScriptCall(script, scopes, role, () -> encodeCall(requests), sender, ++callCount);
        return transport
                .apply(call)
                .<CompletableFuture<?>>handle((response, error) -> {
                    if (error == null) {
                        return completeRequests(requests, response);
                    }
                    if (shared && executor.getTopology() == Topology.SHARDED_PROXY) {
                        return sendRequests(requests);
                    }
                    requests.forEach(request -> request.fail(error));
                    return failedFuture(error);
                })
                .thenCompose(future -> future);
    }

    private LuaTable encodeCall(List<PendingRequest> requests) {
        List<LuaTable> tables = new ArrayList<>(requests.size());
        List<byte[]> attachments = new ArrayList<>();
        for (PendingRequest pending : requests) {
            LuaTable table = pending.encode();
            List<byte[]> values = pending.request.getAttachments();
            if (!values.isEmpty()) {
                table.put("firstField", FIRST_ATTACHMENT_INDEX + attachments.size());
                attachments.addAll(values);
                table.put("lastField", FIRST_ATTACHMENT_INDEX + attachments.size() - 1);
            }
            tables.add(table);
        }
        return new LuaTable().put("queues", tables).withAttachments(attachments);
    }

    /** The script responds to fewer requests than were sent if it reaches its budget; the rest go in another call. */
    private CompletableFuture<?> completeRequests(List<PendingRequest> requests, LuaTable callResponse) {
        List<?> responses = callResponse.list("queues");
        CompletableFuture<?> remainder = responses.size() < requests.size()
                ? sendRequests(requests.subList(responses.size(), requests.size()))
                : completedFuture(null);
        for (int i = 0; i < responses.size(); i++) {
            PendingRequest pending = requests.get(i);
            try {
                if (responses.get(i) instanceof LuaTable response && response.has("error")) {
                    throw executor.createScriptFailure(script, response.text("error"));
                }
                pending.request.complete(responses.get(i), callResponse);
            } catch (RuntimeException e) {
                pending.fail(e);
            }
        }
        return remainder;
    }

    private static CompletableFuture<?> failIfAllFail(List<CompletableFuture<?>> futures) {
        return CompletableFuture.allOf(futures.toArray(CompletableFuture<?>[]::new))
                .exceptionallyCompose(error -> futures.stream().allMatch(CompletableFuture::isCompletedExceptionally)
                        ? failedFuture(error)
                        : completedFuture(null));
    }
}

package dev.windlass.internal.store.workflow;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.windlass.internal.redis.Batcher;
import dev.windlass.internal.redis.ConnectionRole;
import dev.windlass.internal.redis.LuaTable;
import dev.windlass.internal.redis.MultiQueueBatcher;
import dev.windlass.internal.redis.Script;
import dev.windlass.internal.redis.ScriptExecutor;
import dev.windlass.internal.store.namespace.QueueRegistry;
import dev.windlass.internal.store.queue.QueueScripts;
import dev.windlass.internal.util.Futures;
import dev.windlass.internal.util.Ids;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Reads queues' outboxes, and applies their entries to other queues. {@code lib/outbox.lua} describes the streams. */
public final class OutboxStore {
    private static final Script TAKE = QueueScripts.writing("workflow/take_outbox");
    private static final Script DELIVER = QueueScripts.writing("workflow/deliver_messages");

    /** What a take counts for in a batch, in jobs. */
    private static final int TAKE_COST = 30;

    /**
     * The first entries that one queue has for one target.
     *
     * @param weight what the entries cost their receiver, in jobs
     * @param parts for each entry, the number of its part
     * @param bodies for each entry, its weight and its packed messages
     */
    public record Entries(
            String source, String target, int weight, List<Long> sequences, List<Long> parts, List<byte[]> bodies) {
        static final int WEIGHT_BYTES = 4;

        public long getLastSequence() {
            return sequences.getLast();
        }

        public List<LuaTable> decodeMessages(int entryIndex) {
            byte[] body = bodies.get(entryIndex);
            return LuaTable.unpackList(Arrays.copyOfRange(body, WEIGHT_BYTES, body.length)).stream()
                    .map(LuaTable::of)
                    .toList();
        }
    }

    /**
     * The response to a take.
     *
     * @param hasMore whether another take may return more, even before these entries have been delivered
     */
    public record Taken(List<Entries> streams, boolean hasMore) {}

    private record Take(String queue, LuaTable request, CompletableFuture<Taken> result)
            implements MultiQueueBatcher.Item {
        @Override
        public int count() {
            return TAKE_COST;
        }

        @Override
        public int bytes() {
            return 0;
        }

        @Override
        public void fail(Throwable error) {
            result.completeExceptionally(error);
        }
    }

    private record QueueTakes(List<Take> takes) implements MultiQueueBatcher.QueueRequest {
        @Override
        public LuaTable encode() {
            return new LuaTable().put("takes", takes.stream().map(Take::request).toList());
        }

        @Override
        public void complete(Object response, LuaTable callResponse) {
            for (int i = 0; i < takes.size(); i++) {
                Take take = takes.get(i);
                LuaTable taken = LuaTable.of(((List<?>) response).get(i));
                List<Entries> streams = taken.messages("streams").stream()
                        .map(stream -> decodeEntries(take.queue, stream, callResponse.attachments()))
                        .toList();
                take.result.complete(new Taken(streams, taken.is("more")));
            }
        }
    }

    /** {@code unregistered} completes with whether the target queue has yet to be added to the registry. */
    private record Delivery(String queue, Entries entries, boolean registered, CompletableFuture<Boolean> unregistered)
            implements MultiQueueBatcher.Item {
        @Override
        public int count() {
            return entries.weight();
        }

        @Override
        public int bytes() {
            return entries.bodies().stream().mapToInt(body -> body.length).sum();
        }

        @Override
        public void fail(Throwable error) {
            unregistered.completeExceptionally(error);
        }

        LuaTable encode() {
            return new LuaTable()
                    .put("source", entries.source())
                    .put("name", entries.source() + entries.target().substring(queue.length()))
                    .put("sequences", entries.sequences())
                    .put("parts", entries.parts());
        }
    }

    private record QueueDeliveries(List<Delivery> deliveries) implements MultiQueueBatcher.QueueRequest {
        @Override
        public LuaTable encode() {
            return new LuaTable()
                    .put("streams", deliveries.stream().map(Delivery::encode).toList())
                    .flag("registered", deliveries.stream().anyMatch(Delivery::registered));
        }

        @Override
        public List<byte[]> getAttachments() {
            return deliveries.stream()
                    .flatMap(delivery -> delivery.entries.bodies().stream())
                    .toList();
        }

        @Override
        public void complete(Object response, LuaTable callResponse) {
            deliveries.forEach(delivery ->
                    delivery.unregistered.complete(LuaTable.of(response).is("unregistered")));
        }
    }

    private final ScriptExecutor redis;
    private final String relayId = Ids.next();
    private final MultiQueueBatcher<Take> takeBatcher;
    private final MultiQueueBatcher<Delivery> deliveryBatcher;

    public OutboxStore(ScriptExecutor redis) {
        this.redis = redis;
        var options = new Batcher.Options(ScriptExecutor.BATCH, false);
        takeBatcher =
                new MultiQueueBatcher<>(redis, redis::send, TAKE, ConnectionRole.DURABLE, options, QueueTakes::new);
        deliveryBatcher = new MultiQueueBatcher<>(
                redis, redis::send, DELIVER, ConnectionRole.DURABLE, options, QueueDeliveries::new);
    }

    private static Entries decodeEntries(String source, LuaTable stream, List<byte[]> attachments) {
        List<Long> sequences = decodeNumbers(stream.list("sequences"));
        int first = (int) stream.number("bodiesAt");
        return new Entries(
                source,
                stream.text("target"),
                (int) stream.number("weight"),
                sequences,
                decodeNumbers(stream.list("parts")),
                attachments.subList(first, first + sequences.size()));
    }

    private static List<Long> decodeNumbers(List<?> values) {
        return values.stream().map(value -> ((Number) value).longValue()).toList();
    }

    /**
     * For a consumer other than the relay, whose {@code target} starts with '~': removes the entries up to
     * {@code acknowledgedSequence}, or none for 0, and returns the next ones.
     */
    public Optional<Entries> take(String queue, String target, long acknowledgedSequence) {
        LuaTable request = new LuaTable().put("target", target);
        return Futures.join(sendTake(queue, request, Map.of(target, acknowledgedSequence))).streams().stream()
                .findFirst();
    }

    /**
     * Removes the entries up to each target's acknowledged sequence, and returns the next ones for the targets that are not
     * skipped. It returns none while another relay is at work, unless {@code force} is set.
     */
    public CompletableFuture<Taken> takeForRelay(
            String queue, Map<String, Long> acknowledged, Set<String> skippedTargets, boolean force) {
        LuaTable skipped = new LuaTable();
        skippedTargets.forEach(target -> skipped.put(target, true));
        return sendTake(
                queue,
                new LuaTable().put("relay", relayId).put("skipped", skipped).flag("force", force),
                acknowledged);
    }

    private CompletableFuture<Taken> sendTake(String queue, LuaTable request, Map<String, Long> acknowledged) {
        LuaTable sequences = new LuaTable();
        acknowledged.forEach(sequences::put);
        var take = new Take(queue, request.put("acknowledged", sequences), new CompletableFuture<>());
        takeBatcher.add(take);
        return take.result;
    }

    /** Completes once the target queue has applied the entries, and a replica has that write. */
    public CompletableFuture<?> deliver(Entries entries) {
        String queue = MessageRewriter.getTargetQueue(entries.target());
        return completedFuture(entries)
                .thenApply(taken -> MessageRewriter.rewriteIfNeeded(taken, redis))
                .thenCompose(rewritten -> sendDelivery(queue, rewritten, false)
                        .thenCompose(unregistered -> unregistered
                                ? new QueueRegistry(redis)
                                        .add(queue)
                                        .thenCompose(_ -> sendDelivery(queue, rewritten, true))
                                : completedFuture(false)));
    }

    private CompletableFuture<Boolean> sendDelivery(String queue, Entries entries, boolean registered) {
        var delivery = new Delivery(queue, entries, registered, new CompletableFuture<>());
        deliveryBatcher.add(delivery);
        return delivery.unregistered;
    }

    /** Delivers the queue's entries on the calling thread until it has none. Returns whether it had any. */
    public boolean drain(String queue) {
        Map<String, Long> acknowledged = new HashMap<>();
        for (boolean hadEntries = false; ; hadEntries = true) {
            Taken taken = Futures.join(takeForRelay(queue, acknowledged, Set.of(), true));
            if (taken.streams().isEmpty() && !taken.hasMore()) {
                return hadEntries;
            }
            acknowledged.clear();
            for (Entries entries : taken.streams()) {
                Futures.join(deliver(entries));
                acknowledged.put(entries.target(), entries.getLastSequence());
            }
        }
    }
}

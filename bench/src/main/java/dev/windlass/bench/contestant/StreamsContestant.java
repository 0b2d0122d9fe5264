package dev.windlass.bench.contestant;

import dev.windlass.internal.json.Json;
import io.lettuce.core.Consumer;
import io.lettuce.core.LettuceFutures;
import io.lettuce.core.RedisClient;
import io.lettuce.core.StreamMessage;
import io.lettuce.core.XReadArgs;
import io.lettuce.core.XReadArgs.StreamOffset;
import io.lettuce.core.api.StatefulRedisConnection;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;

/** Redis Streams with no job system: batches of XADD, XREADGROUP and XACK, with no retry, timeout or history. */
public final class StreamsContestant {
    private static final String KEY = "bench";
    private static final String FIELD = "payload";
    private static final Consumer<String> CONSUMER = Consumer.from("workers", "worker");

    private final StatefulRedisConnection<String, String> connection;

    private StreamsContestant(String url) {
        connection = RedisClient.create(url).connect();
    }

    public static void main(String[] arguments) {
        ContestantProtocol.serveRequests(Request.class, new StreamsContestant(arguments[0])::handleRequest);
    }

    private double handleRequest(Request request) throws Exception {
        if (request.operation() == Request.Operation.ENQUEUE_BULK) {
            Producers.enqueueInBatches(request.jobCount(), Producers.BATCH_SIZE, Welcome::of, this::addEntries);
        } else {
            consumeEntries(request.jobCount());
        }
        return 0;
    }

    private void addEntries(List<Welcome> payloads) {
        connection.setAutoFlushCommands(false);
        Future<?>[] replies = payloads.stream()
                .map(payload -> connection.async().xadd(KEY, FIELD, Json.text(payload)))
                .toArray(Future<?>[]::new);
        connection.flushCommands();
        connection.setAutoFlushCommands(true);
        LettuceFutures.awaitAll(Duration.ofMinutes(1), replies);
    }

    /** Reads the next batch while it parses the current batch. */
    private void consumeEntries(int entryCount) throws Exception {
        connection.sync().xgroupCreate(StreamOffset.from(KEY, "0"), CONSUMER.getGroup());
        var nextBatch = readBatch();
        for (int consumedCount = 0; consumedCount < entryCount; ) {
            List<StreamMessage<String, String>> batch = nextBatch.get();
            nextBatch = readBatch();
            batch.forEach(entry -> Json.mapper().readValue(entry.getBody().get(FIELD), Welcome.class));
            String[] ids = batch.stream().map(StreamMessage::getId).toArray(String[]::new);
            connection.async().xack(KEY, CONSUMER.getGroup(), ids);
            consumedCount += batch.size();
        }
        // Replies arrive in order, so this waits for the last XACK.
        connection.sync().ping();
    }

    @SuppressWarnings("unchecked") // Lettuce takes the stream offsets as generic varargs.
    private Future<List<StreamMessage<String, String>>> readBatch() {
        return connection
                .async()
                .xreadgroup(CONSUMER, XReadArgs.Builder.count(Producers.BATCH_SIZE), StreamOffset.lastConsumed(KEY));
    }
}

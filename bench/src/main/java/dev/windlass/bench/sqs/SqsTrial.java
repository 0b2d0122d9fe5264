package dev.windlass.bench.sqs;

import dev.windlass.internal.json.Json;
import dev.windlass.internal.util.Ids;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Sends messages to a new queue, receives them all, and deletes them all, with each phase on the same connections. */
public record SqsTrial(int port, int messageCount, int batchSize) {
    public static final int CONNECTION_COUNT = 64;

    private static final String MESSAGE =
            "\"MessageBody\":\"{\\\"userId\\\":1234567,\\\"email\\\":\\\"ada@example.com\\\",\\\"template\\\":\\\"welcome\\\"}\"";
    private static final String HANDLE_PREFIX = "\"ReceiptHandle\":\"";

    public enum Phase {
        SEND,
        RECEIVE,
        DELETE
    }

    /** Returns the seconds that each phase took. */
    public Map<Phase, Double> run() throws IOException, InterruptedException, ExecutionException {
        String queue = "bench-" + Ids.next();
        List<SqsConnection> connections = new ArrayList<>();
        try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
            while (connections.size() < CONNECTION_COUNT) {
                connections.add(new SqsConnection(port));
            }
            connections
                    .getFirst()
                    .call(
                            "CreateQueue",
                            queue,
                            "\"QueueName\":\"" + queue + "\",\"Attributes\":{\"VisibilityTimeout\":\"600\"}");
            Queue<String> handles = new ConcurrentLinkedQueue<>();
            Map<Phase, Double> secondsByPhase = new EnumMap<>(Phase.class);
            for (Phase phase : Phase.values()) {
                AtomicInteger remainingBatches = new AtomicInteger(messageCount / batchSize);
                long startNanos = System.nanoTime();
                List<Callable<Boolean>> clients = connections.stream()
                        .<Callable<Boolean>>map(connection -> () -> {
                            while (remainingBatches.getAndDecrement() > 0) {
                                runBatch(phase, connection, queue, handles);
                            }
                            return true;
                        })
                        .toList();
                for (Future<Boolean> client : executor.invokeAll(clients)) {
                    client.get();
                }
                secondsByPhase.put(phase, (System.nanoTime() - startNanos) / 1e9);
            }
            checkEmpty(connections.getFirst(), queue);
            connections.getFirst().call("DeleteQueue", queue, "");
            return secondsByPhase;
        } finally {
            for (SqsConnection connection : connections) {
                connection.close();
            }
        }
    }

    private void runBatch(Phase phase, SqsConnection connection, String queue, Queue<String> handles)
            throws IOException {
        switch (phase) {
            case SEND -> callWithEntries(connection, "SendMessage", queue, () -> MESSAGE);
            case RECEIVE -> receiveBatch(connection, queue, handles);
            case DELETE -> callWithEntries(connection, "DeleteMessage", queue, handles::remove);
        }
    }

    private void callWithEntries(SqsConnection connection, String operation, String queue, Supplier<String> members)
            throws IOException {
        if (batchSize == 1) {
            connection.call(operation, queue, members.get());
            return;
        }
        connection.call(
                operation + "Batch",
                queue,
                IntStream.range(0, batchSize)
                        .mapToObj(index -> "{\"Id\":\"" + index + "\"," + members.get() + "}")
                        .collect(Collectors.joining(",", "\"Entries\":[", "]")));
    }

    /** Adds each receipt handle to {@code handles}, as a JSON member. */
    private void receiveBatch(SqsConnection connection, String queue, Queue<String> handles) throws IOException {
        for (int remaining = batchSize; remaining > 0; ) {
            String response = connection.call("ReceiveMessage", queue, "\"MaxNumberOfMessages\":" + remaining);
            int start = response.indexOf(HANDLE_PREFIX);
            if (start < 0) {
                throw new IOException("a receive from a queue with waiting messages returned " + response);
            }
            for (; start >= 0; remaining--) {
                int end = response.indexOf('"', start + HANDLE_PREFIX.length()) + 1;
                handles.add(response.substring(start, end));
                start = response.indexOf(HANDLE_PREFIX, end);
            }
        }
    }

    private static void checkEmpty(SqsConnection connection, String queue) throws IOException {
        String counts = connection.call(
                "GetQueueAttributes",
                queue,
                "\"AttributeNames\":[\"ApproximateNumberOfMessages\",\"ApproximateNumberOfMessagesNotVisible\"]");
        if (!Json.tree(counts)
                .get("Attributes")
                .valueStream()
                .allMatch(count -> count.asString().equals("0"))) {
            throw new IOException("expected an empty queue after the deletions, got " + counts);
        }
    }
}

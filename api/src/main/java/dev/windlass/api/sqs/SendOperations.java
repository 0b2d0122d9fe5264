package dev.windlass.api.sqs;

import dev.windlass.api.auth.AuthorizedClient;
import dev.windlass.api.auth.Role;
import dev.windlass.internal.util.UuidIds;
import dev.windlass.job.Enqueued;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import tools.jackson.databind.node.ObjectNode;

/** {@code SendMessage} and its batch form. No method blocks. */
final class SendOperations {
    static final Duration DEDUPLICATION_WINDOW = Duration.ofMinutes(5);

    private final SqsQueueCache queues;
    private final AtomicLong lastSequenceNumber = new AtomicLong();

    SendOperations(SqsQueueCache queues) {
        this.queues = queues;
    }

    CompletableFuture<ObjectNode> sendMessage(SqsCall call) {
        AuthorizedClient client = call.authorize(Role.ENQUEUE);
        String queueName = call.getQueueName();
        OutgoingMessage message = OutgoingMessage.read(call.parameters());
        return queues.get(client, queueName).thenCompose(queue -> enqueueMessage(client, queue, message));
    }

    CompletableFuture<ObjectNode> sendMessageBatch(SqsCall call) {
        AuthorizedClient client = call.authorize(Role.ENQUEUE);
        String queueName = call.getQueueName();
        Batch batch = Batch.read(call.parameters());
        List<CompletableFuture<OutgoingMessage>> messages = batch.readEach(OutgoingMessage::read);
        int totalBytes = Batch.listValid(messages).stream()
                .mapToInt(OutgoingMessage::size)
                .sum();
        if (totalBytes > QueueAttribute.MAX_MESSAGE_BYTES) {
            throw new SqsException(
                    SqsError.BATCH_REQUEST_TOO_LONG,
                    "the messages total " + totalBytes + " bytes, and the limit is 1 MiB");
        }
        return queues.get(client, queueName)
                .thenCompose(queue -> batch.collectResults(messages.stream()
                        .map(parsed -> parsed.thenCompose(message -> enqueueMessage(client, queue, message)))
                        .toList()));
    }

    private CompletableFuture<ObjectNode> enqueueMessage(
            AuthorizedClient client, SqsQueue queue, OutgoingMessage message) {
        ObjectNode result = message.computeChecksums();
        CompletableFuture<Enqueued> enqueued;
        if (queue.isFifo()) {
            String sequenceNumber = createSequenceNumber(client.now());
            result.put("SequenceNumber", sequenceNumber);
            enqueued =
                    client.producer().enqueueDeliveryAsync(message.toJob(queue, sequenceNumber), DEDUPLICATION_WINDOW);
        } else {
            enqueued = client.producer().enqueueAsync(message.toJob(queue, null));
        }
        return enqueued.thenApply(job -> result.put(
                "MessageId", UuidIds.toUuid(job.id().substring(queue.name().length() + 1))));
    }

    /** Redis's time in microseconds, which makes the numbers of different API processes comparable. */
    private String createSequenceNumber(Instant now) {
        long micros = now.toEpochMilli() * 1000;
        return Long.toString(lastSequenceNumber.updateAndGet(last -> Math.max(last + 1, micros)));
    }
}

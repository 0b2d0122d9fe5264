package dev.windlass.api.sqs;

import dev.windlass.api.auth.AuthorizedClient;
import dev.windlass.api.auth.Role;
import dev.windlass.api.pull.ClaimAdmission;
import dev.windlass.internal.json.Json;
import dev.windlass.internal.json.Validation;
import dev.windlass.spi.pull.ClaimRequest;
import dev.windlass.spi.pull.LeaseExpiry;
import dev.windlass.spi.pull.PullStore;
import dev.windlass.spi.pull.Report;
import dev.windlass.spi.pull.ReportResult;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import tools.jackson.databind.node.ObjectNode;

/** {@code ReceiveMessage}, which is a claim, and the operations on a receipt handle, which are reports. No method blocks. */
final class ReceiveOperations {
    private static final String WORKER_NAME = "sqs";

    private final SqsQueueCache queues;
    private final ClaimAdmission claims;

    ReceiveOperations(SqsQueueCache queues, ClaimAdmission claims) {
        this.queues = queues;
        this.claims = claims;
    }

    CompletableFuture<ObjectNode> receiveMessage(SqsCall call) {
        AuthorizedClient client = call.authorize(Role.WORK);
        MessageFormat format = MessageFormat.read(call.parameters());
        return queues.get(client, call.getQueueName())
                .thenCompose(queue -> claims.claim(client, call.request(), createClaim(call.parameters(), queue)))
                .thenCompose(jobs -> {
                    long payloadBytes = jobs.stream()
                            .mapToLong(job -> job.payload().bytes().length)
                            .sum();
                    return CompletableFuture.supplyAsync(
                            () -> format.formatResponse(jobs, client.now()), SqsHandler.selectExecutor(payloadBytes));
                });
    }

    private static ClaimRequest createClaim(Parameters parameters, SqsQueue queue) {
        int waitSeconds = parameters
                .findInteger("WaitTimeSeconds", 0, QueueAttribute.MAX_WAIT_SECONDS)
                .orElseGet(() -> queue.getInteger(QueueAttribute.RECEIVE_MESSAGE_WAIT_TIME_SECONDS));
        int visibilitySeconds = parameters
                .findInteger("VisibilityTimeout", 0, QueueAttribute.MAX_VISIBILITY_SECONDS)
                .orElseGet(() -> queue.getInteger(QueueAttribute.VISIBILITY_TIMEOUT));
        return new ClaimRequest(
                queue.name(),
                WORKER_NAME,
                parameters.findInteger("MaxNumberOfMessages", 1, Batch.MAX_SIZE).orElse(1),
                Duration.ofSeconds(waitSeconds),
                Duration.ofSeconds(visibilitySeconds),
                LeaseExpiry.FAILS_ATTEMPT);
    }

    static Report readDeletion(Parameters parameters) {
        return Report.succeed(parameters.require("ReceiptHandle").text());
    }

    static Report readVisibilityChange(Parameters parameters) {
        int seconds = Validation.range(
                "VisibilityTimeout",
                parameters.require("VisibilityTimeout").integer(),
                0,
                QueueAttribute.MAX_VISIBILITY_SECONDS);
        return new Report.Extend(parameters.require("ReceiptHandle").text(), Duration.ofSeconds(seconds));
    }

    CompletableFuture<ObjectNode> reportOne(SqsCall call, Function<Parameters, Report> reader) {
        AuthorizedClient client = call.authorize(Role.WORK);
        return queues.get(client, call.getQueueName()).thenCompose(queue -> {
            Report report = checkHandle(queue, reader.apply(call.parameters()));
            return client.pull().report(List.of(report)).thenApply(results -> formatResult(report, results.getFirst()));
        });
    }

    CompletableFuture<ObjectNode> reportBatch(SqsCall call, Function<Parameters, Report> reader) {
        AuthorizedClient client = call.authorize(Role.WORK);
        String queueName = call.getQueueName();
        Batch batch = Batch.read(call.parameters());
        return queues.get(client, queueName).thenCompose(queue -> {
            List<CompletableFuture<Report>> entries = batch.readEach(entry -> checkHandle(queue, reader.apply(entry)));
            return client.pull().report(Batch.listValid(entries)).thenCompose(results -> {
                // The entries are complete, so each valid one takes the next result at once.
                Iterator<ReportResult> remaining = results.iterator();
                return batch.collectResults(entries.stream()
                        .map(entry -> entry.thenApply(report -> formatResult(report, remaining.next())))
                        .toList());
            });
        });
    }

    private static Report checkHandle(SqsQueue queue, Report report) {
        if (!queue.name().equals(PullStore.findQueue(report.token()))) {
            throw createInvalidHandleError();
        }
        return report;
    }

    private static ObjectNode formatResult(Report report, ReportResult result) {
        if (result.status() == ReportResult.Status.REJECTED) {
            throw createInvalidHandleError();
        }
        // In SQS, a deletion with an outdated handle succeeds and may have no effect.
        if (result.status() == ReportResult.Status.STALE && report instanceof Report.Extend) {
            throw new SqsException(
                    SqsError.MESSAGE_NOT_INFLIGHT, "the message was deleted, or its visibility timeout has expired");
        }
        return Json.mapper().createObjectNode();
    }

    private static SqsException createInvalidHandleError() {
        return new SqsException(
                SqsError.RECEIPT_HANDLE_IS_INVALID,
                "ReceiptHandle: expected a handle that ReceiveMessage returned for this queue");
    }
}

package dev.windlass.sqsclients;

import static dev.windlass.sqsclients.SqsServer.ADMIN;
import static dev.windlass.sqsclients.SqsServer.APP_SECRET;
import static dev.windlass.sqsclients.SqsServer.ENDPOINT;
import static dev.windlass.sqsclients.SqsServer.WINDLASS;
import static dev.windlass.sqsclients.SqsServer.createClient;
import static dev.windlass.sqsclients.SqsServer.createQueue;
import static dev.windlass.sqsclients.SqsServer.getQueueInfo;
import static dev.windlass.sqsclients.SqsServer.getQueueName;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windlass.internal.util.Ids;
import dev.windlass.job.JobInfo;
import dev.windlass.job.JobState;
import dev.windlass.job.NewJob;
import dev.windlass.queue.QueueSettings;
import dev.windlass.worker.Worker;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.DeleteMessageBatchRequestEntry;
import software.amazon.awssdk.services.sqs.model.Message;
import software.amazon.awssdk.services.sqs.model.MessageAttributeValue;
import software.amazon.awssdk.services.sqs.model.MessageNotInflightException;
import software.amazon.awssdk.services.sqs.model.QueueDoesNotExistException;
import software.amazon.awssdk.services.sqs.model.ReceiptHandleIsInvalidException;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchRequestEntry;
import software.amazon.awssdk.services.sqs.model.SqsException;

/** The SDK signs every request, and verifies the MD5 checksums of every message that it sends or receives. */
class AwsSdkTest {
    private static final SqsClient APP = createClient(APP_SECRET);
    private static final Map<String, String> FIFO = Map.of("FifoQueue", "true", "ContentBasedDeduplication", "true");

    private static String send(String queueUrl, String body) {
        return APP.sendMessage(request -> request.queueUrl(queueUrl).messageBody(body))
                .messageId();
    }

    private static String sendToGroup(String queueUrl, String group, String body) {
        return APP.sendMessage(request ->
                        request.queueUrl(queueUrl).messageGroupId(group).messageBody(body))
                .messageId();
    }

    private static List<Message> receive(String queueUrl, int waitSeconds) {
        return APP.receiveMessage(request -> request.queueUrl(queueUrl)
                        .maxNumberOfMessages(10)
                        .waitTimeSeconds(waitSeconds)
                        .messageAttributeNames("All")
                        .messageSystemAttributeNamesWithStrings("All"))
                .messages();
    }

    private static Message receiveOne(String queueUrl) {
        List<Message> messages = receive(queueUrl, 20);
        assertThat(messages).hasSize(1);
        return messages.getFirst();
    }

    private static void delete(String queueUrl, Message message) {
        APP.deleteMessage(request -> request.queueUrl(queueUrl).receiptHandle(message.receiptHandle()));
    }

    private static void changeVisibility(String queueUrl, Message message, int seconds) {
        APP.changeMessageVisibility(request -> request.queueUrl(queueUrl)
                .receiptHandle(message.receiptHandle())
                .visibilityTimeout(seconds));
    }

    private static JobInfo getJob(String queueUrl, String messageId) {
        return WINDLASS.jobs().get(getQueueName(queueUrl) + "_" + messageId);
    }

    private static void assertErrorCode(String expectedCode, ThrowingCallable call) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        SqsException.class,
                        error -> assertThat(error.awsErrorDetails().errorCode()).isEqualTo(expectedCode));
    }

    @Test
    void redeliversAMessageWhenItsVisibilityTimeoutExpires() {
        String queueUrl = createQueue(Map.of("VisibilityTimeout", "1"));
        String messageId = send(queueUrl, "hello");
        Message first = receiveOne(queueUrl);

        Message second = APP.receiveMessage(request -> request.queueUrl(queueUrl)
                        .waitTimeSeconds(20)
                        .visibilityTimeout(60)
                        .messageSystemAttributeNamesWithStrings("All"))
                .messages()
                .getFirst();

        assertThat(second.messageId()).isEqualTo(messageId);
        assertThat(second.attributesAsStrings()).containsEntry("ApproximateReceiveCount", "2");
        assertThatThrownBy(() -> changeVisibility(queueUrl, first, 30)).isInstanceOf(MessageNotInflightException.class);
        delete(queueUrl, first);
        assertThat(getJob(queueUrl, messageId).state()).isEqualTo(JobState.RUNNING);
        delete(queueUrl, second);
        assertThat(getJob(queueUrl, messageId).state()).isEqualTo(JobState.SUCCEEDED);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void aMessageIsDeadAfterMaxReceiveCountAndCanBeReplayed(int maxReceiveCount) {
        String queueUrl = createQueue(Map.of(
                "RedrivePolicy",
                "{\"deadLetterTargetArn\": \"arn:aws:sqs:::dlq\", \"maxReceiveCount\": \"" + maxReceiveCount + "\"}"));
        String messageId = send(queueUrl, " [1]\n");

        for (int i = 0; i < maxReceiveCount; i++) {
            changeVisibility(queueUrl, receiveOne(queueUrl), 0);
        }

        assertThat(receive(queueUrl, 0)).isEmpty();
        assertThat(getJob(queueUrl, messageId).state()).isEqualTo(JobState.DEAD);
        WINDLASS.dlq().replay(getJob(queueUrl, messageId).id());
        assertThat(receiveOne(queueUrl).body()).isEqualTo(" [1]\n");
    }

    @Test
    void returnsTheBodyAndTheAttributesUnchanged() {
        String queueUrl = createQueue(Map.of());
        Map<String, MessageAttributeValue> attributes = Map.of(
                "text",
                        MessageAttributeValue.builder()
                                .dataType("String")
                                .stringValue("é 😀")
                                .build(),
                "price",
                        MessageAttributeValue.builder()
                                .dataType("Number.euro")
                                .stringValue("1.50")
                                .build(),
                "Icon",
                        MessageAttributeValue.builder()
                                .dataType("Binary")
                                .binaryValue(SdkBytes.fromByteArray(new byte[] {0, -1}))
                                .build());

        APP.sendMessage(request ->
                request.queueUrl(queueUrl).messageBody("\"quoted\"\r\n").messageAttributes(attributes));

        Message message = receiveOne(queueUrl);
        assertThat(message.body()).isEqualTo("\"quoted\"\r\n");
        assertThat(message.messageAttributes()).isEqualTo(attributes);
    }

    @Test
    void selectsMessageAttributesByPrefix() {
        String queueUrl = createQueue(Map.of());
        var value = MessageAttributeValue.builder()
                .dataType("String")
                .stringValue("1")
                .build();
        APP.sendMessage(request -> request.queueUrl(queueUrl)
                .messageBody("1")
                .messageAttributes(Map.of("order.id", value, "color", value)));

        var response = APP.receiveMessage(request -> request.queueUrl(queueUrl).messageAttributeNames("order.*"));

        assertThat(response.messages().getFirst().messageAttributes()).containsOnlyKeys("order.id");
    }

    @Test
    void carriesAMessageOfOneMebibyte() {
        String queueUrl = createQueue(Map.of());
        String body = "[\"" + "x".repeat((1 << 20) - 4) + "\"]";

        assertErrorCode("InvalidParameterValue", () -> send(queueUrl, body + " "));
        send(queueUrl, body);

        assertThat(receiveOne(queueUrl).body()).isEqualTo(body);
    }

    @Test
    void aJavaHandlerGetsThePayloadAndTheAttributes() {
        String queueUrl = createQueue(Map.of());
        CompletableFuture<String> handled = new CompletableFuture<>();
        var tenant = MessageAttributeValue.builder()
                .dataType("String")
                .stringValue("acme")
                .build();
        APP.sendMessage(
                request -> request.queueUrl(queueUrl).messageBody("7\n").messageAttributes(Map.of("tenant", tenant)));

        try (Worker _ = Worker.on(WINDLASS)
                .handle(
                        getQueueName(queueUrl),
                        Integer.class,
                        (payload, attempt) ->
                                handled.complete(attempt.origin().attributes().get("tenant") + payload))
                .start()) {
            assertThat(handled.join()).isEqualTo("acme7");
        }
    }

    @Test
    void aLongPollReceivesAJobFromAnotherInterface() {
        String queue = "app-" + Ids.next();
        WINDLASS.queues().update(queue, QueueSettings.NONE);
        String queueUrl = APP.getQueueUrl(request -> request.queueName(queue)).queueUrl();

        WINDLASS.enqueue(NewJob.of(queue, Map.of("user", 7)), options -> options.delay(Duration.ofMillis(200)));

        assertThat(receiveOne(queueUrl).body()).isEqualTo("{\"user\":7}");
    }

    @Test
    void aFifoQueueDeliversOneMessageOfAGroupAtATime() {
        String queueUrl = createQueue(FIFO);
        APP.sendMessageBatch(request -> request.queueUrl(queueUrl)
                .entries(IntStream.range(0, 3)
                        .mapToObj(i -> SendMessageBatchRequestEntry.builder()
                                .id("e" + i)
                                .messageGroupId("g")
                                .messageBody("m" + i)
                                .build())
                        .toList()));

        changeVisibility(queueUrl, receiveOne(queueUrl), 0);

        for (String expectedBody : List.of("m0", "m1", "m2")) {
            Message message = receiveOne(queueUrl);
            assertThat(message.body()).isEqualTo(expectedBody);
            assertThat(receive(queueUrl, 0)).isEmpty();
            delete(queueUrl, message);
        }
    }

    @Test
    void aFifoQueueDeduplicatesForFiveMinutes() {
        String queueUrl = createQueue(FIFO);

        assertThat(sendToGroup(queueUrl, "a", "same")).isEqualTo(sendToGroup(queueUrl, "b", "same"));
        assertThat(getQueueInfo(queueUrl).settings().idempotencyWindow()).isEqualTo(Duration.ofMinutes(5));
    }

    @Test
    void aDeduplicationScopeOfMessageGroupSeparatesGroups() {
        String queueUrl = createQueue(
                Map.of("FifoQueue", "true", "ContentBasedDeduplication", "true", "DeduplicationScope", "messageGroup"));

        assertThat(sendToGroup(queueUrl, "a", "same")).isNotEqualTo(sendToGroup(queueUrl, "b", "same"));
    }

    @Test
    void rejectsASendToAFifoNameWhoseQueueIsNotOrdered() {
        String queue = "app-" + Ids.next() + ".fifo";
        WINDLASS.queues().update(queue, QueueSettings.NONE);

        assertThatThrownBy(() -> sendToGroup(ENDPOINT + "/000000000000/" + queue, "g", "1"))
                .hasMessageContaining("groupOrdered");
    }

    @Test
    void createQueueKeepsTheSettingsOfAnExistingWindlassQueue() {
        String queue = "app-" + Ids.next();
        WINDLASS.queues().update(queue, QueueSettings.NONE.maxAttempts(3));

        String queueUrl = ADMIN.createQueue(
                        request -> request.queueName(queue).attributesWithStrings(Map.of("DelaySeconds", "9")))
                .queueUrl();

        assertThat(getQueueInfo(queueUrl).settings().maxAttempts()).isEqualTo(3);
        assertThat(getJob(queueUrl, send(queueUrl, "1")).state()).isEqualTo(JobState.SCHEDULED);
    }

    @Test
    void aPurgedMessageThatWasInFlightDoesNotReturn() {
        String queueUrl = createQueue(Map.of());
        send(queueUrl, "in flight");
        Message inFlight = receiveOne(queueUrl);
        send(queueUrl, "waiting");

        ADMIN.purgeQueue(request -> request.queueUrl(queueUrl));
        changeVisibility(queueUrl, inFlight, 0);

        assertThat(receive(queueUrl, 0)).isEmpty();
    }

    @Test
    void deletingAQueueRemovesItsAttributes() {
        String queueUrl = createQueue(Map.of("DelaySeconds", "9"));
        send(queueUrl, "1");

        ADMIN.deleteQueue(request -> request.queueUrl(queueUrl));

        assertThatThrownBy(() -> send(queueUrl, "2")).isInstanceOf(QueueDoesNotExistException.class);
        assertErrorCode("AWS.SimpleQueueService.NonExistentQueue", () -> receive(queueUrl, 0));
        ADMIN.createQueue(request -> request.queueName(getQueueName(queueUrl)));
        assertThat(getJob(queueUrl, send(queueUrl, "3")).state()).isEqualTo(JobState.WAITING);
    }

    @Test
    void aFullQueueThrottlesTheSender() {
        String queueUrl = createQueue(Map.of());
        WINDLASS.queues().update(getQueueName(queueUrl), QueueSettings.NONE.maxWaiting(1));
        send(queueUrl, "1");

        try (SqsClient client = SqsServer.configure(SqsClient.builder(), APP_SECRET)
                .overrideConfiguration(overrides -> overrides.retryStrategy(AwsRetryStrategy.doNotRetry()))
                .build()) {
            assertThatThrownBy(() -> client.sendMessageBatch(request -> request.queueUrl(queueUrl)
                            .entries(SendMessageBatchRequestEntry.builder()
                                    .id("a")
                                    .messageBody("2")
                                    .build())))
                    .isInstanceOfSatisfying(
                            SqsException.class,
                            error -> assertThat(error.isThrottlingException()).isTrue());
        }
    }

    @Test
    void rejectsAReceiptHandleOfAnotherQueue() {
        String queueUrl = createQueue(Map.of());
        send(queueUrl, "1");
        Message message = receiveOne(queueUrl);

        assertThatThrownBy(() -> delete(createQueue(Map.of()), message))
                .isInstanceOf(ReceiptHandleIsInvalidException.class);
    }

    @Test
    void aBadHandleFailsOnlyItsEntryOfABatch() {
        String queueUrl = createQueue(Map.of());
        String messageId = send(queueUrl, "1");
        String handle = receiveOne(queueUrl).receiptHandle();

        var response = APP.deleteMessageBatch(request -> request.queueUrl(queueUrl)
                .entries(
                        DeleteMessageBatchRequestEntry.builder()
                                .id("bad")
                                .receiptHandle("x")
                                .build(),
                        DeleteMessageBatchRequestEntry.builder()
                                .id("good")
                                .receiptHandle(handle)
                                .build()));

        assertThat(response.failed()).extracting(entry -> entry.id()).containsExactly("bad");
        assertThat(getJob(queueUrl, messageId).state()).isEqualTo(JobState.SUCCEEDED);
    }

    @Test
    void aDeletionAfterTheVisibilityTimeoutAppliesUntilTheNextReceive() {
        String queueUrl = createQueue(Map.of());
        String messageId = send(queueUrl, "1");
        Message message = receiveOne(queueUrl);
        changeVisibility(queueUrl, message, 0);

        delete(queueUrl, message);

        assertThat(getJob(queueUrl, messageId).state()).isEqualTo(JobState.SUCCEEDED);
    }

    @Test
    void aReceiveWithNoVisibilityTimeoutLeavesTheMessageAvailable() {
        String queueUrl = createQueue(Map.of("VisibilityTimeout", "0"));
        String messageId = send(queueUrl, "1");

        assertThat(List.of(receiveOne(queueUrl), receiveOne(queueUrl)))
                .extracting(Message::messageId)
                .containsExactly(messageId, messageId);
    }

    @Test
    void rejectsAnUnknownSecret() {
        try (SqsClient client = createClient("unknown-secret")) {
            assertErrorCode("SignatureDoesNotMatch", client::listQueues);
        }
    }

    @Test
    void aTokenIsLimitedToItsRolesAndQueues() {
        String ownUrl = createQueue(Map.of());
        String otherUrl =
                ADMIN.createQueue(request -> request.queueName("other")).queueUrl();

        assertThat(APP.listQueues().queueUrls()).contains(ownUrl).doesNotContain(otherUrl);
        assertErrorCode("AccessDenied", () -> send(otherUrl, "1"));
        assertErrorCode("AccessDenied", () -> receive(otherUrl, 0));
        assertErrorCode("AccessDenied", () -> APP.getQueueAttributes(request -> request.queueUrl(otherUrl)));
        assertErrorCode("AccessDenied", () -> APP.purgeQueue(request -> request.queueUrl(ownUrl)));
    }

    @Test
    void listsQueuesInPages() {
        List<String> queueUrls = List.of(createQueue(Map.of()), createQueue(Map.of()), createQueue(Map.of()));

        assertThat(ADMIN.listQueuesPaginator(request -> request.maxResults(2)).queueUrls())
                .containsAll(queueUrls)
                .doesNotHaveDuplicates();
    }

    @Test
    void rejectsWhatWindlassDoesNotImplement() {
        String queueUrl = createQueue(Map.of());

        assertThatThrownBy(() -> ADMIN.listQueueTags(request -> request.queueUrl(queueUrl)))
                .hasMessageContaining("does not implement \"AmazonSQS.ListQueueTags\"");
        assertErrorCode("InvalidAttributeValue", () -> createQueue(Map.of("KmsMasterKeyId", "alias/aws/sqs")));
    }
}

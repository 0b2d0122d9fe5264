package dev.windlass.api.sqs;

import dev.windlass.api.auth.AuthorizedBulk;
import dev.windlass.api.auth.AuthorizedClient;
import dev.windlass.api.auth.AuthorizedQueueAttributes;
import dev.windlass.api.auth.Role;
import dev.windlass.error.InvalidInputException;
import dev.windlass.flow.Flow;
import dev.windlass.internal.json.Json;
import dev.windlass.internal.json.Validation;
import dev.windlass.internal.util.Futures;
import dev.windlass.job.JobAction;
import dev.windlass.job.JobFilter;
import dev.windlass.job.JobState;
import dev.windlass.queue.QueueInfo;
import dev.windlass.queue.QueueSettings;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** The operations on queues. Every method blocks. */
final class QueueOperations {
    private static final int MAX_LISTED_QUEUES = 1000;
    private static final String CREATED_TIMESTAMP = "CreatedTimestamp";
    private static final String MODIFIED_TIMESTAMP = "LastModifiedTimestamp";

    private final SqsQueueCache cache;

    QueueOperations(SqsQueueCache cache) {
        this.cache = cache;
    }

    /** Also adopts a queue that another interface created, which has no attributes to conflict with. */
    ObjectNode createQueue(SqsCall call) {
        AuthorizedClient client = call.authorize(Role.ADMIN);
        String name = Validation.name(
                "QueueName", call.parameters().require("QueueName").text());
        boolean fifo = SqsQueue.isFifoName(name);
        Map<String, String> attributes =
                QueueAttribute.readAll(call.parameters().getMap("Attributes"), fifo);
        if (fifo && !attributes.containsKey(QueueAttribute.FIFO_QUEUE.sqsName)) {
            throw new InvalidInputException("QueueName", "ends in .fifo, so the attribute FifoQueue must be true");
        }
        SqsQueue existing = Futures.join(SqsQueueCache.read(client, name)).orElse(null);
        if (existing != null && existing.storedAttributes().containsKey(CREATED_TIMESTAMP)) {
            checkSameAttributes(existing, attributes);
        } else {
            if (existing == null) {
                attributes.putIfAbsent(QueueAttribute.REDRIVE_POLICY.sqsName, "");
            }
            attributes.put(CREATED_TIMESTAMP, Long.toString(client.now().getEpochSecond()));
            storeAttributes(client, name, attributes);
        }
        return formatQueueUrl(call, name);
    }

    private static void checkSameAttributes(SqsQueue queue, Map<String, String> requested) {
        requested.forEach((name, value) -> {
            if (!value.equals(queue.getText(QueueAttribute.find(name).orElseThrow()))) {
                throw new SqsException(SqsError.QUEUE_NAME_EXISTS, "the queue exists with another value of " + name);
            }
        });
    }

    ObjectNode setQueueAttributes(SqsCall call) {
        AuthorizedClient client = call.authorize(Role.ADMIN);
        SqsQueue queue = requireQueue(client, call.getQueueName());
        storeAttributes(
                client,
                queue.name(),
                QueueAttribute.readAll(call.parameters().require("Attributes").members(), queue.isFifo()));
        return Json.mapper().createObjectNode();
    }

    /** The settings come first, so that a request that fails between the two writes is completed by its retry. */
    private void storeAttributes(AuthorizedClient client, String name, Map<String, String> attributes) {
        QueueSettings settings = toSettings(name, attributes);
        if (!settings.equals(QueueSettings.NONE)) {
            client.queues().update(name, settings);
        }
        client.recordAudit("queue.set", name, Json.text(attributes));
        attributes.put(MODIFIED_TIMESTAMP, Long.toString(client.now().getEpochSecond()));
        new AuthorizedQueueAttributes(client).update(name, attributes);
        cache.invalidateAll();
    }

    private static QueueSettings toSettings(String name, Map<String, String> attributes) {
        QueueSettings settings = SqsQueue.isFifoName(name)
                ? QueueSettings.NONE.groupOrdered(true).idempotencyWindow(SendOperations.DEDUPLICATION_WINDOW)
                : QueueSettings.NONE;
        String policy = attributes.get(QueueAttribute.REDRIVE_POLICY.sqsName);
        if (policy == null) {
            return settings;
        }
        return settings.maxAttempts(
                policy.isEmpty()
                        ? RedrivePolicy.MAX_RECEIVE_COUNT
                        : RedrivePolicy.parse(policy).maxReceiveCount());
    }

    ObjectNode getQueueUrl(SqsCall call) {
        String name =
                SqsCall.checkQueueName(call.parameters().require("QueueName").text());
        return formatQueueUrl(
                call, requireQueue(call.authorizeLookup(name), name).name());
    }

    ObjectNode getQueueAttributes(SqsCall call) {
        String name = call.getQueueName();
        AuthorizedClient client = call.authorizeLookup(name);
        Map<String, String> attributes = requireQueue(client, name).listAttributes();
        QueueInfo.Counts counts = client.queues().get(name).counts();
        attributes.put("QueueArn", "arn:aws:sqs:us-east-1:" + SqsQueue.ACCOUNT_ID + ":" + name);
        attributes.put("ApproximateNumberOfMessages", Long.toString(counts.waiting()));
        attributes.put("ApproximateNumberOfMessagesNotVisible", Long.toString(counts.running() + counts.retrying()));
        attributes.put("ApproximateNumberOfMessagesDelayed", Long.toString(counts.scheduled()));
        attributes.putIfAbsent(CREATED_TIMESTAMP, "0");
        attributes.putIfAbsent(MODIFIED_TIMESTAMP, "0");
        List<String> requestedNames = call.parameters().getTexts("AttributeNames");
        for (String requested : requestedNames) {
            if (!requested.equals("All")
                    && !attributes.containsKey(requested)
                    && QueueAttribute.find(requested).isEmpty()) {
                throw QueueAttribute.createUnknownNameError(requested);
            }
        }
        ObjectNode response = Json.mapper().createObjectNode();
        attributes.forEach((attribute, value) -> {
            if (requestedNames.contains("All") || requestedNames.contains(attribute)) {
                response.withObjectProperty("Attributes").put(attribute, value);
            }
        });
        return response;
    }

    /** Lists the queues on which the token has any role. {@code NextToken} is the last name of the previous page. */
    ObjectNode listQueues(SqsCall call) {
        String prefix = call.parameters().findText("QueueNamePrefix").orElse("");
        String afterName = call.parameters().findText("NextToken").orElse("");
        Optional<Integer> maxResults = call.parameters().findInteger("MaxResults", 1, MAX_LISTED_QUEUES);
        List<String> names = Stream.of(Role.values())
                .filter(call.principal()::hasRole)
                .flatMap(role -> call.authorize(role).queues().names().stream())
                .filter(name -> name.startsWith(prefix) && name.compareTo(afterName) > 0 && !name.equals(Flow.QUEUE))
                .distinct()
                .sorted()
                .toList();
        List<String> page = names.subList(0, Math.min(names.size(), maxResults.orElse(MAX_LISTED_QUEUES)));
        ObjectNode response = Json.mapper().createObjectNode();
        page.forEach(name -> response.withArrayProperty("QueueUrls").add(call.formatQueueUrl(name)));
        return maxResults.isPresent() && page.size() < names.size()
                ? response.put("NextToken", page.getLast())
                : response;
    }

    /** SQS also purges the messages in flight. Cancelling them keeps each from returning when its visibility timeout ends. */
    ObjectNode purgeQueue(SqsCall call) {
        AuthorizedClient client = call.authorize(Role.ADMIN);
        String name = requireQueue(client, call.getQueueName()).name();
        if (client.queues().get(name).counts().running() > 0) {
            AuthorizedBulk bulk = AuthorizedBulk.of(client);
            bulk.run(
                    bulk.select(JobAction.CANCEL, JobFilter.ANY.queue(name).state(JobState.RUNNING))
                            .id(),
                    null,
                    _ -> {});
        }
        client.queues().purge(name);
        return Json.mapper().createObjectNode();
    }

    ObjectNode deleteQueue(SqsCall call) {
        AuthorizedClient client = call.authorize(Role.ADMIN);
        client.queues().delete(requireQueue(client, call.getQueueName()).name(), true);
        cache.invalidateAll();
        return Json.mapper().createObjectNode();
    }

    private static SqsQueue requireQueue(AuthorizedClient client, String name) {
        return Futures.join(SqsQueueCache.read(client, name)).orElseThrow(() -> SqsQueue.createNotFoundError(name));
    }

    private static ObjectNode formatQueueUrl(SqsCall call, String name) {
        return Json.mapper().createObjectNode().put("QueueUrl", call.formatQueueUrl(name));
    }
}

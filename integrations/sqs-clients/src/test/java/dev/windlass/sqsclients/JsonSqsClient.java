package dev.windlass.sqsclients;

import dev.windlass.internal.json.Json;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import tools.jackson.databind.node.ObjectNode;

/** Sends SQS requests as plain JSON, so that no SDK validates or completes them. */
record JsonSqsClient(URI endpoint) {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    /** Returns the response's body, or for a failure an object whose {@code Error} is the error's name. */
    ObjectNode call(String operation, String queue, ObjectNode parameters) {
        ObjectNode body = parameters.deepCopy().put("QueueUrl", endpoint + "/000000000000/" + queue);
        HttpRequest request = HttpRequest.newBuilder(URI.create(endpoint + "/"))
                .header("Authorization", "Bearer " + SqsServer.ADMIN_SECRET)
                .header("Content-Type", "application/x-amz-json-1.0")
                .header("X-Amz-Target", "AmazonSQS." + operation)
                .POST(HttpRequest.BodyPublishers.ofByteArray(Json.bytes(body)))
                .build();
        HttpResponse<String> response =
                HTTP.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join();
        ObjectNode json = response.body().startsWith("{")
                ? Json.tree(response.body()).asObject()
                : Json.mapper().createObjectNode();
        return response.statusCode() == 200
                ? json
                : Json.mapper()
                        .createObjectNode()
                        .put(
                                "Error",
                                json.path("__type")
                                        .asString("HTTP " + response.statusCode())
                                        .replaceFirst(".*#", ""));
    }
}

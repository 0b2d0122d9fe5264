package dev.windlass.api.sqs;

import dev.windlass.api.auth.ApiPrincipal;
import dev.windlass.api.auth.AuthorizedClient;
import dev.windlass.api.auth.ClientAuthorizer;
import dev.windlass.api.auth.Role;
import dev.windlass.api.problem.Problem;
import dev.windlass.api.server.Request;
import dev.windlass.internal.json.Validation;
import dev.windlass.internal.text.Strings;
import io.netty.handler.codec.http.HttpHeaderNames;
import java.util.stream.Stream;

/** An authenticated SQS request. */
record SqsCall(Request request, ApiPrincipal principal, Parameters parameters, ClientAuthorizer authorizer) {
    /** Returns a client for the queues on which the principal has {@code role}, or throws a 403 {@link Problem}. */
    AuthorizedClient authorize(Role role) {
        return authorizer.authorize(principal, role, "sqs");
    }

    /** Producers and consumers look a queue up before they use it, so any role on {@code queue} permits that. */
    AuthorizedClient authorizeLookup(String queue) {
        return authorize(Stream.of(Role.values())
                .filter(role -> principal.hasRole(role, queue))
                .findFirst()
                .orElseThrow(() -> new Problem(403, "this token has no role on the queue " + Strings.quote(queue))));
    }

    /** Returns the last segment of {@code QueueUrl}, or of the request's path if that is a queue's URL. */
    String getQueueName() {
        String url =
                parameters.findText("QueueUrl").isEmpty() && !request.path().equals("/")
                        ? request.path()
                        : parameters.require("QueueUrl").text();
        int end = url.endsWith("/") ? url.length() - 1 : url.length();
        return checkQueueName(url.substring(url.lastIndexOf('/', end - 1) + 1, end));
    }

    static String checkQueueName(String name) {
        if (!Validation.isName(name)) {
            throw SqsQueue.createNotFoundError(name);
        }
        return name;
    }

    /** The URL has the address that the client used, since the server does not know its public one. */
    String formatQueueUrl(String queue) {
        String scheme = request.headers().containsValue("x-forwarded-proto", "https", true) ? "https://" : "http://";
        return scheme + request.headers().get(HttpHeaderNames.HOST, "localhost") + request.basePath() + "/"
                + SqsQueue.ACCOUNT_ID + "/" + queue;
    }
}

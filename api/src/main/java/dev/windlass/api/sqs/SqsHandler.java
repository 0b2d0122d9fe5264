package dev.windlass.api.sqs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.windlass.api.auth.ApiPrincipal;
import dev.windlass.api.auth.ClientAuthorizer;
import dev.windlass.api.auth.SignatureV4;
import dev.windlass.api.problem.Problem;
import dev.windlass.api.pull.ClaimAdmission;
import dev.windlass.api.server.FastPath;
import dev.windlass.api.server.Reply;
import dev.windlass.api.server.Request;
import dev.windlass.api.server.ServerLimits;
import dev.windlass.internal.json.Json;
import dev.windlass.internal.text.Strings;
import dev.windlass.internal.util.Ids;
import dev.windlass.internal.util.UuidIds;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Recognizes SQS requests, authenticates them, and dispatches each to its operation. */
public final class SqsHandler implements FastPath {
    private static final String TARGET_PREFIX = "AmazonSQS.";
    private static final String CONTENT_TYPE = "application/x-amz-json-1.0";
    private static final Pattern QUEUE_PATH = Pattern.compile("/\\d{12}/[\\w.-]++/?");
    private static final int MAX_BLOCKING_CALLS = 256;

    /** A client of the XML protocol can show an error only if that is XML too. */
    private static final Reply XML_PROTOCOL_ERROR = new Reply(
            400,
            "text/xml",
            ("<ErrorResponse><Error><Type>Sender</Type><Code>" + SqsError.UNSUPPORTED_OPERATION.queryCode + "</Code>"
                            + "<Message>Windlass implements only the JSON protocol of SQS; upgrade the AWS SDK to a"
                            + " release of 2024 or later</Message></Error></ErrorResponse>")
                    .getBytes(UTF_8),
            Map.of());

    private final ClientAuthorizer authorizer;
    private final SignatureV4 signatures;
    private final SendOperations sends;
    private final ReceiveOperations receives;
    private final QueueOperations queues;
    private final Semaphore blockingCallPermits = new Semaphore(MAX_BLOCKING_CALLS);

    public SqsHandler(ClientAuthorizer authorizer, SignatureV4 signatures, ClaimAdmission claims) {
        SqsQueueCache cache = new SqsQueueCache();
        this.authorizer = authorizer;
        this.signatures = signatures;
        this.sends = new SendOperations(cache);
        this.receives = new ReceiveOperations(cache, claims);
        this.queues = new QueueOperations(cache);
    }

    @Override
    public @Nullable CompletableFuture<Reply> tryHandle(Request request) {
        if (!request.path().equals("/") && !QUEUE_PATH.matcher(request.path()).matches()) {
            return null;
        }
        String target = request.header("x-amz-target");
        if (target == null || !request.method().equals(HttpMethod.POST)) {
            boolean signed =
                    request.headers().get(HttpHeaderNames.AUTHORIZATION, "").startsWith(SignatureV4.ALGORITHM);
            return signed ? CompletableFuture.completedFuture(XML_PROTOCOL_ERROR) : null;
        }
        return CompletableFuture.completedFuture(request)
                .thenComposeAsync(_ -> dispatch(target, createCall(request)), selectExecutor(request.bodyLength()))
                .handle(SqsHandler::createReply);
    }

    /** Work on a few bytes runs on the calling I/O thread, and larger work must not delay that thread. */
    static Executor selectExecutor(long byteCount) {
        return byteCount > ServerLimits.SMALL_BODY_BYTES ? Thread::startVirtualThread : Runnable::run;
    }

    private SqsCall createCall(Request request) {
        ApiPrincipal principal = request.principal().isAuthenticated() ? request.principal() : verifySignature(request);
        return new SqsCall(request, principal, Parameters.parse(request.body()), authorizer);
    }

    private ApiPrincipal verifySignature(Request request) {
        return switch (signatures.verify(request.target(), request.headers(), request.body(), Instant.now())) {
            case SignatureV4.Verified(ApiPrincipal principal) -> {
                request.markAuthenticated();
                yield principal;
            }
            case SignatureV4.Malformed(String detail) -> throw new SqsException(SqsError.INCOMPLETE_SIGNATURE, detail);
            case SignatureV4.Expired(String detail) -> throw new SqsException(SqsError.REQUEST_EXPIRED, detail);
            case SignatureV4.Mismatch(String detail) ->
                throw new SqsException(SqsError.SIGNATURE_DOES_NOT_MATCH, detail);
        };
    }

    private CompletableFuture<ObjectNode> dispatch(String target, SqsCall call) {
        return switch (target.startsWith(TARGET_PREFIX) ? target.substring(TARGET_PREFIX.length()) : "") {
            case "SendMessage" -> sends.sendMessage(call);
            case "SendMessageBatch" -> sends.sendMessageBatch(call);
            case "ReceiveMessage" -> receives.receiveMessage(call);
            case "DeleteMessage" -> receives.reportOne(call, ReceiveOperations::readDeletion);
            case "DeleteMessageBatch" -> receives.reportBatch(call, ReceiveOperations::readDeletion);
            case "ChangeMessageVisibility" -> receives.reportOne(call, ReceiveOperations::readVisibilityChange);
            case "ChangeMessageVisibilityBatch" -> receives.reportBatch(call, ReceiveOperations::readVisibilityChange);
            case "CreateQueue" -> runBlocking(call, queues::createQueue);
            case "GetQueueUrl" -> runBlocking(call, queues::getQueueUrl);
            case "ListQueues" -> runBlocking(call, queues::listQueues);
            case "GetQueueAttributes" -> runBlocking(call, queues::getQueueAttributes);
            case "SetQueueAttributes" -> runBlocking(call, queues::setQueueAttributes);
            case "PurgeQueue" -> runBlocking(call, queues::purgeQueue);
            case "DeleteQueue" -> runBlocking(call, queues::deleteQueue);
            default ->
                throw new SqsException(
                        SqsError.UNSUPPORTED_OPERATION, "Windlass does not implement " + Strings.quote(target));
        };
    }

    private CompletableFuture<ObjectNode> runBlocking(SqsCall call, Function<SqsCall, ObjectNode> operation) {
        if (!blockingCallPermits.tryAcquire()) {
            throw Problem.busy(MAX_BLOCKING_CALLS + " operations on queues are in progress");
        }
        return CompletableFuture.supplyAsync(() -> operation.apply(call), Thread::startVirtualThread)
                .whenComplete((_, _) -> blockingCallPermits.release());
    }

    private static Reply createReply(@Nullable ObjectNode result, @Nullable Throwable failure) {
        String requestId = UuidIds.toUuid(Ids.next());
        if (failure == null) {
            return new Reply(200, CONTENT_TYPE, Json.bytes(result), Map.of("x-amzn-requestid", requestId));
        }
        SqsException error = SqsException.from(failure);
        return new Reply(
                error.error().status,
                CONTENT_TYPE,
                Json.bytes(error.toJson()),
                Map.of("x-amzn-requestid", requestId, "x-amzn-query-error", error.formatQueryError()));
    }
}

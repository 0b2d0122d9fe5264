package dev.windlass.internal.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.windlass.error.StorageException;
import dev.windlass.error.WindlassException;
import dev.windlass.internal.json.Durations;
import dev.windlass.internal.util.Futures;
import dev.windlass.internal.util.Ids;
import io.github.resilience4j.core.IntervalFunction;
import io.github.resilience4j.retry.Retry;
import io.github.resilience4j.retry.RetryConfig;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledFuture;
import org.jspecify.annotations.Nullable;

/**
 * Delivers one call to Redis. It retries the call, under the same number, through every transient error until there is a
 * response or the timeout expires, and tracks whether the call may have been applied. Used on the I/O thread only.
 */
final class ScriptInvocation {
    private static final int MAX_IMMEDIATE_REDIRECTS = 2;
    private static final String NO_CONFIRMATION = "no replica confirmed the write" + ReplicaAckPolicy.PLACEHOLDER_HINT;
    private static final Retry RETRY = Retry.of(
            "redis",
            RetryConfig.custom()
                    .maxAttempts(Integer.MAX_VALUE)
                    .intervalFunction(IntervalFunction.ofExponentialBackoff(2, 2, 200))
                    .retryOnException(error -> error instanceof RedisCallException)
                    .build());

    private final ScriptExecutor executor;
    private final SlotRouter router;
    private final ScriptCall call;
    private final CompletableFuture<LuaTable> result;
    private final long timeoutAtNanos;
    private final List<byte[]> requestArguments = new ArrayList<>();
    private @Nullable String sender;
    private long deadline;
    private boolean outOfMemory;
    private boolean inFlight;
    private boolean maybeApplied;
    private int redirectCount;
    private String address = "";
    private String lastError = "it did not answer";

    ScriptInvocation(ScriptExecutor executor, SlotRouter router, ScriptCall call, CompletableFuture<LuaTable> result) {
        this.executor = executor;
        this.router = router;
        this.call = call;
        this.result = result;
        this.sender = call.sender();
        this.timeoutAtNanos = System.nanoTime() + executor.options().timeout().toNanos();
    }

    void start() {
        ScheduledFuture<?> timer =
                executor.io().schedule(this::failWithTimeout, timeoutAtNanos - System.nanoTime(), NANOSECONDS);
        RETRY.executeCompletionStage(executor.io(), this::attemptCall).whenComplete((response, error) -> {
            timer.cancel(false);
            if (error == null) {
                result.complete(response);
            } else {
                result.completeExceptionally(Futures.cause(error));
            }
        });
    }

    private void failWithTimeout() {
        result.completeExceptionally(createFailure("Redis at " + address + " is unavailable: " + lastError
                + "; tried for " + Durations.format(executor.options().timeout())));
    }

    private CompletableFuture<LuaTable> attemptCall() {
        if (result.isDone()) {
            return result;
        }
        Node node = router.getNode(call.scope());
        address = node.address();
        return node.getConnection(call.role())
                .thenComposeAsync(connection -> sendOnConnection(node, connection), executor.io())
                .exceptionallyComposeAsync(error -> recoverFrom(node, Futures.cause(error)), executor.io());
    }

    private CompletableFuture<LuaTable> sendOnConnection(Node node, RedisConnection connection) {
        address = connection.address();
        if (call.role() != ConnectionRole.DURABLE) {
            return runScript(connection).thenCompose(response -> readDeferredValues(connection, response));
        }
        return node.replicaAckPolicy()
                .getRequiredReplicas(
                        connection,
                        executor.options().minReplicas(),
                        executor.waitsForReplicas(),
                        router.primaryDiscovery())
                .thenCompose(replicaCount -> runScript(connection)
                        .thenCompose(response -> awaitReplicas(node, connection, replicaCount, response)));
    }

    private CompletableFuture<LuaTable> runScript(RedisConnection connection) {
        if (result.isDone()) {
            return result;
        }
        List<byte[]> keys = listKeys();
        List<byte[]> arguments = encodeArguments();
        inFlight = true;
        long sentAtNanos = System.nanoTime();
        return connection
                .evaluate(call.script().getSource(outOfMemory), keys, arguments)
                .whenComplete((_, error) -> {
                    inFlight = false;
                    maybeApplied |= error == null || RedisCallException.mayHaveWritten(error);
                })
                .thenApply(values -> {
                    LuaTable response =
                            LuaTable.unpack(values.getFirst()).withAttachments(values.subList(1, values.size()));
                    executor.clock().update(response.number("micros"), sentAtNanos);
                    executor.notifyOutboxListener(response);
                    return response;
                });
    }

    /**
     * A queue's response may leave the values of its {@code fields} to be read outside Lua, from the hash {@code valuesKey}.
     * If a field has been deleted in between, the call is retried.
     */
    private static CompletableFuture<LuaTable> readDeferredValues(RedisConnection connection, LuaTable response) {
        List<CompletableFuture<LuaTable>> reads = new ArrayList<>();
        for (Object item : response.list("queues")) {
            if (item instanceof LuaTable queue && queue.has("valuesKey")) {
                reads.add(connection
                        .readHashValues(queue.text("valuesKey"), queue.list("fields"))
                        .thenApply(values -> {
                            if (values.contains(null)) {
                                throw RedisCallException.transientError("the requested records kept changing");
                            }
                            return queue.put("values", values);
                        }));
            }
        }
        return reads.isEmpty() ? completedFuture(response) : Futures.all(reads).thenApply(_ -> response);
    }

    private CompletableFuture<LuaTable> awaitReplicas(
            Node node, RedisConnection connection, int replicaCount, LuaTable response) {
        if (replicaCount == 0) {
            return completedFuture(response);
        }
        lastError = NO_CONFIRMATION;
        return connection.waitForReplicas(replicaCount).thenApply(confirmedCount -> {
            if (confirmedCount < replicaCount) {
                node.replicaAckPolicy().invalidate();
                throw RedisCallException.transientError(confirmedCount + " of " + replicaCount
                        + " replicas confirmed the write" + ReplicaAckPolicy.PLACEHOLDER_HINT);
            }
            return response;
        });
    }

    private List<byte[]> listKeys() {
        RedisKeys declared = router.isCluster()
                ? call.script().keys().and(RedisKeys.ABSENT)
                : call.script().keys();
        List<byte[]> keys = new ArrayList<>();
        for (String scope : call.scopes()) {
            for (String suffix : declared.names()) {
                keys.add(RedisKeys.key(executor.options().namespace(), scope, suffix)
                        .getBytes(UTF_8));
            }
        }
        return keys;
    }

    /** {@code lib/call.lua} describes the envelope. */
    private List<byte[]> encodeArguments() {
        if (requestArguments.isEmpty()) {
            LuaTable request = call.request().get();
            requestArguments.add(request.pack());
            requestArguments.addAll(request.attachments());
        }
        Clock testClock = executor.options().clock();
        LuaTable envelope = new LuaTable()
                .put("namespace", executor.options().namespace())
                .put("scope", call.scope())
                .put("now", testClock == null ? null : testClock.millis())
                .flag("cluster", router.isCluster())
                .flag("encrypted", executor.cipher().isEnabled())
                .flag("outOfMemory", outOfMemory);
        if (call.script().writes()) {
            // Once it may have been applied, a call must keep the deadline until which its outcome is cached.
            if (!maybeApplied) {
                deadline = executor.nowMillis() + NANOSECONDS.toMillis(timeoutAtNanos - System.nanoTime());
            }
            sender = sender == null ? Ids.next() : sender;
            envelope.put("sender", sender).put("number", call.number()).put("deadline", deadline);
        }
        List<byte[]> arguments = new ArrayList<>(requestArguments);
        arguments.addFirst(envelope.pack());
        return arguments;
    }

    private CompletableFuture<LuaTable> recoverFrom(Node node, Throwable error) {
        if (error instanceof WindlassException) {
            return failedFuture(error);
        }
        RedisCallException failure = RedisCallException.of(error);
        router.recordFailure(node, failure);
        return switch (failure.recoveryAction()) {
            case REDIRECT -> {
                router.recordRedirect(call.scope(), node, failure.getMessage());
                // During a failover, each error of the lost node is followed by a redirect back to that node.
                yield redirectCount++ < MAX_IMMEDIATE_REDIRECTS ? attemptCall() : failedFuture(failure);
            }
            case RETRY_ALLOW_OOM -> {
                boolean retried = outOfMemory;
                outOfMemory = true;
                yield retried ? failedFuture(createFailure(failure.describeAt("Redis at " + address))) : attemptCall();
            }
            case NONE, SPLIT_BY_SLOT ->
                failedFuture(createFailure(call.script().locateError(failure.describeAt("Redis at " + address)))
                        .asPermanent());
            case RETRY, REDISCOVER, RECONNECT -> {
                lastError = failure.getMessage();
                yield failedFuture(failure);
            }
        };
    }

    private StorageException createFailure(String message) {
        boolean outcomeUnknown = call.script().writes() && (maybeApplied || inFlight);
        return new StorageException(message, null).withOutcomeUnknown(outcomeUnknown);
    }
}

package dev.windlass.internal.redis;

import dev.windlass.error.StorageException;
import dev.windlass.internal.payload.ValueCipher;
import dev.windlass.internal.util.Futures;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** A client's access to one namespace in Redis. It connects when it is first used, and again whenever it has to. */
public final class ScriptExecutor implements AutoCloseable {
    /** The most jobs that one call of a script handles. */
    public static final int BATCH = 500;

    /** How many jobs of a batch one job counts for if a script handles its status. It keeps a call under 10 ms. */
    public static final int SLOW_PATH_COST = 5;

    private final RedisOptions options;
    private final ValueCipher cipher;
    private final Connector connector;
    private final SlotRouter router;
    private final NotificationSubscriber wakeups;
    private final RedisClock clock;
    private final Map<Long, CompletableFuture<LuaTable>> pendingCalls = new ConcurrentHashMap<>();
    private final AtomicLong callCount = new AtomicLong();
    private final ExecutorService callbacks = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task, "windlass-callback");
        thread.setDaemon(true);
        return thread;
    });
    private volatile Consumer<String> outboxListener = _ -> {};
    private volatile boolean closed;

    public ScriptExecutor(RedisOptions options, ValueCipher cipher) {
        this(options, cipher, AddressSelector.Resolvers.SYSTEM);
    }

    ScriptExecutor(RedisOptions options, ValueCipher cipher, AddressSelector.Resolvers resolvers) {
        this.cipher = cipher;
        this.options = options;
        clock = new RedisClock(options.clock());
        connector = new Connector(options, resolvers);
        router = new SlotRouter(connector, options.namespace(), info -> {
            if (info.number("server_time_usec") > 0) {
                clock.update(info.number("server_time_usec"), System.nanoTime());
            }
        });
        wakeups = new NotificationSubscriber(connector, router, options.namespace());
    }

    public RedisOptions options() {
        return options;
    }

    /** Encrypts and decrypts users' values. Scripts treat those as opaque. */
    public ValueCipher cipher() {
        return cipher;
    }

    /** The address in the URL, with no credentials. */
    public String address() {
        return connector.url().toString();
    }

    /** False if the URL turns off {@code WAIT}. */
    public boolean waitsForReplicas() {
        return connector.url().waitForReplicas();
    }

    /** Runs a script. The future completes on the I/O thread, so what follows it must not block. */
    public CompletableFuture<LuaTable> send(ScriptCall call) {
        CompletableFuture<LuaTable> result = new CompletableFuture<>();
        long callId = callCount.incrementAndGet();
        pendingCalls.put(callId, result);
        result.whenComplete((reply, error) -> pendingCalls.remove(callId));
        if (closed || !execute(() -> new ScriptInvocation(this, router, call, result).start())) {
            result.completeExceptionally(createClosedFailure(false));
        }
        return result;
    }

    public CompletableFuture<LuaTable> send(Script script, String scope, LuaTable request) {
        return send(ScriptCall.of(script, scope, request));
    }

    /** Runs a script and waits for its reply. */
    public LuaTable run(Script script, String scope, LuaTable request) {
        return Futures.join(send(script, scope, request));
    }

    /** Runs a script and waits until its write is as safe as an accepted job is. */
    public LuaTable runDurably(Script script, String scope, LuaTable request) {
        return Futures.join(send(ScriptCall.of(script, scope, request).on(ConnectionRole.DURABLE)));
    }

    /** The {@code INFO} of each primary. Call it after a script has been answered, so that a live node is asked. */
    public List<ServerInfo> servers() {
        return Futures.join(CompletableFuture.supplyAsync(router::primaries, io())
                .thenCompose(primaries -> primaries)
                .exceptionally(error -> {
                    throw createFailure(address(), RedisCallException.of(error));
                })
                .thenComposeAsync(
                        primaries -> Futures.all(
                                primaries.stream().map(this::readInfo).toList()),
                        io()));
    }

    private CompletableFuture<ServerInfo> readInfo(Node node) {
        return node.getConnection(ConnectionRole.WORK)
                .thenCompose(RedisConnection::info)
                .thenApply(info -> {
                    info.checkUsable();
                    return info;
                })
                .exceptionally(error -> {
                    RedisCallException failure = RedisCallException.of(error);
                    router.recordFailure(node, failure);
                    throw createFailure(node.address(), failure);
                });
    }

    private static StorageException createFailure(String address, RedisCallException failure) {
        StorageException exception = new StorageException(failure.describeAt("Redis at " + address), null);
        return failure.recoveryAction() == RedisCallException.RecoveryAction.NONE ? exception.asPermanent() : exception;
    }

    /** The listener gets, on the I/O thread, each queue whose outbox a response reports as having messages to deliver. */
    public void setOutboxListener(Consumer<String> listener) {
        outboxListener = listener;
    }

    void notifyOutboxListener(LuaTable response) {
        if (response.has("outboxes")) {
            response.texts("outboxes").forEach(outboxListener);
        }
    }

    public NotificationSubscriber wakeups() {
        return wakeups;
    }

    /** Where futures that users hold are completed, since their callbacks may block. */
    public Executor callbacks() {
        return task -> {
            try {
                callbacks.execute(task);
            } catch (RejectedExecutionException e) {
                task.run();
            }
        };
    }

    /** See {@link RedisClock}. */
    public long nowMillis() {
        return millisAt(System.nanoTime());
    }

    /** Redis's time at a reading of {@link System#nanoTime}. */
    public long millisAt(long nanoTime) {
        return clock.getMillisAt(nanoTime);
    }

    public Instant now() {
        return Instant.ofEpochMilli(nowMillis());
    }

    RedisClock clock() {
        return clock;
    }

    /** For the I/O thread. */
    Topology getTopology() {
        return router.topology();
    }

    /** The failure for an error that a script caught while it served one queue. */
    StorageException createScriptFailure(Script script, String error) {
        String message = RedisCallException.ofErrorReply(error).describeAt("Redis at " + address());
        return new StorageException(script.locateError(message), null)
                .withOutcomeUnknown(!RedisCallException.isRejection(error))
                .asPermanent();
    }

    /** Runs a task on the I/O thread. Returns false if that has ended. */
    boolean execute(Runnable task) {
        try {
            io().execute(task);
            return true;
        } catch (RejectedExecutionException e) {
            return false;
        }
    }

    ScheduledExecutorService io() {
        return connector.io();
    }

    static StorageException createClosedFailure(boolean outcomeUnknown) {
        return new StorageException("the Windlass client is closed", null).withOutcomeUnknown(outcomeUnknown);
    }

    @Override
    public void close() {
        closed = true;
        wakeups.close();
        pendingCalls.values().forEach(result -> result.completeExceptionally(createClosedFailure(true)));
        connector.close();
        callbacks.shutdown();
    }
}

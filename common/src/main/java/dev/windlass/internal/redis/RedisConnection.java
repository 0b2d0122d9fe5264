package dev.windlass.internal.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.output.ArrayOutput;
import io.lettuce.core.output.CommandOutput;
import io.lettuce.core.output.IntegerOutput;
import io.lettuce.core.output.StatusOutput;
import io.lettuce.core.output.StringListOutput;
import io.lettuce.core.output.ValueListOutput;
import io.lettuce.core.protocol.AsyncCommand;
import io.lettuce.core.protocol.Command;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One connection, which is never re-established: a command on it is sent at most once, and {@code WAIT} covers
 * all the writes before it. Used on the I/O thread only.
 */
final class RedisConnection {
    private static final ByteArrayCodec CODEC = ByteArrayCodec.INSTANCE;

    /** The latest call that carried a script's source. */
    private record ScriptLoad(long number, CompletableFuture<Void> done) {}

    /** Collects a reply's strings, with null for nil, however deeply they are nested in arrays. */
    private static final class FlatOutput extends CommandOutput<byte[], byte[], List<byte[]>> {
        FlatOutput() {
            super(CODEC, new ArrayList<>());
        }

        @Override
        public void set(@Nullable ByteBuffer bytes) {
            output.add(bytes == null ? null : CODEC.decodeValue(bytes));
        }
    }

    private final StatefulRedisConnection<byte[], byte[]> connection;
    private final String address;
    private final ScheduledExecutorService io;
    private final long stallNanos;
    private final Map<String, ScriptLoad> scriptLoads = new HashMap<>();
    private long loadCount;
    private @Nullable CompletableFuture<Long> pendingWait;
    private int pendingCommandCount;
    private long lastProgressNanos;
    private boolean stallCheckScheduled;
    private boolean closed;

    RedisConnection(
            StatefulRedisConnection<byte[], byte[]> connection,
            String address,
            ScheduledExecutorService io,
            Duration stall) {
        this.connection = connection;
        this.address = address;
        this.io = io;
        this.stallNanos = stall.toNanos();
    }

    private static CommandArgs<byte[], byte[]> arguments() {
        return new CommandArgs<>(CODEC);
    }

    String address() {
        return address;
    }

    boolean isOpen() {
        return !closed && connection.isOpen();
    }

    /**
     * Runs a script by its digest, and sends its source if Redis lacks it. Of the calls that get NOSCRIPT together, only one
     * sends the source, so that thousands of them cannot exhaust the memory for outgoing commands.
     */
    CompletableFuture<List<byte[]>> evaluate(Script.Source source, List<byte[]> keys, List<byte[]> values) {
        long sentAfterLoadCount = loadCount;
        return sendScript(CommandType.EVALSHA, source.sha().getBytes(UTF_8), keys, values)
                .exceptionallyCompose(error -> {
                    if (!RedisCallException.getErrorCode(error).equals("NOSCRIPT")) {
                        return CompletableFuture.failedFuture(error);
                    }
                    ScriptLoad load = scriptLoads.get(source.sha());
                    if (load == null || load.number() <= sentAfterLoadCount) {
                        CompletableFuture<List<byte[]>> response = evaluateSource(source, keys, values);
                        scriptLoads.put(source.sha(), new ScriptLoad(++loadCount, response.thenRun(() -> {})));
                        return response;
                    }
                    // Redis rejects a call for lack of memory before it loads the script, and would reject this call
                    // too.
                    return load.done()
                            .handle((_, loadError) -> loadError != null
                                            && RedisCallException.getErrorCode(loadError)
                                                    .equals("OOM")
                                    ? CompletableFuture.<List<byte[]>>failedFuture(loadError)
                                    : evaluate(source, keys, values))
                            .thenCompose(response -> response);
                });
    }

    CompletableFuture<List<byte[]>> evaluateSource(Script.Source source, List<byte[]> keys, List<byte[]> values) {
        return sendScript(CommandType.EVAL, source.text(), keys, values);
    }

    private CompletableFuture<List<byte[]>> sendScript(
            CommandType type, byte[] script, List<byte[]> keys, List<byte[]> values) {
        CommandArgs<byte[], byte[]> arguments = arguments().add(script).add(keys.size());
        keys.forEach(arguments::add);
        values.forEach(arguments::add);
        return send(type, new FlatOutput(), arguments);
    }

    CompletableFuture<ServerInfo> info() {
        return send(CommandType.INFO, new StatusOutput<>(CODEC), arguments())
                .thenApply(text -> ServerInfo.parse(address, text));
    }

    /** The values of a hash's fields, with null for each that it lacks. */
    CompletableFuture<List<byte[]>> readHashValues(String key, List<?> fields) {
        CommandArgs<byte[], byte[]> arguments = arguments().add(key.getBytes(UTF_8));
        fields.forEach(field -> arguments.add((byte[]) field));
        return send(CommandType.HMGET, new ValueListOutput<>(CODEC), arguments);
    }

    CompletableFuture<List<Object>> clusterSlots() {
        return send(CommandType.CLUSTER, new ArrayOutput<>(CODEC), arguments().add("SLOTS"));
    }

    CompletableFuture<List<String>> sentinel(String subcommand, String primaryName) {
        return send(
                CommandType.SENTINEL,
                new StringListOutput<>(CODEC),
                arguments().add(subcommand).add(primaryName.getBytes(UTF_8)));
    }

    /**
     * How many replicas have all the writes that have been answered. Replies come in order, so a {@code WAIT} that is
     * still unanswered was sent after those, and serves them all.
     */
    CompletableFuture<Long> waitForReplicas(int replicas) {
        if (pendingWait == null || pendingWait.isDone()) {
            long millis = Math.max(1, TimeUnit.NANOSECONDS.toMillis(stallNanos) / 2);
            pendingWait = send(
                    CommandType.WAIT,
                    new IntegerOutput<>(CODEC),
                    arguments().add(replicas).add(millis));
        }
        return pendingWait;
    }

    /** A {@code WAIT} for no replica, which returns at once unless the server blocks the command. */
    CompletableFuture<Long> probeWait() {
        return send(
                CommandType.WAIT, new IntegerOutput<>(CODEC), arguments().add(0).add(1));
    }

    void close() {
        if (!closed) {
            closed = true;
            connection.closeAsync();
        }
    }

    private <T> CompletableFuture<T> send(
            CommandType type, CommandOutput<byte[], byte[], T> output, CommandArgs<byte[], byte[]> arguments) {
        AsyncCommand<byte[], byte[], T> command = new AsyncCommand<>(new Command<>(type, output, arguments));
        if (pendingCommandCount++ == 0) {
            lastProgressNanos = System.nanoTime();
        }
        scheduleStallCheck();
        // Lettuce may fail a command from another thread, and must not be re-entered while it reads.
        CompletableFuture<T> reply = command.whenCompleteAsync(
                (value, error) -> {
                    pendingCommandCount--;
                    lastProgressNanos = System.nanoTime();
                },
                io);
        connection.dispatch(command);
        return reply;
    }

    /** A host that vanishes without a reset would leave the socket open for a quarter of an hour. */
    private void scheduleStallCheck() {
        if (!stallCheckScheduled) {
            stallCheckScheduled = true;
            io.schedule(this::closeIfStalled, stallNanos / 4, TimeUnit.NANOSECONDS);
        }
    }

    private void closeIfStalled() {
        stallCheckScheduled = false;
        if (pendingCommandCount > 0 && System.nanoTime() - lastProgressNanos > stallNanos) {
            close();
        } else if (pendingCommandCount > 0) {
            scheduleStallCheck();
        }
    }
}

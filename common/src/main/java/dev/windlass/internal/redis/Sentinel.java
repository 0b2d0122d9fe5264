package dev.windlass.internal.redis;

import dev.windlass.internal.redis.RedisCallException.RecoveryAction;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** One sentinel. Used on the I/O thread only. */
final class Sentinel {
    static final long SLOW_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    /**
     * What a sentinel says.
     *
     * @param epoch grows with each failover
     * @param replacing whether it has begun a failover, and has no new primary to name yet
     */
    record View(String primary, long epoch, boolean replacing) {}

    private final Connector connector;
    private final Node node;
    private final String name;
    private final Deque<Long> pendingQueryStartNanos = new ArrayDeque<>();
    private RedisCallException lastFailure = RedisCallException.transientError("no sentinel answered");

    Sentinel(Connector connector, String address, String name) {
        this.connector = connector;
        this.node = new Node(address, unused -> connector.openSentinel(address));
        this.name = name;
    }

    CompletableFuture<View> query() {
        pendingQueryStartNanos.add(System.nanoTime());
        // In this order, the address is never older than the epoch.
        return node.getConnection(ConnectionRole.WORK)
                .thenCompose(connection -> connection
                        .sentinel("MASTER", name)
                        .thenCombine(connection.sentinel("GET-MASTER-ADDR-BY-NAME", name), Sentinel::parseView))
                .whenCompleteAsync(
                        (view, error) -> {
                            pendingQueryStartNanos.remove();
                            if (error != null) {
                                lastFailure = describeError(RedisCallException.of(error));
                            }
                        },
                        connector.io());
    }

    boolean isSlow() {
        return !pendingQueryStartNanos.isEmpty() && System.nanoTime() - pendingQueryStartNanos.element() > SLOW_NANOS;
    }

    RedisCallException lastFailure() {
        return lastFailure;
    }

    private static View parseView(List<String> pairs, List<String> address) {
        Map<String, String> state = new HashMap<>();
        for (int i = 0; i + 1 < pairs.size(); i += 2) {
            state.put(pairs.get(i), pairs.get(i + 1));
        }
        String primary = String.join(":", address);
        boolean replacing = state.getOrDefault("flags", "").contains("failover_in_progress")
                && primary.equals(state.get("ip") + ":" + state.get("port"));
        return new View(primary, Long.parseLong(state.getOrDefault("config-epoch", "0")), replacing);
    }

    private RedisCallException describeError(RedisCallException failure) {
        String sentinel = "the sentinel at " + node.address();
        if (failure.getMessage().contains("No such master")) {
            // It may only be starting.
            return RedisCallException.transientError(sentinel + " knows no primary named \"" + name + "\"");
        }
        if (failure.recoveryAction() != RecoveryAction.NONE) {
            return RedisCallException.transientError(failure.describeAt(sentinel));
        }
        return RedisCallException.permanentError("cannot be found: " + failure.describeAt(sentinel)
                + (failure.isLoginRejected()
                        ? ", which gives a sentinel's as ?sentinelUser=NAME&sentinelPassword=SECRET"
                        : ""));
    }
}

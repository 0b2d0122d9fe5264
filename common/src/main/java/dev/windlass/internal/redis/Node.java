package dev.windlass.internal.redis;

import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** One Redis server: a connection for each role, opened when first needed. Used on the I/O thread only. */
final class Node {
    private final String address;
    private final Function<Node, CompletableFuture<RedisConnection>> opener;
    private final Map<ConnectionRole, CompletableFuture<RedisConnection>> connections =
            new EnumMap<>(ConnectionRole.class);
    private final ReplicaAckPolicy replicaAckPolicy = new ReplicaAckPolicy();
    private int disconnections;

    Node(String address, Function<Node, CompletableFuture<RedisConnection>> opener) {
        this.address = address;
        this.opener = opener;
    }

    String address() {
        return address;
    }

    CompletableFuture<RedisConnection> getConnection(ConnectionRole role) {
        CompletableFuture<RedisConnection> connection = connections.get(role);
        if (connection == null
                || connection.isCompletedExceptionally()
                || (connection.isDone() && !connection.join().isOpen())) {
            if (connection != null) {
                connection.thenAccept(RedisConnection::close);
            }
            connection = opener.apply(this);
            connections.put(role, connection);
        }
        return connection;
    }

    ReplicaAckPolicy replicaAckPolicy() {
        return replicaAckPolicy;
    }

    /** How often its connections have been closed, so that the subscriber can close its own too. */
    int disconnections() {
        return disconnections;
    }

    void disconnect() {
        disconnections++;
        connections.values().forEach(connection -> connection.thenAccept(RedisConnection::close));
        connections.clear();
    }
}

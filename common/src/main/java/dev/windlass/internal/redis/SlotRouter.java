package dev.windlass.internal.redis;

import static dev.windlass.internal.redis.AddressSelector.getHost;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.windlass.connection.RedisCredentials;
import dev.windlass.internal.redis.RedisCallException.RecoveryAction;
import io.lettuce.core.cluster.SlotHash;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds the server for a queue. A standalone server, or the primary that the sentinels name, has every queue. A cluster
 * reveals a slot's node by redirecting the first call. Used on the I/O thread only.
 */
final class SlotRouter {
    private final Connector connector;
    private final String namespace;
    private final Consumer<ServerInfo> onConnected;
    private final @Nullable PrimaryDiscovery sentinels;
    private final List<String> seeds;
    private final Map<String, Node> nodes = new HashMap<>();
    private final Map<Integer, Node> nodeBySlot = new HashMap<>();
    private final Set<String> knownAddresses = new LinkedHashSet<>();
    private Topology topology = Topology.UNKNOWN;

    SlotRouter(Connector connector, String namespace, Consumer<ServerInfo> onConnected) {
        this.connector = connector;
        this.namespace = namespace;
        this.onConnected = onConnected;
        RedisUrl url = connector.url();
        String name = url.primaryName();
        sentinels = name == null
                ? null
                : new PrimaryDiscovery(connector, name, () -> anyNode().disconnect());
        seeds = name == null ? url.addresses() : List.of(url.toString());
        knownAddresses.addAll(seeds);
    }

    @Nullable
    PrimaryDiscovery primaryDiscovery() {
        return sentinels;
    }

    /** Known once any connection is open. */
    boolean isCluster() {
        return topology == Topology.CLUSTER;
    }

    Topology topology() {
        return topology;
    }

    Node getNode(String scope) {
        Node owner = nodeBySlot.isEmpty() ? null : nodeBySlot.get(SlotHash.getSlot(scope));
        return owner != null ? owner : anyNode();
    }

    Node anyNode() {
        return node(knownAddresses.iterator().next());
    }

    /** Where a node is now. Under Sentinel, one node stands for whichever server is the primary. */
    CompletableFuture<String> locate(Node node) {
        return sentinels == null ? completedFuture(node.address()) : sentinels.primary();
    }

    /** The current primaries, according to the node that has the namespace's own keys. */
    CompletableFuture<List<Node>> primaries() {
        Node queried = getNode(RedisKeys.SHARED);
        return queried.getConnection(ConnectionRole.WORK)
                .thenCompose(
                        connection -> isCluster() ? discoverMembers(connection) : completedFuture(List.of(queried)));
    }

    void recordRedirect(String scope, Node redirectingNode, String address) {
        nodeBySlot.put(
                SlotHash.getSlot(scope),
                node(address.startsWith(":") ? getHost(redirectingNode.address()) + address : address));
    }

    /** If the error is the node's, discards the slots cached for it, and moves it to the end of the nodes to query. */
    void recordFailure(Node node, RedisCallException failure) {
        if (failure.recoveryAction() == RecoveryAction.SPLIT_BY_SLOT && !isCluster()) {
            topology = Topology.SHARDED_PROXY;
        }
        if (failure.recoveryAction() != RecoveryAction.REDISCOVER
                && failure.recoveryAction() != RecoveryAction.RECONNECT) {
            return;
        }
        nodeBySlot.values().removeIf(owner -> owner == node);
        boolean member = knownAddresses.remove(node.address());
        if (member) {
            knownAddresses.add(node.address());
        } else {
            nodes.remove(node.address(), node);
        }
        if (!member || failure.recoveryAction() == RecoveryAction.RECONNECT) {
            node.disconnect();
        }
    }

    private Node node(String address) {
        return nodes.computeIfAbsent(address, key -> new Node(key, this::open));
    }

    private CompletableFuture<RedisConnection> open(Node node) {
        return locate(node).thenCompose(address -> connector.open(address, this::initializeConnection));
    }

    private CompletableFuture<?> initializeConnection(RedisConnection connection, RedisCredentials credentials) {
        return connection
                .info()
                .thenCompose(info -> {
                    info.checkUsable();
                    if (info.inCluster() || topology != Topology.SHARDED_PROXY) {
                        topology = info.inCluster() ? Topology.CLUSTER : Topology.SINGLE_NODE;
                    }
                    if (seeds.size() > 1 && !isCluster()) {
                        throw RedisCallException.permanentError(
                                "is not in a cluster, so its URL must have one address");
                    }
                    onConnected.accept(info);
                    return credentials.user().isEmpty()
                            ? completedFuture(null)
                            : AclCheck.checkPermissions(
                                    connection, namespace, connector.url().waitForReplicas());
                })
                .thenCompose(permitted -> isCluster() ? discoverMembers(connection) : completedFuture(List.of()));
    }

    /** Learns a cluster's members, and returns its primaries. Unlike CLUSTER NODES, this names them as redirections do. */
    private CompletableFuture<List<Node>> discoverMembers(RedisConnection connection) {
        return connection.clusterSlots().thenApply(ranges -> {
            Set<String> members = new LinkedHashSet<>(seeds);
            Set<String> primaries = new TreeSet<>();
            for (Object range : ranges) {
                // The first and last slots, the primary, then its replicas.
                List<String> servers = ((List<?>) range)
                        .stream()
                                .skip(2)
                                .map(server -> formatAddress((List<?>) server, connection))
                                .toList();
                primaries.add(servers.get(0));
                members.addAll(servers);
            }
            if (!primaries.isEmpty()) {
                knownAddresses.retainAll(members);
                knownAddresses.addAll(members);
            }
            return primaries.stream().map(this::node).toList();
        });
    }

    /** A node that does not know its own name gives none, which stands for the host that was asked. */
    private static String formatAddress(List<?> server, RedisConnection queried) {
        String host = server.get(0) instanceof byte[] name ? new String(name, UTF_8) : "";
        return (host.isEmpty() ? getHost(queried.address()) : host) + ":" + server.get(1);
    }
}

package dev.windlass.localredis;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** A Redis Cluster of three primaries in child processes, on loopback. */
public final class LocalCluster implements AutoCloseable {
    private static final int PRIMARIES = 3;
    private static final int SLOTS = 16_384;

    private final List<LocalRedis> nodes = new ArrayList<>();

    private LocalCluster() {}

    /** Starts three primaries, and waits until every slot is served. */
    public static LocalCluster start() {
        return start(node -> node);
    }

    /** As {@link #start()}, with more settings for each node. */
    public static LocalCluster start(UnaryOperator<LocalRedis.Builder> settings) {
        return launch(PRIMARIES, "15000", settings);
    }

    /** Starts three primaries with a replica each, which takes over a few seconds after its primary is lost. */
    public static LocalCluster startWithReplicas() {
        return launch(2 * PRIMARIES, "2000", node -> node);
    }

    private static LocalCluster launch(int size, String nodeTimeoutMillis, UnaryOperator<LocalRedis.Builder> settings) {
        var cluster = new LocalCluster();
        try {
            for (int i = 0; i < size; i++) {
                cluster.join(settings.apply(LocalRedis.builder())
                        .option("cluster-enabled", "yes")
                        .option("cluster-node-timeout", nodeTimeoutMillis)
                        .option("cluster-allow-replica-migration", "no")
                        .start());
            }
            cluster.form();
            return cluster;
        } catch (RuntimeException e) {
            cluster.close();
            throw e;
        }
    }

    private void join(LocalRedis node) {
        int index = nodes.size();
        nodes.add(node);
        node.command("CLUSTER", "SET-CONFIG-EPOCH", Integer.toString(index + 1));
        if (index < PRIMARIES) {
            int first = index * SLOTS / PRIMARIES;
            int last = (index + 1) * SLOTS / PRIMARIES - 1;
            node.command("CLUSTER", "ADDSLOTSRANGE", Integer.toString(first), Integer.toString(last));
        }
        // Meeting everyone is quicker than waiting for gossip.
        for (var other : nodes.subList(0, index)) {
            node.command("CLUSTER", "MEET", Loopback.HOST, Integer.toString(other.announcedPort()));
        }
    }

    private void form() {
        List<String> ids = nodes.stream().map(LocalCluster::idOf).toList();
        for (var node : nodes) {
            Wait.until(
                    node + " knew every node", () -> ids.stream().allMatch(node.command("CLUSTER", "NODES")::contains));
        }
        for (int i = PRIMARIES; i < nodes.size(); i++) {
            nodes.get(i).command("CLUSTER", "REPLICATE", ids.get(i - PRIMARIES));
        }
        for (int i = PRIMARIES; i < nodes.size(); i++) {
            LocalRedis replica = nodes.get(i);
            LocalRedis primary = nodes.get(i - PRIMARIES);
            Wait.until(replica + " followed " + primary, () -> replica.follows(primary));
        }
        for (var node : nodes) {
            Wait.until(
                    node + " saw a whole cluster",
                    () -> node.command("CLUSTER", "INFO").contains("cluster_state:ok")
                            && node.command("CLUSTER", "NODES")
                                            .lines()
                                            .filter(line -> line.contains("master"))
                                            .count()
                                    == PRIMARIES);
        }
    }

    /** The address of the first node, from which a client finds the others. */
    public String url() {
        return nodes.get(0).url();
    }

    /** The three nodes that began as primaries, then their replicas in the same order. */
    public List<LocalRedis> nodes() {
        return List.copyOf(nodes);
    }

    /** The hash slot of a key. */
    public int slotOf(String key) {
        return Integer.parseInt(responsiveNodes().get(0).command("CLUSTER", "KEYSLOT", key));
    }

    /** The running primary that serves a slot. If it has just been lost, waits for its replica to take over. */
    public LocalRedis ownerOf(int slot) {
        if (slot < 0 || slot >= SLOTS) {
            throw new IllegalArgumentException("slot: expected 0 to " + (SLOTS - 1) + ", got " + slot);
        }
        var owners = new ArrayList<LocalRedis>();
        Wait.until("exactly one node served slot " + slot, () -> {
            owners.clear();
            responsiveNodes().stream().filter(node -> serves(node, slot)).forEach(owners::add);
            return owners.size() == 1;
        });
        return owners.get(0);
    }

    /** Migrates a slot and its keys to another primary, as resharding does. */
    public void moveSlot(int slot, LocalRedis to) {
        moveSlot(slot, to, () -> {});
    }

    /** Migrates a slot, running {@code midway} when one key has moved and the others have not. */
    public void moveSlot(int slot, LocalRedis to, Runnable midway) {
        LocalRedis from = ownerOf(slot);
        if (from.equals(to)) {
            return;
        }
        String number = Integer.toString(slot);
        to.command("CLUSTER", "SETSLOT", number, "IMPORTING", idOf(from));
        from.command("CLUSTER", "SETSLOT", number, "MIGRATING", idOf(to));
        moveKeys(from, to, number, 1);
        midway.run();
        Wait.until("slot " + slot + " was empty", () -> moveKeys(from, to, number, 1_000) == 0);
        // The new owner hears first, or the two would send clients back and forth.
        to.command("CLUSTER", "SETSLOT", number, "NODE", idOf(to));
        for (var node : responsiveNodes()) {
            if (!node.equals(to) && ownLine(node).contains("master")) {
                node.command("CLUSTER", "SETSLOT", number, "NODE", idOf(to));
            }
        }
    }

    private static int moveKeys(LocalRedis from, LocalRedis to, String slot, int limit) {
        List<String> keys = from.call(List.of("CLUSTER", "GETKEYSINSLOT", slot, Integer.toString(limit)));
        if (!keys.isEmpty()) {
            var migrate = new ArrayList<>(
                    List.of("MIGRATE", Loopback.HOST, Integer.toString(to.announcedPort()), "", "0", "20000", "KEYS"));
            migrate.addAll(keys);
            from.call(migrate);
        }
        return keys.size();
    }

    private List<LocalRedis> responsiveNodes() {
        return nodes.stream().filter(LocalRedis::responsive).toList();
    }

    /** A line of CLUSTER NODES has eight fields, then slots and ranges of slots, then migrations in brackets. */
    private static boolean serves(LocalRedis node, int slot) {
        return List.of(ownLine(node).split(" ", -1)).stream()
                .skip(8)
                .filter(range -> !range.startsWith("["))
                .map(range -> range.split("-", -1))
                .anyMatch(ends -> Integer.parseInt(ends[0]) <= slot && slot <= Integer.parseInt(ends[ends.length - 1]));
    }

    private static String ownLine(LocalRedis node) {
        return node.command("CLUSTER", "NODES")
                .lines()
                .filter(line -> line.contains("myself"))
                .findFirst()
                .orElseThrow();
    }

    private static String idOf(LocalRedis node) {
        return node.command("CLUSTER", "MYID");
    }

    @Override
    public void close() {
        nodes.forEach(LocalRedis::close);
    }
}

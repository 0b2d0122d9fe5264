package dev.windlass.localredis;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** A primary, its replicas and three sentinels in child processes, on loopback. A lost primary is replaced in seconds. */
public final class LocalSentinel implements AutoCloseable {
    private static final String NAME = "windlass";

    private final List<LocalRedis> nodes = new ArrayList<>();
    private final List<LocalRedis> sentinels = new ArrayList<>();

    private LocalSentinel() {}

    /** Starts a primary with one replica. */
    public static LocalSentinel start() {
        return start(1);
    }

    /** Starts a primary with this many replicas, and waits until the sentinels know them and each other. */
    public static LocalSentinel start(int replicas) {
        return start(replicas, node -> node, sentinel -> sentinel);
    }

    /** As {@link #start(int)}, with more settings for each server that holds data, and for each sentinel. */
    public static LocalSentinel start(
            int replicas, UnaryOperator<LocalRedis.Builder> node, UnaryOperator<LocalRedis.Builder> sentinel) {
        if (replicas < 1) {
            throw new IllegalArgumentException("replicas: expected at least 1, got " + replicas);
        }
        var group = new LocalSentinel();
        try {
            group.startNodes(replicas, node);
            group.startSentinels(replicas, sentinel);
            return group;
        } catch (RuntimeException e) {
            group.close();
            throw e;
        }
    }

    private void startNodes(int replicas, UnaryOperator<LocalRedis.Builder> settings) {
        LocalRedis primary = settings.apply(LocalRedis.builder()).start();
        nodes.add(primary);
        for (int i = 0; i < replicas; i++) {
            nodes.add(settings.apply(LocalRedis.builder())
                    .option("replicaof", Loopback.HOST, Integer.toString(primary.announcedPort()))
                    .start());
        }
        awaitReplicasOf(primary);
    }

    private void startSentinels(int replicas, UnaryOperator<LocalRedis.Builder> settings) {
        LocalRedis primary = nodes.get(0);
        String config = String.join(
                "\n",
                "sentinel monitor " + NAME + " " + Loopback.HOST + " " + primary.announcedPort() + " 2",
                primary.password() == null ? "" : "sentinel auth-pass " + NAME + " " + primary.password(),
                "sentinel down-after-milliseconds " + NAME + " 1500",
                "sentinel failover-timeout " + NAME + " 4000\n");
        for (int i = 0; i < 3; i++) {
            LocalRedis sentinel =
                    settings.apply(LocalRedis.builder()).sentinel(config).start();
            sentinels.add(sentinel);
            sentinel.command("SENTINEL", "DEBUG", "INFO-PERIOD", "500", "PUBLISH-PERIOD", "250", "TILT-PERIOD", "1000");
        }
        for (var sentinel : sentinels) {
            Wait.until(
                    sentinel + " knew its peers",
                    () -> sentinel.command("INFO", "sentinel").contains("slaves=" + replicas + ",sentinels=3"));
        }
    }

    /** The address, as {@code redis-sentinel://host:port,host:port,host:port#name}. */
    public String url() {
        return sentinels.stream()
                .map(sentinel -> Loopback.HOST + ":" + sentinel.announcedPort())
                .collect(joining(",", "redis-sentinel://", "#" + NAME));
    }

    /** The servers that hold data, beginning with the first primary. */
    public List<LocalRedis> nodes() {
        return List.copyOf(nodes);
    }

    /** The three sentinels. */
    public List<LocalRedis> sentinels() {
        return List.copyOf(sentinels);
    }

    /** The running primary that the sentinels agree on. If it has just been lost, waits for its successor. */
    public LocalRedis primary() {
        Wait.until("the sentinels agreed on a running primary", () -> {
            List<LocalRedis> named = responsiveSentinels().stream()
                    .map(this::primaryNamedBy)
                    .distinct()
                    .toList();
            return named.size() == 1 && named.get(0).responsive();
        });
        return primaryNamedBy(responsiveSentinels().get(0));
    }

    /** Promotes a replica, waits until every other running server follows it, and returns it. */
    public LocalRedis failover() {
        LocalRedis sentinel = responsiveSentinels().get(0);
        LocalRedis old = primaryNamedBy(sentinel);
        Wait.until("a replica was promoted", () -> {
            if (!primaryNamedBy(sentinel).equals(old)) {
                return true;
            }
            askForFailover(sentinel);
            return false;
        });
        LocalRedis promoted = primary();
        awaitReplicasOf(promoted);
        return promoted;
    }

    private static void askForFailover(LocalRedis sentinel) {
        try {
            sentinel.command("SENTINEL", "FAILOVER", NAME);
        } catch (ErrorReplyException e) {
            String reply = String.valueOf(e.getMessage());
            if (!reply.startsWith("INPROG") && !reply.startsWith("NOGOODSLAVE")) {
                throw e;
            }
        }
    }

    private void awaitReplicasOf(LocalRedis primary) {
        for (var node : nodes) {
            if (!node.equals(primary) && node.responsive()) {
                Wait.until(node + " followed " + primary, () -> node.follows(primary));
            }
        }
    }

    private LocalRedis primaryNamedBy(LocalRedis sentinel) {
        int port = Integer.parseInt(sentinel.call(List.of("SENTINEL", "GET-MASTER-ADDR-BY-NAME", NAME))
                .get(1));
        return nodes.stream()
                .filter(node -> node.announcedPort() == port)
                .findFirst()
                .orElseThrow();
    }

    private List<LocalRedis> responsiveSentinels() {
        return sentinels.stream().filter(LocalRedis::responsive).toList();
    }

    @Override
    public void close() {
        sentinels.forEach(LocalRedis::close);
        nodes.forEach(LocalRedis::close);
    }
}

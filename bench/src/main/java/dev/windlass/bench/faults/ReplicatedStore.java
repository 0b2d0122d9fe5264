package dev.windlass.bench.faults;

import dev.windlass.bench.faults.check.Fault;
import dev.windlass.localredis.LocalRedis;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Servers that keep nothing on disk, so that only a replica can save a job. */
abstract class ReplicatedStore implements Store {
    private @Nullable LocalRedis killed;

    abstract List<LocalRedis> nodes();

    abstract int primaries();

    /** {@code primary} finds the primary to strike, and when that is lost waits for its successor. */
    final void failOver(Fault fault, Supplier<LocalRedis> primary) throws InterruptedException {
        LocalRedis old = primary.get();
        switch (fault) {
            case KILL_PRIMARY -> kill(old);
            case KILL_PRIMARY_AHEAD -> killAheadOfReplicas(old);
            case FREEZE_PRIMARY -> old.freeze();
            default -> throw new IllegalArgumentException("these servers cannot have a " + fault);
        }
        Await.until("a replica had taken over", () -> !primary.get().equals(old));
        old.thaw();
    }

    private void kill(LocalRedis primary) {
        primary.kill();
        killed = primary;
    }

    /**
     * On loopback a replica has each write as soon as the client has its reply. A paused one stays connected and applies
     * nothing, as behind a failing network, and drops what it has not applied when its link closes.
     */
    private void killAheadOfReplicas(LocalRedis primary) throws InterruptedException {
        List<LocalRedis> replicas = nodes().stream()
                .filter(node -> replication(node).contains("master_port:" + primary.port() + "\r"))
                .toList();
        replicas.forEach(replica -> replica.command("CLIENT", "PAUSE", "30000", "WRITE"));
        Thread.sleep(1000);
        kill(primary);
        for (LocalRedis replica : replicas) {
            replica.command("CLIENT", "KILL", "TYPE", "master");
            replica.command("CLIENT", "UNPAUSE");
        }
    }

    @Override
    public final void mend() throws InterruptedException {
        if (killed != null) {
            killed.restart();
            killed = null;
        }
        Await.until("every primary had its replica", () -> {
            long following = nodes().stream()
                    .filter(node -> replication(node).contains("master_link_status:up"))
                    .count();
            return following == nodes().size() - primaries();
        });
    }

    private static String replication(LocalRedis node) {
        return node.command("INFO", "replication");
    }
}

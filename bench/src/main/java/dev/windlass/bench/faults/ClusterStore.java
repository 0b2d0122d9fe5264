package dev.windlass.bench.faults;

import dev.windlass.bench.Lab;
import dev.windlass.bench.faults.check.Fault;
import dev.windlass.bench.faults.handlers.Kind;
import dev.windlass.localredis.LocalCluster;
import dev.windlass.localredis.LocalRedis;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Three primaries with a replica each. A fault strikes the slot of one of the queues. */
final class ClusterStore extends ReplicatedStore {
    private final LocalCluster cluster = LocalCluster.startWithReplicas();

    @Override
    public String url() {
        return cluster.url();
    }

    @Override
    List<LocalRedis> nodes() {
        return cluster.nodes();
    }

    @Override
    int primaries() {
        return 3;
    }

    @Override
    public void strike(Fault fault, Random random) throws InterruptedException {
        List<Kind> kinds = List.of(Kind.values());
        int slot = cluster.slotOf(kinds.get(random.nextInt(kinds.size())).queue());
        if (fault == Fault.RESHARD) {
            LocalRedis owner = cluster.ownerOf(slot);
            // These slots hold no queue, so they stay with their three shards.
            List<LocalRedis> others = Stream.of(0, 8000, 16_000)
                    .map(cluster::ownerOf)
                    .filter(primary -> !primary.equals(owner))
                    .toList();
            cluster.moveSlot(slot, others.get(random.nextInt(2)), () -> Lab.pause(Duration.ofSeconds(1)));
        } else {
            failOver(fault, () -> cluster.ownerOf(slot));
        }
    }

    @Override
    public void close() {
        cluster.close();
    }
}

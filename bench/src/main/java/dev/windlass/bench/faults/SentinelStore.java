package dev.windlass.bench.faults;

import dev.windlass.bench.faults.check.Fault;
import dev.windlass.localredis.LocalRedis;
import dev.windlass.localredis.LocalSentinel;
import java.util.List;
import java.util.Random;

/** A primary, a replica and three sentinels. */
final class SentinelStore extends ReplicatedStore {
    private final LocalSentinel group = LocalSentinel.start();

    @Override
    public String url() {
        return group.url();
    }

    @Override
    List<LocalRedis> nodes() {
        return group.nodes();
    }

    @Override
    int primaries() {
        return 1;
    }

    @Override
    public void strike(Fault fault, Random random) throws InterruptedException {
        if (fault == Fault.DEMOTE_PRIMARY) {
            group.failover();
        } else {
            failOver(fault, group::primary);
        }
    }

    @Override
    public void close() {
        group.close();
    }
}

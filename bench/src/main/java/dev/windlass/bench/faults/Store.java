package dev.windlass.bench.faults;

import dev.windlass.bench.faults.check.Fault;
import dev.windlass.localredis.FaultyProxy;
import java.util.Optional;
import java.util.Random;

/** The Redis servers of a stage, and the ways to break them. */
interface Store extends AutoCloseable {
    String url();

    /** A way in for one process, on which the network can be broken. */
    default Optional<FaultyProxy> newProxy() {
        return Optional.empty();
    }

    /** Returns once Redis can serve again. */
    void strike(Fault fault, Random random) throws InterruptedException;

    /** Returns once Redis could survive another fault. */
    default void mend() throws InterruptedException {}

    @Override
    void close();
}

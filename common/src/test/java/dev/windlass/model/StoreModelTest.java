package dev.windlass.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.Windlass;
import dev.windlass.job.JobState;
import dev.windlass.localredis.FaultyProxy;
import dev.windlass.localredis.TestRedis;
import dev.windlass.testing.Namespace;
import java.net.URI;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Drives random sequences of every operation. {@code -Dseeds=500} hunts for longer, from {@code -DfirstSeed}. */
class StoreModelTest {
    @RegisterExtension
    final Namespace namespace = new Namespace();

    @Test
    @Timeout(900)
    void theStoreAgreesWithAModelAfterEveryStep() {
        URI server = URI.create(TestRedis.url());
        FaultyProxy proxy = namespace.closeLater(new FaultyProxy(server.getHost(), server.getPort()));
        Windlass windlass = namespace.connect(proxy.url(), options -> options.clock(namespace.clock()));
        int first = Integer.getInteger("firstSeed", 0);
        Set<List<JobState>> moves = new HashSet<>();

        for (int seed = first; seed < first + Integer.getInteger("seeds", 16); seed++) {
            World world = new World(windlass, namespace.clock(), proxy, seed);
            world.run(250);
            moves.addAll(world.moves);
        }

        // WorkflowModelTest covers suspension.
        assertThat(moves.stream().map(move -> move.get(1)))
                .containsAll(EnumSet.complementOf(EnumSet.of(JobState.SUSPENDED)));
    }
}

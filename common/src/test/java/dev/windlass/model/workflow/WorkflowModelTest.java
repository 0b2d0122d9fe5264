package dev.windlass.model.workflow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.Windlass;
import dev.windlass.localredis.FaultyProxy;
import dev.windlass.localredis.TestRedis;
import dev.windlass.testing.Namespace;
import java.net.URI;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Drives random sequences of every workflow operation. {@code -Dseeds=500} hunts for longer, from {@code -DfirstSeed}. */
class WorkflowModelTest {
    @RegisterExtension
    final Namespace namespace = new Namespace();

    @Test
    @Timeout(900)
    void workflowsKeepTheirRulesUnderLateRepeatedAndLostDeliveries() {
        URI server = URI.create(TestRedis.url());
        FaultyProxy proxy = namespace.closeLater(new FaultyProxy(server.getHost(), server.getPort()));
        Windlass windlass = namespace.connect(proxy.url(), options -> options.clock(namespace.clock()));
        int firstSeed = Integer.getInteger("firstSeed", 0);
        Set<String> covered = new HashSet<>();

        for (int seed = firstSeed; seed < firstSeed + Integer.getInteger("seeds", 5); seed++) {
            new Simulation(windlass, namespace.clock(), proxy, seed, covered).run(300);
        }

        assertThat(covered)
                .contains(
                        "resumed by children",
                        "resumed by signal",
                        "resumed by deadline",
                        "compensation ran",
                        "replayed",
                        "signalled while running",
                        "compensation waited for children",
                        "restarted",
                        "repeated delivery");
    }
}

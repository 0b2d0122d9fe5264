package dev.windlass.topology;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.windlass.Windlass;
import dev.windlass.error.StorageException;
import dev.windlass.fixtures.Certificates;
import dev.windlass.health.Health;
import dev.windlass.job.NewJob;
import dev.windlass.localredis.LocalCluster;
import dev.windlass.localredis.LocalRedis;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClusterTest extends Rig {
    private static LocalRedis otherThan(LocalCluster cluster, LocalRedis node) {
        return cluster.nodes().get((cluster.nodes().indexOf(node) + 1) % 3);
    }

    @Test
    void workGoesOnWhenOnePrimaryIsKilledAndAnotherVanishes() throws Exception {
        LocalCluster cluster = own(LocalCluster.startWithReplicas());
        Traffic traffic = Traffic.start(namespace, cluster.url());
        Windlass bystander = connect(cluster.url());
        assertThat(bystander.health()).isEqualTo(Health.GOOD);
        // The first node is the one in the URL, and has the namespace's own keys. The bystander uses no other.
        LocalRedis seed = cluster.nodes().get(0);
        int ticks = cluster.slotOf("ticks");
        LocalRedis holder = cluster.ownerOf(ticks);
        assertThat(cluster.ownerOf(cluster.slotOf("kept"))).isSameAs(seed).isNotSameAs(holder);

        holder.kill();
        cluster.ownerOf(ticks);
        patiently().until(bystander::health, Health.GOOD::equals);
        seed.freeze();
        cluster.ownerOf(0);

        traffic.verify();
        String seeds = Stream.of(holder, cluster.ownerOf(0))
                .map(node -> "127.0.0.1:" + node.port())
                .collect(joining(",", "redis://", ""));
        assertThat(connect(seeds).queues().names()).contains("kept");
    }

    @Test
    void queuesSpreadOverTheNodesAndWorkGoesOnWhileTheirSlotsMove() throws Exception {
        LocalCluster cluster = own(LocalCluster.start());
        Traffic traffic = Traffic.start(namespace, cluster.url());
        assertThat(Traffic.QUEUES.stream().map(queue -> cluster.ownerOf(cluster.slotOf(queue))))
                .containsAll(cluster.nodes());

        for (String scope : List.of("a", "kept", "ticks", "@", "a")) {
            int slot = cluster.slotOf(scope);
            LocalRedis from = cluster.ownerOf(slot);
            from.command("CONFIG", "RESETSTAT");
            cluster.moveSlot(
                    slot,
                    otherThan(cluster, from),
                    () -> patiently()
                            .until(() -> from.command("INFO", "errorstats").matches("(?s).*_(TRYAGAIN|ASK):.*")));
        }

        traffic.verify();
    }

    @Test
    void aSlotThatIsLeftHalfMovedRefusesJobsAndSaysWhy() {
        LocalCluster cluster = own(LocalCluster.start());
        Windlass windlass = connect(cluster.url());
        windlass.enqueue(JOB);

        int slot = cluster.slotOf("work");
        cluster.moveSlot(slot, otherThan(cluster, cluster.ownerOf(slot)), () -> {
            StorageException failure = refusal(cluster.url(), "being moved");
            assertThat(failure.permanent() || failure.outcomeUnknown()).isFalse();
        });

        windlass.enqueue(JOB);
        assertThat(windlass.queues().get("work").counts().waiting()).isEqualTo(2);
    }

    @Test
    void noScriptStartsInASlotThatIsMovingEvenIfAllItsKeysAreStillThere() {
        LocalCluster cluster = own(LocalCluster.start());
        connect(cluster.url()).enqueue(JOB);
        int slot = cluster.slotOf("@");
        LocalRedis from = cluster.ownerOf(slot);
        String target = otherThan(cluster, from).command("CLUSTER", "MYID");

        from.command("CLUSTER", "SETSLOT", String.valueOf(slot), "MIGRATING", target);

        refusal(cluster.url(), o -> o, client -> client.queues().names(), "being moved");
    }

    @Test
    void everyFeatureWorksOverTlsOnNodesThatAreKnownByNameUnderTheManualsAcl(@TempDir Path folder) throws Exception {
        Certificates tls = new Certificates(folder, "DNS:localhost");
        LocalCluster cluster = own(LocalCluster.start(node -> tls.serve(node)
                .password("admin-secret")
                .option("cluster-announce-hostname", "localhost")
                .option("cluster-preferred-endpoint-type", "hostname")));
        for (LocalRedis node : cluster.nodes()) {
            node.command(Manual.aclOfServers(namespace.name(), "data-secret"));
            patiently().until(() -> !node.command("CLUSTER", "SLOTS").contains("?"));
        }
        int port = cluster.nodes().get(0).announcedPort();

        Tour.take(namespace, connect("rediss://windlass:data-secret@localhost:" + port + "?ca=" + tls.authority), 3);
    }

    @Test
    void verifiesTheUrlsHostOnNodesThatRedirectToIpAddresses(@TempDir Path directory) throws Exception {
        Certificates tls = new Certificates(directory, "DNS:localhost");
        LocalCluster cluster = own(LocalCluster.start(tls::serve));
        LocalRedis seed = cluster.nodes().get(0);
        assertThat(seed.command("CLUSTER", "SLOTS")).contains("127.0.0.1");
        Windlass windlass = connect("rediss://localhost:" + seed.announcedPort() + "?ca=" + tls.authority);

        List.of("a", "b", "c").forEach(queue -> windlass.enqueue(NewJob.of(queue, 1)));

        assertThat(cluster.nodes()).allMatch(node -> !node.command("DBSIZE").equals("0"));
        assertThat(windlass.health()).isEqualTo(Health.GOOD);

        LocalRedis other = cluster.ownerOf(cluster.slotOf("a"));
        String url = "rediss://localhost:" + seed.announcedPort() + "?ca=" + tls.authority;
        tls.reissue("IP:127.0.0.1", other);
        assertThat(connect(url).queues().get("a").counts().waiting()).isEqualTo(1);
        tls.reissue("DNS:other.test", other);
        refusal(url, options -> options, client -> client.queues().get("a"), "not trusted");
    }
}

package dev.windlass.localredis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class TopologyTest {
    @Test
    void aSlotMovesWithItsKeysToAnotherPrimaryAndItsReplica() {
        try (var cluster = LocalCluster.startWithReplicas()) {
            int slot = cluster.slotOf("{a}");
            LocalRedis from = cluster.ownerOf(slot);
            LocalRedis to = cluster.ownerOf(0);
            from.command("MSET", "{a}1", "one", "{a}2", "two");

            cluster.moveSlot(
                    slot,
                    to,
                    () -> assertThatThrownBy(() -> from.command("MGET", "{a}1", "{a}2"))
                            .hasMessageMatching("(TRYAGAIN|ASK) .*"));

            assertThat(cluster.ownerOf(slot)).isSameAs(to).isNotSameAs(from);
            assertThat(to.command("MGET", "{a}1", "{a}2")).isEqualTo("one\ntwo");
            assertThatThrownBy(() -> from.command("GET", "{a}1")).hasMessageStartingWith("MOVED");
            Wait.until(
                    "the replica had both keys",
                    () -> cluster.nodes().get(3).command("DBSIZE").equals("2"));
        }
    }

    @Test
    void aFailoverPromotesTheReplicaAndDemotesThePrimary() {
        try (var group = LocalSentinel.start()) {
            LocalRedis old = group.primary();
            old.command("SET", "key", "kept");
            Wait.until(
                    "the replica had the key",
                    () -> group.nodes().get(1).command("DBSIZE").equals("1"));

            LocalRedis promoted = group.failover();

            assertThat(group.primary()).isSameAs(promoted).isNotSameAs(old);
            assertThat(promoted.command("GETDEL", "key")).isEqualTo("kept");
            assertThatThrownBy(() -> old.command("SET", "key", "late")).hasMessageStartingWith("READONLY");
            assertThat(group.url()).matches("redis-sentinel://(127.0.0.1:\\d+,?){3}#windlass");
        }
    }
}

package dev.windlass.topology;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windlass.Windlass;
import dev.windlass.fixtures.Certificates;
import dev.windlass.localredis.LocalRedis;
import dev.windlass.localredis.LocalSentinel;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SentinelTest extends Rig {
    @Test
    void workGoesOnWhenThePrimaryAndASentinelAreKilled() throws Exception {
        LocalSentinel group = own(LocalSentinel.start());
        Traffic traffic = Traffic.start(namespace, group.url());

        group.sentinels().get(0).kill();
        group.primary().kill();
        group.primary();

        traffic.verify();
    }

    @Test
    void workGoesOnWhenThePrimaryAndASentinelVanishWithoutAReset() throws Exception {
        LocalSentinel group = own(LocalSentinel.start());
        Traffic traffic = Traffic.start(namespace, group.url());

        group.sentinels().get(0).freeze();
        group.primary().freeze();
        group.primary();

        traffic.verify();
    }

    @Test
    void aDeposedPrimaryThatStillTakesWritesIsLeftAndGetsNoJobFromANewClient() throws Exception {
        LocalSentinel group = own(LocalSentinel.start());
        LocalRedis old = group.nodes().get(0);
        Traffic traffic = Traffic.start(namespace, group.url());
        Windlass newcomer = connect(group.url());
        // No sentinel can demote it, so it stays a primary, with its sockets open.
        old.command("ACL", "SETUSER", "default", "-replicaof", "-slaveof");

        LocalRedis sentinel = group.sentinels().get(2);
        patiently().ignoreExceptions().until(() -> sentinel.command("SENTINEL", "FAILOVER", "windlass"), "OK"::equals);
        patiently().until(() -> old.command("INFO", "replication").contains("connected_slaves:0"));
        String id = newcomer.enqueue(JOB).id();
        patiently().until(() -> !group.primary().equals(old));

        traffic.verify();
        assertThat(old.command("ROLE")).startsWith("master");
        assertThat(connect(group.primary().url()).jobs().get(id).id()).isEqualTo(id);
    }

    @Test
    void withNoSentinelLeftOnlyAReplicaCanVouchForThePrimary() {
        LocalSentinel group = own(LocalSentinel.start());
        Windlass client = namespace.connect(group.url(), o -> o.timeout(ofSeconds(3)));
        patiently().ignoreExceptions().until(() -> client.enqueue(JOB) != null);

        group.sentinels().forEach(LocalRedis::kill);
        group.nodes().get(0).command("CLIENT", "KILL", "TYPE", "normal");
        patiently().ignoreExceptions().until(() -> client.enqueue(JOB) != null);
        group.nodes().get(1).kill();

        patiently()
                .untilAsserted(() -> assertThatThrownBy(() -> client.enqueue(JOB))
                        .hasMessageContaining("most sentinels do not vouch for it"));
        refusal(group.url(), "the sentinel at 127.0.0.1:");
    }

    @Test
    void aFailoverIsFollowedOverTlsWithTheManualsAclsAndWrongUrlsAreExplained(@TempDir Path folder) throws Exception {
        Certificates tls = new Certificates(folder, "IP:127.0.0.1");
        LocalSentinel group = own(LocalSentinel.start(
                1,
                node -> tls.serve(node).password("admin-secret"),
                sentinel -> tls.serve(sentinel).password("watch-secret")));
        group.nodes().forEach(node -> node.command(Manual.aclOfServers(namespace.name(), "data-secret")));
        group.sentinels().forEach(sentinel -> sentinel.command(Manual.aclOfSentinels("own-secret")));
        String plain = group.url().replace("redis-sentinel://", "rediss-sentinel://windlass:data-secret@");
        String trusting = plain.replace("#", "?ca=" + tls.authority + "#");
        String url = trusting.replace("#", "&sentinelUser=windlass&sentinelPassword=own-secret#");

        assertThat(refusal(plain, "not trusted").permanent()).isTrue();
        assertThat(refusal(trusting, "sentinelPassword=").permanent()).isTrue();
        refusal(url.replace("own-", "wrong-"), "sentinelPassword=");
        refusal(url.replace("data-", "wrong-"), "refused the user name or password");
        refusal(url + "-other", "knows no primary named \"windlass-other\"");
        refusal(group.sentinels().get(0).url().replace("//", "//:watch-secret@"), "is a sentinel");
        connect(trusting.replace("#", "&sentinelPassword=watch-secret#")).enqueue(JOB);

        Traffic traffic = Traffic.start(namespace, url);
        group.primary().kill();
        group.primary();

        traffic.verify();
    }
}

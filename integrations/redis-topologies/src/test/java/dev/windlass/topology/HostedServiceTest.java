package dev.windlass.topology;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windlass.Windlass;
import dev.windlass.check.Finding;
import dev.windlass.error.ConflictException;
import dev.windlass.error.InvalidInputException;
import dev.windlass.error.StorageException;
import dev.windlass.localredis.FaultyProxy;
import dev.windlass.localredis.LocalRedis;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** Each test puts a proxy with one trait of a hosted service in front of a real server. */
class HostedServiceTest extends Rig {
    private static final LocalRedis REDIS = LocalRedis.builder().start();

    private final FaultyProxy proxy = own(new FaultyProxy(REDIS));

    @AfterAll
    static void stopRedis() {
        REDIS.close();
    }

    private void listPlaceholderReplica() {
        proxy.rewriteInfo(info -> info.replace(
                "connected_slaves:0", "connected_slaves:1\r\nslave0:ip=0.0.0.0,port=0,state=online,offset=0,lag=0"));
    }

    private void blockWait() {
        listPlaceholderReplica();
        proxy.rejectRequests(Pattern.compile("^\\*3\r\n\\$4\r\nWAIT\r\n"), "ERR unknown command 'WAIT'");
    }

    private String createAclUser() {
        String[] command = Manual.aclOfServers(namespace.name(), "data-secret");
        command[2] = namespace.name();
        REDIS.command(command);
        return proxy.url().replace("//", "//" + namespace.name() + ":data-secret@");
    }

    @Test
    void rejectsAnEnqueueBeforeWritingWhenWaitIsBlocked() {
        blockWait();

        StorageException failure = refusal(proxy.url(), "does not allow WAIT");

        assertThat(failure).hasMessageContaining("waitForReplicas=false");
        assertThat(failure.outcomeUnknown()).isFalse();
        assertThat(REDIS.command("KEYS", namespace.name() + ":*")).isEmpty();
    }

    @Test
    void failsStartUpAndDoctorWhenWaitIsBlocked() {
        blockWait();
        Windlass windlass = connect(proxy.url());

        assertThatThrownBy(windlass::checkRedis)
                .isInstanceOf(ConflictException.class)
                .hasMessageContaining("waitForReplicas=false");
        assertThat(windlass.checks().findings())
                .filteredOn(Finding::needsAction)
                .singleElement()
                .satisfies(finding -> assertThat(finding.problem()).contains("does not allow WAIT"));
    }

    @Test
    void reportsAPlaceholderReplicaAtStartUpAndInDoctor() {
        listPlaceholderReplica();
        Windlass windlass = namespace.connect(proxy.url(), options -> options.timeout(ofSeconds(1)));

        patiently()
                .untilAsserted(() -> assertThat(windlass.checks().findings())
                        .filteredOn(Finding::needsAction)
                        .singleElement()
                        .satisfies(finding -> assertThat(finding.problem()).contains("placeholder replica")));
        assertThat(windlass.checkRedis()).isFalse();
    }

    @Test
    void acceptsJobsWithoutWaitWhenTheUrlSaysSo() {
        blockWait();
        String url = createAclUser() + "?waitForReplicas=false";
        REDIS.command("ACL", "SETUSER", namespace.name(), "-wait");
        Windlass windlass = connect(url);

        assertThat(windlass.checkRedis()).isTrue();
        assertThat(windlass.checks().findings())
                .singleElement()
                .satisfies(finding -> assertThat(finding.problem()).contains("a failover can lose accepted jobs"));
        assertThat(REDIS.command("KEYS", namespace.name() + ":*")).isEmpty();
        windlass.enqueue(JOB);
        assertThat(windlass.queues().get("work").counts().waiting()).isEqualTo(1);
    }

    @Test
    void rejectsMinReplicasWithoutWait() {
        assertThatThrownBy(() -> namespace.connect(proxy.url() + "?waitForReplicas=false", o -> o.minReplicas(1)))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("conflicts with min-replicas 1");
    }

    @Test
    void declaresAKeyInEveryScript() {
        proxy.rejectRequests(
                Pattern.compile("(?s)^\\*\\d+\r\n\\$\\d\r\nEVAL(SHA)?\r\n\\$\\d+\r\n[^\r]*\r\n\\$1\r\n0\r\n"),
                "ERR Lua scripts without any input keys are not supported.");
        String url = createAclUser();

        Tour.take(namespace, connect(url), 1);

        REDIS.command("ACL", "SETUSER", namespace.name(), "-hset");
        refusal(url, "lacks +hset");
    }

    @Test
    void namesDragonflyAsUnsupported() {
        proxy.rewriteInfo(info -> info + "dragonfly_version:df-v1.40.1\r\n");

        assertThat(refusal(proxy.url(), "is Dragonfly").permanent()).isTrue();
    }
}

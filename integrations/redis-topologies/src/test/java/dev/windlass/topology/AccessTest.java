package dev.windlass.topology;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windlass.error.ConflictException;
import dev.windlass.error.InvalidInputException;
import dev.windlass.fixtures.Certificates;
import dev.windlass.health.Health;
import dev.windlass.localredis.LocalRedis;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AccessTest extends Rig {
    private static final Path SCRIPTS = Path.of("../../common/src/main/resources/dev/windlass/lua");

    private LocalRedis withTheManualsAcl() {
        LocalRedis redis = own(LocalRedis.builder().password("admin-secret").start());
        redis.command(Manual.aclOfServers(namespace.name(), "data-secret"));
        return redis;
    }

    private static String asUser(LocalRedis redis) {
        return redis.url().replace("//", "//windlass:data-secret@");
    }

    @Test
    void everyFeatureWorksUnderTheManualsAcl() {
        LocalRedis redis = withTheManualsAcl();

        Tour.take(namespace, connect(asUser(redis)), 1);

        assertThat(redis.command("ACL", "LOG")).isEmpty();
    }

    @Test
    void theManualsAclAndTheCheckAtConnectingNameEveryCommandOfTheScripts() throws IOException {
        Path check = SCRIPTS.resolve("namespace/check_acl.lua");
        Set<String> used = new HashSet<>();
        try (Stream<Path> files = Files.walk(SCRIPTS)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                used.addAll(file.equals(check) ? Set.of() : matches("'([A-Z]{3,})'", file));
            }
        }
        used.removeAll(List.of("+incr", "+count", "+limit", "+withscores", "+rev", "+byscore", "+bylex"));
        used.addAll(List.of("+subscribe", "+unsubscribe", "+wait"));

        Set<String> checked = new HashSet<>(matches("(?<=[ '])([A-Z]{3,})(?=[ '])(?! rules| =)", check));
        // A connection sends these itself before any script can write.
        checked.addAll(List.of("+eval", "+evalsha", "+info", "+ping", "+cluster|slots"));
        assertThat(checked).as("the commands in check_acl.lua").containsAll(used);
        assertThat(Stream.of(Manual.aclOfServers("", "")).filter(rule -> rule.startsWith("+")))
                .as("the ACL in docs/redis.md")
                .containsExactlyInAnyOrderElementsOf(checked);
    }

    private static Set<String> matches(String command, Path file) throws IOException {
        return Pattern.compile(command)
                .matcher(Files.readString(file))
                .results()
                .map(found -> "+" + found.group(1).toLowerCase(Locale.ROOT))
                .collect(toSet());
    }

    @Test
    void aMissingPermissionIsNamedBeforeAnythingIsWritten() {
        LocalRedis redis = withTheManualsAcl();
        List<List<String>> cases = List.of(
                List.of("-hset", "lacks +hset)"),
                List.of("-@list", "+rpush"),
                List.of("-wait", "lacks +wait)"),
                List.of("-info", "'info'"),
                List.of("resetchannels", "&" + namespace.name() + ":*"),
                List.of("resetkeys", "~" + namespace.name() + ":*"));

        for (List<String> ruleAndWords : cases) {
            redis.command(Manual.aclOfServers(namespace.name(), "data-secret"));
            redis.command("ACL", "SETUSER", "windlass", ruleAndWords.get(0));
            assertThatThrownBy(connect(asUser(redis))::checkRedis)
                    .isInstanceOf(ConflictException.class)
                    .hasMessageContainingAll("denies the user a permission", ruleAndWords.get(1))
                    .hasMessageNotContaining("secret");
            refusal(asUser(redis), "permission");
        }
        assertThat(redis.command("DBSIZE")).isEqualTo("0");
    }

    @Test
    void aServerIsTrustedOnlyWithItsAuthorityAndUnderItsName(@TempDir Path folder) throws Exception {
        Certificates tls = new Certificates(folder, "DNS:localhost");
        LocalRedis redis =
                own(tls.serve(LocalRedis.builder()).password("right-secret").start());
        String url = "rediss://:right-secret@localhost:" + redis.announcedPort();
        String trusting = url + "?ca=" + tls.authority;

        assertThat(connect(trusting).health()).isEqualTo(Health.GOOD);
        assertThat(refusal(url, "?ca=").permanent()).isTrue();
        refusal(trusting.replace("localhost", "127.0.0.1"), "not trusted");
        refusal(trusting.replace("right", "wrong"), "refused the user name or password");
        refusal(url.replace("rediss", "redis"), "use rediss://");
        refusal("rediss://localhost:" + redis.port(), "may have no TLS");

        redis.command("CONFIG", "SET", "tls-auth-clients", "yes");
        refusal(trusting, "client's certificate");
        assertThat(connect(trusting + "&cert=" + tls.certificate + "&key=" + tls.key)
                        .health())
                .isEqualTo(Health.GOOD);
        for (String files :
                List.of("?ca=" + tls.key, "?ca=/no/such.pem", "?cert=" + tls.key + "&key=" + tls.authority)) {
            assertThatThrownBy(() -> connect(url + files))
                    .isInstanceOf(InvalidInputException.class)
                    .hasMessageContaining("expected");
        }
    }

    @Test
    void severalAddressesMustBeOfOneCluster() {
        LocalRedis redis = own(LocalRedis.builder().start());

        refusal(redis.url() + ",localhost:" + redis.port(), "is not in a cluster");
    }
}

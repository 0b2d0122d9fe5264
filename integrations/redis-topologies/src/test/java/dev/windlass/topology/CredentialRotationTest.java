package dev.windlass.topology;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.windlass.Windlass;
import dev.windlass.connection.RedisCredentials;
import dev.windlass.error.InvalidInputException;
import dev.windlass.localredis.FaultyProxy;
import dev.windlass.localredis.LocalRedis;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CredentialRotationTest extends Rig {
    private static final LocalRedis REDIS =
            LocalRedis.builder().password("admin-secret").start();

    private final String user = namespace.name();

    @AfterAll
    static void stopRedis() {
        REDIS.close();
    }

    private void rotatePassword(String password) {
        REDIS.command("ACL", "SETUSER", user, "reset", "on", ">" + password, "~*", "&*", "+@all");
        REDIS.command("CLIENT", "KILL", "USER", user);
    }

    private Windlass connectWith(String url, Supplier<RedisCredentials> supplier) {
        return namespace.connect(url, options -> options.credentials(supplier));
    }

    private void assertWaitingCount(Windlass windlass, int expectedCount) {
        assertThat(windlass.queues().get("work").counts().waiting()).isEqualTo(expectedCount);
    }

    @Test
    void readsThePasswordFileForEachConnection(@TempDir Path directory) throws IOException {
        Path file = Files.writeString(directory.resolve("password"), "first-secret\n");
        rotatePassword("first-secret");
        Windlass windlass = connect(REDIS.url().replace("//", "//" + user + ":@") + "?passwordFile=" + file);
        windlass.enqueue(JOB);

        Files.writeString(file, "\ufeffsecond-secret\r\n");
        rotatePassword("second-secret");
        windlass.enqueue(JOB);

        assertWaitingCount(windlass, 2);
    }

    @Test
    void rejectsAnUnreadablePasswordFileWithoutShowingItsValue() {
        assertThatThrownBy(() -> connect(REDIS.url() + "?passwordFile=my-secret"))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("passwordFile: expected the path")
                .hasMessageNotContaining("secret");
    }

    @Test
    void retriesWhileTheSupplierStillReturnsThePreviousPassword() {
        Deque<String> passwords = new ConcurrentLinkedDeque<>(List.of("first-secret"));
        rotatePassword("first-secret");
        Windlass windlass = connectWith(
                REDIS.url(),
                () -> new RedisCredentials(user, passwords.size() > 1 ? passwords.remove() : passwords.element()));
        windlass.enqueue(JOB);

        passwords.addAll(List.of("first-secret", "second-secret"));
        rotatePassword("second-secret");
        windlass.enqueue(JOB);

        assertThat(passwords).containsExactly("second-secret");
        assertWaitingCount(windlass, 2);
    }

    @Test
    void reconnectsWhenAnOpenConnectionsTokenExpires() {
        FaultyProxy proxy = own(new FaultyProxy(REDIS));
        rotatePassword("token-secret");
        Windlass windlass = connectWith(proxy.url(), () -> {
            proxy.stopRejectingRequests();
            return new RedisCredentials(user, "token-secret");
        });
        windlass.enqueue(JOB);

        proxy.rejectRequests(Pattern.compile("EVALSHA"), "NOAUTH Authentication required.");
        windlass.enqueue(JOB);

        assertWaitingCount(windlass, 2);
    }

    @Test
    void failsAtOnceIfTheFirstLoginIsRejected() {
        rotatePassword("right-secret");

        assertThat(refusal(
                                REDIS.url(),
                                options -> options.credentials(() -> new RedisCredentials(user, "wrong-secret")),
                                client -> client.enqueue(JOB),
                                "refused the user name or password")
                        .permanent())
                .isTrue();
    }

    @Test
    void reportsAFailingSupplierWithoutItsMessage() {
        Supplier<RedisCredentials> failing = () -> {
            throw new IllegalStateException("cannot parse my-secret");
        };

        refusal(
                REDIS.url(),
                options -> options.credentials(failing),
                client -> client.enqueue(JOB),
                "credentials could not be read (IllegalStateException");
    }
}

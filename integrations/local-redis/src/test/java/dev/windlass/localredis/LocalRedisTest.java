package dev.windlass.localredis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalRedisTest {
    @Test
    void repliesComeAsTextAndErrorsThrow() {
        try (var redis =
                LocalRedis.builder().option("requirepass", "open sesame").start()) {
            assertThat(redis.command("RPUSH", "list", "çay", "two words")).isEqualTo("2");
            assertThat(redis.command("LRANGE", "list", "0", "-1")).isEqualTo("çay\ntwo words");
            assertThat(redis.command("GET", "missing")).isEmpty();
            assertThat(redis.command("CONFIG", "GET", "bind")).isEqualTo("bind\n127.0.0.1");
            assertThatThrownBy(() -> redis.command("GET", "list")).hasMessageStartingWith("WRONGTYPE");
            assertThat(LocalRedis.answers("127.0.0.1", redis.port())).isTrue();
        }
    }

    @Test
    void closingEndsEvenAFrozenServerAndRemovesItsDirectory() {
        var redis = LocalRedis.builder().start();
        Path directory = Path.of(redis.call(List.of("CONFIG", "GET", "dir")).get(1));
        redis.freeze();
        redis.close();
        assertThat(ProcessHandle.of(redis.pid())).isEmpty();
        assertThat(directory).doesNotExist();
    }

    @Test
    void onlyADurableServerKeepsItsDataWhenKilled() {
        try (var durable = LocalRedis.builder().durable().start();
                var plain = LocalRedis.builder().start()) {
            for (var redis : List.of(durable, plain)) {
                redis.command("SET", "key", "kept");
                redis.kill();
                redis.restart();
            }
            assertThat(durable.command("GET", "key")).isEqualTo("kept");
            assertThat(plain.command("GET", "key")).isEmpty();
        }
    }

    @Test
    void aGivenDirectoryServesOneServerAtATimeAndOutlivesIt(@TempDir Path parent) {
        var builder = LocalRedis.builder().directory(parent.resolve("my data")).durable();
        try (var first = builder.start()) {
            first.command("SET", "key", "kept");
            assertThatThrownBy(builder::start).hasMessageContaining("another Redis keeps its data in");
        }
        try (var second = builder.start()) {
            assertThat(second.command("GET", "key")).isEqualTo("kept");
        }
    }

    @Test
    void aFrozenServerAnswersOnlyOnceThawed() {
        try (var redis = LocalRedis.builder().start()) {
            redis.freeze();
            assertThatThrownBy(() -> Resp.call("127.0.0.1", redis.port(), 100, List.of(List.of("PING"))))
                    .isInstanceOf(SocketTimeoutException.class);
            redis.thaw();
            assertThat(redis.command("PING")).isEqualTo("PONG");
        }
    }

    @Test
    void aFailedStartShowsTheEndOfTheLog() {
        assertThatThrownBy(LocalRedis.builder().option("maxmemory", "plenty")::start)
                .hasMessageContaining("plenty");
        try (var first = LocalRedis.builder().start()) {
            assertThatThrownBy(LocalRedis.builder().port(first.port())::start).hasMessageContaining("in use");
        }
    }

    @Test
    void theAddressCannotBeWidened() {
        assertThatThrownBy(() -> LocalRedis.builder().option("BIND", "*")).hasMessageContaining("sets this itself");
    }

    @Test
    void theBundledServerRunsWhenNoneIsInstalled() {
        try (var redis = LocalRedis.builder().environment(Map.of()).start()) {
            assertThat(redis.command("INFO", "server")).containsPattern("executable:.*redis-server-7.0.15-");
        }
    }

    @Test
    void aNamedProgramThatIsMissingIsAnError() {
        assertThatThrownBy(LocalRedis.builder().environment(Map.of("WINDLASS_REDIS_SERVER", "no-such-redis"))::start)
                .hasMessage("WINDLASS_REDIS_SERVER: expected the path of a redis-server program, got no-such-redis");
    }

    @Test
    void testsShareOneServer() {
        URI url = URI.create(SharedRedis.getUrl());
        assertThat(SharedRedis.getUrl()).isEqualTo(url.toString());
        assertThat(LocalRedis.answers(url.getHost(), url.getPort())).isTrue();
    }

    @Test
    void aShutdownHookCanStillUseTheServerAfterItsProcessGroupIsSignalled(@TempDir Path directory) throws Exception {
        Process jvm = launchApplication(directory);
        try {
            var output = jvm.inputReader(UTF_8);
            int port = Integer.parseInt(output.readLine());
            assertThat(new ProcessBuilder("/bin/sh", "-c", "kill -s TERM -- -" + jvm.pid())
                            .start()
                            .waitFor())
                    .isZero();
            assertThat(output.readLine()).isEqualTo("PONG");
            await().until(() -> !LocalRedis.answers("127.0.0.1", port));
        } finally {
            jvm.destroyForcibly();
        }
    }

    @Test
    void theServerDoesNotOutliveAKilledJvm(@TempDir Path directory) throws Exception {
        Process jvm = launchApplication(directory);
        int port = Integer.parseInt(jvm.inputReader(UTF_8).readLine());
        jvm.destroyForcibly();
        await().until(() -> !LocalRedis.answers("127.0.0.1", port));
    }

    private static Process launchApplication(Path directory) throws IOException {
        var command = new ArrayList<>(new Programs(System.getenv()).ownProcessGroup());
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of(
                "-cp", System.getProperty("java.class.path"), Application.class.getName(), directory.toString()));
        return new ProcessBuilder(command).start();
    }

    static final class Application {
        private Application() {}

        public static void main(String[] args) throws InterruptedException {
            var redis = LocalRedis.builder()
                    .directory(Path.of(args[0]))
                    .withoutShutdownHook()
                    .start();
            // BLPOP gives a signalled server the time to go.
            Runtime.getRuntime()
                    .addShutdownHook(new Thread(
                            () -> System.out.println(redis.command("BLPOP", "none", "0.3") + redis.command("PING"))));
            System.out.println(redis.port());
            Thread.currentThread().join();
        }
    }
}

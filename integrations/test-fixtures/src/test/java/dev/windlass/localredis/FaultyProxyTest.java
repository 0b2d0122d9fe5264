package dev.windlass.localredis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class FaultyProxyTest {
    @AutoClose
    private static final LocalRedis redis = LocalRedis.builder().start();

    @AutoClose
    private final FaultyProxy proxy = new FaultyProxy(redis);

    @Test
    void aLargeRequestDeepInAPipelineIsAppliedAndItsReplyLost() throws IOException {
        var dropped = proxy.dropNextReplyTo("büyük");
        try (var client = connect()) {
            assertThat(call(client, "HELLO", "3")).startsWith("%");
            send(client, "BLPOP", "none", "0.05");
            send(client, "SET", "büyük", "x".repeat(1_000_000));
            dropped.join();
            assertThat(redis.command("STRLEN", "büyük")).isEqualTo("1000000");
            assertThatThrownBy(() -> client.getInputStream().readAllBytes()).isInstanceOf(SocketException.class);
        }
        try (var client = connect()) {
            assertThat(call(client, "STRLEN", "büyük")).isEqualTo(":1000000\r\n");
        }
    }

    @Test
    void aScriptThatRedisDoesNotKnowDoesNotUseUpTheDrop() throws IOException {
        var dropped = proxy.dropNextReplyTo("counter");
        try (var client = connect()) {
            assertThat(call(client, "EVALSHA", "0".repeat(40), "1", "counter")).startsWith("-NOSCRIPT");
            assertThatThrownBy(() -> call(client, "EVAL", "return redis.call('INCR', KEYS[1])", "1", "counter"))
                    .isInstanceOf(SocketException.class);
            dropped.join();
            assertThat(redis.command("GET", "counter")).isEqualTo("1");
        }
    }

    @Test
    void connectionsThatMetABlackHoleStayOpenAndDead() throws IOException {
        try (var before = connect()) {
            call(before, "PING");
            proxy.blackHole(true);
            proxy.blackHole(false);
            before.setSoTimeout(100);
            assertThatThrownBy(() -> call(before, "SET", "lost", "1")).isInstanceOf(SocketTimeoutException.class);
            assertThat(redis.command("EXISTS", "lost")).isEqualTo("0");
            assertThat(LocalRedis.answers("127.0.0.1", proxy.port())).isTrue();
        }
    }

    @Test
    void refusingSparesOpenConnectionsAndResettingDoesNot() throws IOException {
        try (var client = connect()) {
            call(client, "PING");
            proxy.refuse(true);
            assertThatThrownBy(this::connect).isInstanceOf(ConnectException.class);
            assertThat(call(client, "PING")).isEqualTo("+PONG\r\n");
            proxy.resetConnections();
            assertThatThrownBy(() -> call(client, "PING")).isInstanceOf(SocketException.class);
            proxy.refuse(false);
            assertThat(LocalRedis.answers("127.0.0.1", proxy.port())).isTrue();
        }
    }

    /** Delays that added up would take 400 seconds, far past the test's time limit. */
    @Test
    void delaysApplyEachWayAndOverlap() throws IOException {
        proxy.delay(Duration.ofMillis(100));
        try (var client = connect()) {
            long start = System.nanoTime();
            for (int i = 0; i < 4_000; i++) {
                send(client, "INCR", "delayed");
            }
            for (int i = 1; i <= 4_000; i++) {
                assertThat(receive(client)).isEqualTo(":" + i + "\r\n");
            }
            assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(200));
        }
    }

    private Socket connect() throws IOException {
        return new Socket(InetAddress.getLoopbackAddress(), proxy.port());
    }

    private static String call(Socket client, String... command) throws IOException {
        send(client, command);
        return receive(client);
    }

    private static void send(Socket client, String... command) throws IOException {
        client.getOutputStream().write(Resp.encode(List.of(command)));
    }

    private static String receive(Socket client) throws IOException {
        return new String(Resp.readFrame(client.getInputStream()), UTF_8);
    }
}

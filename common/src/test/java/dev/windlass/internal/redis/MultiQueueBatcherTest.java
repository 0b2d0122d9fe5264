package dev.windlass.internal.redis;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.windlass.Windlass;
import dev.windlass.error.StorageException;
import dev.windlass.internal.client.RedisClientRuntime;
import dev.windlass.internal.util.Futures;
import dev.windlass.job.Enqueued;
import dev.windlass.job.NewJob;
import dev.windlass.localredis.FaultyProxy;
import dev.windlass.localredis.LocalRedis;
import dev.windlass.testing.HandWorker;
import dev.windlass.testing.Namespace;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class MultiQueueBatcherTest {
    private static final int QUEUE_COUNT = 20;

    @RegisterExtension
    final Namespace namespace = new Namespace();

    /** Enqueues {@code jobCount} jobs, numbered from 0, over the queues. The I/O thread is blocked until all are pending. */
    private static List<CompletableFuture<Enqueued>> enqueueTogether(Windlass windlass, int jobCount) {
        CompletableFuture<Boolean> pending = new CompletableFuture<>();
        RedisClientRuntime.of(windlass.runtime()).redis().execute(pending::join);
        List<CompletableFuture<Enqueued>> results = IntStream.range(0, jobCount)
                .mapToObj(number -> windlass.enqueueAsync(NewJob.of("queue-" + number % QUEUE_COUNT, number)))
                .toList();
        pending.complete(true);
        return results;
    }

    private static List<String> claimPayloads(Windlass windlass, String queue) {
        return new HandWorker(windlass, queue)
                .claim(500).stream()
                        .map(job -> LuaTable.text(job.record().payload()))
                        .toList();
    }

    private static long countCalls(LocalRedis redis, String command) {
        return redis.command("INFO", "commandstats")
                .lines()
                .filter(line -> line.startsWith("cmdstat_" + command + ":"))
                .mapToLong(line -> Long.parseLong(line.split("[=,]", -1)[1]))
                .sum();
    }

    @Test
    void enqueuesToManyQueuesShareOneCall() {
        LocalRedis redis = namespace.closeLater(LocalRedis.builder().start());
        Windlass windlass = namespace.connect(redis.url(), options -> options);
        Futures.join(Futures.all(enqueueTogether(windlass, QUEUE_COUNT)));
        redis.command("CONFIG", "RESETSTAT");

        Futures.join(Futures.all(enqueueTogether(windlass, 2 * QUEUE_COUNT)));

        assertThat(countCalls(redis, "evalsha")).isEqualTo(1);
    }

    @Test
    void eachQueueKeepsItsOrderWhenTheScriptDefersSomeQueues() {
        Windlass windlass = namespace.connect();

        Futures.join(Futures.all(enqueueTogether(windlass, 1500)));

        assertThat(claimPayloads(windlass, "queue-19"))
                .isEqualTo(IntStream.range(0, 75)
                        .mapToObj(index -> "" + (19 + index * QUEUE_COUNT))
                        .toList());
    }

    @Test
    void aSharedCallWhoseResponseIsLostIsAppliedOnce() {
        LocalRedis redis = namespace.closeLater(LocalRedis.builder().start());
        FaultyProxy proxy = namespace.closeLater(new FaultyProxy(redis));
        Windlass windlass = namespace.connect(proxy.url(), options -> options);
        Futures.join(Futures.all(enqueueTogether(windlass, QUEUE_COUNT)));
        CompletableFuture<Void> dropped = proxy.dropNextReplyTo("firstField");

        Futures.join(Futures.all(enqueueTogether(windlass, QUEUE_COUNT)));

        assertThat(dropped).isDone();
        assertThat(windlass.queues().list())
                .hasSize(QUEUE_COUNT)
                .allMatch(queue -> queue.counts().waiting() == 2);
    }

    @Test
    void aCorruptKeyFailsOnlyItsQueueWithTheLuaFileAndLine() {
        LocalRedis redis = namespace.closeLater(LocalRedis.builder().start());
        Windlass windlass = namespace.connect(redis.url(), options -> options);
        Futures.join(Futures.all(enqueueTogether(windlass, QUEUE_COUNT)));
        redis.command("HSET", RedisKeys.key(namespace.name(), "queue-0", "meta"), "queue", "\u0001");

        List<CompletableFuture<Enqueued>> results = enqueueTogether(windlass, QUEUE_COUNT);

        assertThatThrownBy(() -> Futures.join(results.getFirst()))
                .isInstanceOfSatisfying(
                        StorageException.class,
                        error -> assertThat(error.outcomeUnknown()).isTrue())
                .hasMessageFindingMatch("lib/meta_encoding\\.lua:\\d+");
        assertThat(Futures.join(Futures.all(results.subList(1, QUEUE_COUNT)))).hasSize(QUEUE_COUNT - 1);
    }

    @Test
    void callsThatGetNoscriptTogetherSendTheSourceOnce() {
        LocalRedis redis = namespace.closeLater(LocalRedis.builder().start());
        FaultyProxy proxy = namespace.closeLater(new FaultyProxy(redis));
        ScriptExecutor executor = RedisClientRuntime.of(
                        namespace.connect(proxy.url(), options -> options).runtime())
                .redis();
        Script echo = Script.reading("echo", RedisKeys.of("unused"));
        executor.run(echo, RedisKeys.SHARED, new LuaTable());
        redis.command("SCRIPT", "FLUSH");
        redis.command("CONFIG", "RESETSTAT");
        proxy.delay(ofMillis(50));

        Futures.join(Futures.all(IntStream.range(0, 200)
                .mapToObj(_ -> executor.send(echo, RedisKeys.SHARED, new LuaTable()))
                .toList()));

        assertThat(countCalls(redis, "eval")).isEqualTo(1);
    }

    @Test
    void splitsCallsByQueueBehindAProxyThatHidesItsShards() throws IOException {
        LocalRedis redis = namespace.closeLater(
                LocalRedis.builder().option("cluster-enabled", "yes").start());
        redis.command("CLUSTER", "ADDSLOTSRANGE", "0", "16383");
        await().until(() -> redis.command("CLUSTER", "INFO").contains("cluster_state:ok"));
        Windlass windlass = namespace.connect(startProxyThatReportsStandalone(redis), options -> options);

        Futures.join(Futures.all(enqueueTogether(windlass, 2 * QUEUE_COUNT)));
        Futures.join(Futures.all(enqueueTogether(windlass, QUEUE_COUNT)));

        assertThat(redis.command("INFO", "errorstats")).contains("errorstat_CROSSSLOT:count=1\r");
        assertThat(claimPayloads(windlass, "queue-3")).containsExactly("3", "23", "3");
    }

    private String startProxyThatReportsStandalone(LocalRedis redis) throws IOException {
        ServerSocket listener = namespace.closeLater(new ServerSocket(0, 50, InetAddress.getLoopbackAddress()));
        Thread.startVirtualThread(() -> {
            try {
                while (true) {
                    Socket client = listener.accept();
                    Socket server = new Socket(InetAddress.getLoopbackAddress(), redis.port());
                    Thread.startVirtualThread(() -> copyStream(client, server));
                    Thread.startVirtualThread(() -> copyStream(server, client));
                }
            } catch (IOException _) {
                // The test has closed the listener.
            }
        });
        return "redis://127.0.0.1:" + listener.getLocalPort();
    }

    private static void copyStream(Socket from, Socket to) {
        try (to) {
            byte[] buffer = new byte[1 << 16];
            for (int length; (length = from.getInputStream().read(buffer)) > 0; ) {
                String text = new String(buffer, 0, length, ISO_8859_1);
                to.getOutputStream()
                        .write(text.replace("cluster_enabled:1", "cluster_enabled:0")
                                .getBytes(ISO_8859_1));
            }
        } catch (IOException _) {
            // The other direction has closed both sockets.
        }
    }
}

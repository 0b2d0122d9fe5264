package dev.windlass.internal.redis;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.windlass.internal.payload.ValueCipher;
import dev.windlass.internal.redis.AddressSelector.Resolvers;
import dev.windlass.internal.store.namespace.QueueRegistry;
import dev.windlass.localredis.FaultyProxy;
import dev.windlass.localredis.LocalRedis;
import dev.windlass.testing.Namespace;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The name redis.test has two servers on one port: a proxy on 127.0.0.2, and the primary on 127.0.0.1. */
class NameResolutionTest {
    private static final InetAddress PRIMARY_IP = InetAddress.ofLiteral("127.0.0.1");
    private static final InetAddress PROXY_IP = InetAddress.ofLiteral("127.0.0.2");
    private static final LocalRedis PRIMARY = LocalRedis.builder().start();
    private static final HostResolver NO_RECORD = host -> {
        throw new UnknownHostException(host);
    };

    @RegisterExtension
    final Namespace namespace = new Namespace();

    @AfterAll
    static void stopRedis() {
        PRIMARY.close();
    }

    private ScriptExecutor connect(HostResolver cached, HostResolver uncached) {
        var options = new RedisOptions(
                "redis://redis.test:" + PRIMARY.port(), namespace.name(), 0, ofSeconds(20), null, null, null);
        return namespace.closeLater(new ScriptExecutor(options, ValueCipher.NONE, new Resolvers(cached, uncached)));
    }

    private LocalRedis startServerAtProxyIp() {
        LocalRedis server = namespace.closeLater(LocalRedis.builder().start());
        namespace.closeLater(new FaultyProxy(server, new InetSocketAddress(PROXY_IP, PRIMARY.port())));
        return server;
    }

    private static void demote(LocalRedis server) {
        server.command("REPLICAOF", "127.0.0.1", "0");
    }

    private String listPrimarysQueues() {
        return PRIMARY.command("SMEMBERS", RedisKeys.key(namespace.name(), RedisKeys.SHARED, "queues"));
    }

    @Test
    void triesEveryAddressUntilOneIsAPrimary() {
        demote(startServerAtProxyIp());
        InetAddress refusingIp = InetAddress.ofLiteral("127.0.0.3");
        ScriptExecutor redis = connect(_ -> List.of(refusingIp, PROXY_IP, PRIMARY_IP), NO_RECORD);

        new QueueRegistry(redis).add("mail").join();

        assertThat(listPrimarysQueues()).isEqualTo("mail");
    }

    @Test
    void followsADnsFailoverWhileTheJvmCachesTheOldAddress() {
        LocalRedis oldPrimary = startServerAtProxyIp();
        LoopbackNameServer dns = namespace.closeLater(new LoopbackNameServer(PROXY_IP));
        QueueRegistry registry = new QueueRegistry(connect(_ -> List.of(PROXY_IP), dns.createResolver()));
        registry.add("before").join();

        dns.setAddress(PRIMARY_IP);
        demote(oldPrimary);
        registry.add("after").join();

        assertThat(listPrimarysQueues()).isEqualTo("after");
    }

    @Test
    void cachesADnsRecordForLessThanItsTtl() {
        LoopbackNameServer dns = namespace.closeLater(new LoopbackNameServer(PROXY_IP));
        HostResolver resolver = dns.createResolver();
        var poller = await().atMost(ofSeconds(20)).ignoreException(UnknownHostException.class);
        poller.until(() -> resolver.resolve("redis.test"), List.of(PROXY_IP)::equals);

        dns.setAddress(PRIMARY_IP);

        poller.until(() -> resolver.resolve("redis.test"), List.of(PRIMARY_IP)::equals);
    }

    @Test
    void usesTheJvmsResolverForANameThatDnsLacks() {
        AtomicInteger lookupCount = new AtomicInteger();
        ScriptExecutor redis =
                connect(_ -> List.of(lookupCount.incrementAndGet() == 1 ? PROXY_IP : PRIMARY_IP), NO_RECORD);

        new QueueRegistry(redis).add("mail").join();

        assertThat(listPrimarysQueues()).isEqualTo("mail");
    }

    @Test
    void keepsTheIoThreadFreeDuringASlowLookup() {
        CompletableFuture<List<InetAddress>> addresses = new CompletableFuture<>();
        CompletableFuture<Boolean> lookupStarted = new CompletableFuture<>();
        ScriptExecutor redis = connect(
                _ -> {
                    lookupStarted.complete(true);
                    return addresses.join();
                },
                NO_RECORD);
        CompletableFuture<Void> write = new QueueRegistry(redis).add("mail");
        lookupStarted.join();

        assertThat(redis.io().submit(() -> true)).succeedsWithin(ofSeconds(15));

        addresses.complete(List.of(PRIMARY_IP));
        assertThat(write).succeedsWithin(ofSeconds(20));
    }
}

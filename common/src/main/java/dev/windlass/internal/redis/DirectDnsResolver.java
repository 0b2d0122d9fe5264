package dev.windlass.internal.redis;

import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioDatagramChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.resolver.dns.DnsNameResolver;
import io.netty.resolver.dns.DnsNameResolverBuilder;
import io.netty.resolver.dns.DnsNameResolverChannelStrategy;
import io.netty.resolver.dns.DnsServerAddressStreamProvider;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.Future;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads the hosts file and queries the name servers itself, because a library can neither bypass nor configure the JVM's
 * cache. Results are cached for one second. Its thread starts with the first query, and lasts as long as the process.
 */
final class DirectDnsResolver implements HostResolver {
    private static final long TIMEOUT_MILLIS = 1000;

    private final Supplier<DnsServerAddressStreamProvider> nameServers;
    private @Nullable DnsNameResolver resolver;

    DirectDnsResolver(Supplier<DnsServerAddressStreamProvider> nameServers) {
        this.nameServers = nameServers;
    }

    @Override
    public List<InetAddress> resolve(String host) throws UnknownHostException {
        Future<List<InetAddress>> result = getResolver().resolveAll(host);
        if (!result.awaitUninterruptibly(TIMEOUT_MILLIS) || !result.isSuccess()) {
            throw new UnknownHostException(host);
        }
        return result.getNow();
    }

    private synchronized DnsNameResolver getResolver() {
        if (resolver == null) {
            EventLoopGroup thread = new MultiThreadIoEventLoopGroup(
                    1, new DefaultThreadFactory("windlass-dns", true), NioIoHandler.newFactory());
            resolver = new DnsNameResolverBuilder(thread.next())
                    .datagramChannelType(NioDatagramChannel.class)
                    .datagramChannelStrategy(DnsNameResolverChannelStrategy.ChannelPerResolution)
                    .socketChannelType(NioSocketChannel.class)
                    .nameServerProvider(nameServers.get())
                    .queryTimeoutMillis(TIMEOUT_MILLIS)
                    .ttl(1, 1)
                    .negativeTtl(1)
                    .build();
        }
        return resolver;
    }
}

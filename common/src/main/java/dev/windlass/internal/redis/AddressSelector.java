package dev.windlass.internal.redis;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.windlass.internal.redis.RedisCallException.RecoveryAction;
import io.netty.resolver.dns.DnsServerAddressStreamProviders;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.function.Function;

/** Tries each IP address of a host name until one has a usable server. Used on the I/O thread only. */
final class AddressSelector {
    /**
     * The sources of addresses.
     *
     * @param cached used until no address of a name is usable
     * @param uncached used from then on, since a failover may have changed the name's DNS record
     */
    record Resolvers(HostResolver cached, HostResolver uncached) {
        static final Resolvers SYSTEM = new Resolvers(
                HostResolver.JVM, new DirectDnsResolver(DnsServerAddressStreamProviders::platformDefault));
    }

    private final Resolvers resolvers;
    private final Executor io;
    private final Executor blockingExecutor;
    private final Set<String> failedHosts = new HashSet<>();
    private final Map<String, InetAddress> lastUsableByAddress = new HashMap<>();

    AddressSelector(Resolvers resolvers, Executor io, Executor blockingExecutor) {
        this.resolvers = resolvers;
        this.io = io;
        this.blockingExecutor = blockingExecutor;
    }

    static String getHost(String address) {
        return address.substring(0, address.lastIndexOf(':'));
    }

    static boolean isIpAddress(String host) {
        return NetUtil.isValidIpV4Address(host) || NetUtil.isValidIpV6Address(host);
    }

    /** Applies {@code opener} to the socket addresses of {@code host:port}, starting with the last one that was usable. */
    <T> CompletableFuture<T> connect(String address, Function<InetSocketAddress, CompletableFuture<T>> opener) {
        String host = getHost(address);
        int port = Integer.parseInt(address.substring(host.length() + 1));
        boolean bypassCache = failedHosts.contains(host);
        Function<InetAddress, CompletableFuture<T>> openAndRecord = ip -> opener.apply(new InetSocketAddress(ip, port))
                .thenComposeAsync(
                        connection -> {
                            lastUsableByAddress.put(address, ip);
                            return completedFuture(connection);
                        },
                        io);
        return CompletableFuture.supplyAsync(
                        () -> resolveHost(host, bypassCache), isIpAddress(host) ? io : blockingExecutor)
                .thenComposeAsync(ips -> tryEach(sortByPreference(address, ips), openAndRecord), io)
                .whenCompleteAsync(
                        (_, error) -> {
                            if (error != null && !isIpAddress(host)) {
                                failedHosts.add(host);
                            }
                        },
                        io);
    }

    private List<InetAddress> resolveHost(String host, boolean bypassCache) {
        try {
            return (bypassCache ? resolvers.uncached() : resolvers.cached()).resolve(host);
        } catch (UnknownHostException e) {
            if (bypassCache) {
                // The operating system may have sources other than DNS, such as mDNS.
                return resolveHost(host, false);
            }
            throw new CompletionException(e);
        }
    }

    private Iterator<InetAddress> sortByPreference(String address, List<InetAddress> ips) {
        InetAddress lastUsable = lastUsableByAddress.get(address);
        return ips.stream()
                .sorted(Comparator.comparing(ip -> !ip.equals(lastUsable)))
                .iterator();
    }

    private <T> CompletableFuture<T> tryEach(
            Iterator<InetAddress> ips, Function<InetAddress, CompletableFuture<T>> opener) {
        return opener.apply(ips.next())
                .exceptionallyComposeAsync(
                        error -> ips.hasNext() && RedisCallException.of(error).recoveryAction() != RecoveryAction.NONE
                                ? tryEach(ips, opener)
                                : failedFuture(error),
                        io);
    }
}

package dev.windlass.internal.redis;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;

/** Resolves a host name to all of its addresses. A call may block. */
@FunctionalInterface
interface HostResolver {
    /** The JVM's resolver, which by default caches a result for 30 seconds, whatever its TTL. */
    HostResolver JVM = host -> List.of(InetAddress.getAllByName(host));

    List<InetAddress> resolve(String host) throws UnknownHostException;
}

package dev.windlass.internal.redis;

import dev.windlass.connection.RedisCredentials;
import io.lettuce.core.RedisURI;
import io.lettuce.core.resource.SocketAddressResolver;
import java.net.InetSocketAddress;
import java.net.SocketAddress;

/** Makes Lettuce connect to one IP address. TLS verifies the socket address's host string, for which no lookup is made. */
final class ResolvedUri extends RedisURI {
    static final SocketAddressResolver RESOLVER = new SocketAddressResolver() {
        @Override
        public SocketAddress resolve(RedisURI uri) {
            return ((ResolvedUri) uri).socketAddress;
        }
    };

    private final InetSocketAddress socketAddress;

    ResolvedUri(InetSocketAddress socketAddress, RedisCredentials credentials) {
        this.socketAddress = socketAddress;
        setHost(socketAddress.getHostString());
        setPort(socketAddress.getPort());
        if (!credentials.user().isEmpty()) {
            setAuthentication(credentials.user(), credentials.password().toCharArray());
        } else if (!credentials.password().isEmpty()) {
            setAuthentication(credentials.password().toCharArray());
        }
        // Lettuce would send these with CLIENT SETINFO, which an ACL for Redis 7.0 cannot grant.
        setLibraryName("");
        setLibraryVersion("");
    }
}

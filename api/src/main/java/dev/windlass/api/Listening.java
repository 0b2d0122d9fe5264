package dev.windlass.api;

import dev.windlass.error.ConflictException;
import dev.windlass.error.InvalidInputException;
import dev.windlass.internal.text.Strings;
import dev.windlass.internal.util.Futures;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.UnknownHostException;

/** Resolves and checks a listen address, with errors that name the cause. */
final class Listening {
    private Listening() {}

    static InetAddress resolveHost(String host) {
        try {
            return InetAddress.getByName(host);
        } catch (UnknownHostException e) {
            throw new InvalidInputException(
                    "host",
                    "expected an address or name of this machine, such as 127.0.0.1, got " + Strings.quote(host));
        }
    }

    /** Binds the port first, because Micronaut binds late and logs a failure in addition to throwing it. */
    static void checkPortAvailable(InetSocketAddress address) {
        try (ServerSocket socket = new ServerSocket()) {
            socket.bind(address);
        } catch (IOException e) {
            throw createBindException(address, e);
        }
    }

    static ConflictException createBindException(InetSocketAddress address, Throwable cause) {
        return new ConflictException("cannot listen on " + address.getHostString() + ":" + address.getPort() + ": "
                + Futures.root(cause).getMessage() + "; choose another port or host, or stop what is using it");
    }
}

package dev.windlass.localredis;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.concurrent.ThreadLocalRandom;

/** The only address that this package listens on. */
public final class Loopback {
    static final String HOST = "127.0.0.1";

    private Loopback() {}

    /**
     * A port that is free just now. It and its cluster bus port, 10,000 higher, lie below the range that the system
     * gives to outgoing connections, so none of those can take it while its server is stopped.
     */
    public static int freePort() {
        for (int tries = 1; ; tries++) {
            try (var probe = listen(ThreadLocalRandom.current().nextInt(12_000, 22_000))) {
                return probe.getLocalPort();
            } catch (IOException taken) {
                if (tries == 100) {
                    throw new IllegalStateException("found no free port on " + HOST, taken);
                }
            }
        }
    }

    static ServerSocket listen(int port) throws IOException {
        var listener = new ServerSocket();
        try {
            listener.setReuseAddress(true);
            listener.bind(new InetSocketAddress(InetAddress.getAllByName(HOST)[0], port), 512);
            return listener;
        } catch (IOException e) {
            listener.close();
            throw e;
        }
    }

    static String url(int port) {
        return "redis://" + HOST + ":" + port;
    }
}
